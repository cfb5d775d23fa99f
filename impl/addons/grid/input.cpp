#include "input.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "../parallel.hpp"
#include "common/error.hpp"
#include "records.hpp"

namespace accord::impl::grid {
namespace {

void require_range(const char* name, long value, long least, long most) {
  if (value < least || value > most)
    throw Error(text(name, " is ", value, ", outside ", least, " to ", most));
}

void require_finite(const char* name, const double* values, int count) {
  if (!std::all_of(values, values + count, [](double value) { return std::isfinite(value); })) {
    throw Error(text(name, " is not finite"));
  }
}

void require_arrays(std::initializer_list<std::pair<const char*, const void*>> arrays) {
  for (const auto& [name, array] : arrays) {
    if (array == nullptr) throw Error(text(name, " is NULL"));
  }
}

/// Names the item, counting from 1, in whatever the check throws.
template <class Check>
void check_each(const char* kind, int count, const Check& check_one) {
  in_pieces(count, kTasksPerPiece, [&](size_t index, size_t end) {
    try {
      for (; index < end; ++index) check_one(static_cast<int>(index));
    } catch (const Error& error) {
      throw Error(text(kind, " ", index + 1, ": ", error.what()));
    }
  });
}

void check_basis(const grid_basis_set* basis) {
  require_arrays({{"it", basis}});
  require_range("nset", basis->nset, 0, INT_MAX);
  check_each("set", basis->nset, [&](int set) {
    require_arrays({{"lmin", basis->lmin},
                    {"lmax", basis->lmax},
                    {"npgf", basis->npgf},
                    {"zet", basis->zet},
                    {"nsgf_set", basis->nsgf_set},
                    {"first_sgf", basis->first_sgf},
                    {"sphi", basis->sphi}});
    require_range("lmax", basis->lmax[set], 0, kMaxAngularMomentum);
    require_range("lmin", basis->lmin[set], 0, basis->lmax[set]);
    require_range("npgf", basis->npgf[set], 0,
                  std::min(basis->maxpgf, basis->maxco / monomials(basis->lmax[set])));
    require_range("nsgf_set", basis->nsgf_set[set], 0, basis->nsgf);
    require_range("first_sgf", basis->first_sgf[set], 1, basis->nsgf - basis->nsgf_set[set] + 1);
  });
}

void check_level(const Input& in, int level) {
  const double *dh = in.dh + 9 * level, *inverse = in.dh_inv + 9 * level;
  long points = 1;
  for (int i = 0; i < 3; ++i) {
    require_range("npts_global", in.npts_global[3 * level + i], 1, INT_MAX / 2);
    require_range("npts_local", in.npts_local[3 * level + i], 0, INT_MAX / 2);
    require_range("border_width", in.border_width[3 * level + i], 0, INT_MAX / 2);
    require_range("the number of local points", points *= in.npts_local[3 * level + i], 0, INT_MAX);
    if (in.ortho && !(dh[4 * i] > 0)) throw Error("ortho is true, but the diagonal of dh is not positive");
    for (int j = 0; j < 3; ++j) {
      double product = 0;
      for (int k = 0; k < 3; ++k) product += dh[3 * i + k] * inverse[3 * k + j];
      if (!(std::abs(product - (i == j ? 1 : 0)) < 1e-6)) throw Error("dh_inv is not the inverse of dh");
    }
  }
}

void check_primitive(const grid_basis_set& basis, const char* set_name, int set, const char* name,
                     int primitive) {
  require_range(set_name, set, 1, basis.nset);
  require_range(name, primitive, 1, basis.npgf[set - 1]);
  const double exponent = basis.zet[(set - 1) * basis.maxpgf + primitive - 1];
  if (!(exponent >= 0 && std::isfinite(exponent)))
    throw Error(text("the exponent of ", name, " is ", exponent));
}

void check_task(const Input& in, int task) {
  require_range("level", in.level[task], 1, in.nlevels);
  require_range("iatom", in.iatom[task], 1, in.natoms);
  require_range("jatom", in.jatom[task], 1, in.natoms);
  require_range("block_num", in.block_num[task], 1, in.nblocks);
  require_range("border_mask", in.border_mask[task], 0, 63);
  const grid_basis_set &a = in.basis(in.iatom[task]), &b = in.basis(in.jatom[task]);
  check_primitive(a, "iset", in.iset[task], "ipgf", in.ipgf[task]);
  check_primitive(b, "jset", in.jset[task], "jpgf", in.jpgf[task]);
  require_range("its block's offset", in.block_offsets[in.block_num[task] - 1], 0,
                INT_MAX - long{a.nsgf} * b.nsgf);
  require_finite("radius", in.radius + task, 1);
  require_finite("rab", in.rab + 3 * size_t(task), 3);
}

}  // namespace

void validate(const Input& in) {
  for (const auto& [name, count] : {std::pair("ntasks", in.ntasks),
                                    {"nlevels", in.nlevels},
                                    {"natoms", in.natoms},
                                    {"nkinds", in.nkinds},
                                    {"nblocks", in.nblocks}}) {
    require_range(name, count, 0, INT_MAX);
  }
  if (in.nlevels > 0) {
    require_arrays({{"npts_global", in.npts_global},
                    {"npts_local", in.npts_local},
                    {"shift_local", in.shift_local},
                    {"border_width", in.border_width},
                    {"dh", in.dh},
                    {"dh_inv", in.dh_inv}});
  }
  if (in.nkinds > 0) require_arrays({{"basis_sets", in.basis_sets}});
  if (in.natoms > 0) require_arrays({{"atom_positions", in.atom_positions}, {"atom_kinds", in.atom_kinds}});
  if (in.ntasks > 0) {
    require_arrays({{"block_offsets", in.block_offsets},
                    {"level", in.level},
                    {"iatom", in.iatom},
                    {"jatom", in.jatom},
                    {"iset", in.iset},
                    {"jset", in.jset},
                    {"ipgf", in.ipgf},
                    {"jpgf", in.jpgf},
                    {"border_mask", in.border_mask},
                    {"block_num", in.block_num},
                    {"radius", in.radius},
                    {"rab", in.rab}});
  }
  check_each("level", in.nlevels, [&](int level) { check_level(in, level); });
  check_each("basis set", in.nkinds, [&](int kind) { check_basis(in.basis_sets[kind]); });
  check_each("atom", in.natoms, [&](int atom) {
    require_range("its kind", in.atom_kinds[atom], 1, in.nkinds);
    require_finite("its position", in.atom_positions + 3 * size_t(atom), 3);
  });
  check_each("task", in.ntasks, [&](int task) { check_task(in, task); });
}

}  // namespace accord::impl::grid
