#include "grids/problem.hpp"

#include <algorithm>

namespace accord::grids {
namespace {

int functions_up_to(int l) { return (l + 1) * (l + 2) * (l + 3) / 6; }

template <class T, class Range>
void append(std::vector<T>& values, const Range& more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace

std::vector<double> random_values(size_t count, std::mt19937_64& random) {
  std::vector<double> values(count);
  std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
  return values;
}

BasisSet::BasisSet(const std::vector<Set>& sets, std::mt19937_64& random) {
  for (const Set& set : sets) {
    lmin.push_back(set.lmin);
    lmax.push_back(set.lmax);
    npgf.push_back(static_cast<int>(set.exponents.size()));
    first_sgf.push_back(nsgf + 1);
    for (int l = set.lmin; l <= set.lmax; ++l) nsgf += set.shells[l - set.lmin] * (2 * l + 1);
    nsgf_set.push_back(nsgf + 1 - first_sgf.back());
    maxpgf = std::max(maxpgf, npgf.back());
    maxco = std::max(maxco, npgf.back() * functions_up_to(set.lmax));
  }
  sphi.resize(size_t(nsgf) * maxco);
  zet.resize(sets.size() * maxpgf);
  auto row = sphi.begin();
  for (size_t s = 0; s < sets.size(); ++s) {
    const Set& set = sets[s];
    std::ranges::copy(set.exponents, zet.begin() + static_cast<long>(s) * maxpgf);
    for (int l = set.lmin; l <= set.lmax; ++l) {
      const int first = functions_up_to(l - 1), count = functions_up_to(l) - first;
      for (int function = 0; function < set.shells[l - set.lmin] * (2 * l + 1); ++function, row += maxco) {
        for (int pgf = 0; pgf < npgf[s]; ++pgf) {
          std::ranges::copy(random_values(count, random), row + pgf * functions_up_to(set.lmax) + first);
        }
      }
    }
  }
}

GridLayout::GridLayout(const Matrix3& cell, Index3 points) : global(points), local(points), dh(), dh_inv() {
  for (int i = 0; i < 3; ++i) {
    shift[i] = -points[i] / 2;
    for (int j = 0; j < 3; ++j) dh[i][j] = cell[i][j] / points[i];
  }
  const auto cofactor = [&](int i, int j) {
    return dh[(i + 1) % 3][(j + 1) % 3] * dh[(i + 2) % 3][(j + 2) % 3] -
           dh[(i + 1) % 3][(j + 2) % 3] * dh[(i + 2) % 3][(j + 1) % 3];
  };
  const double determinant =
      dh[0][0] * cofactor(0, 0) + dh[0][1] * cofactor(0, 1) + dh[0][2] * cofactor(0, 2);
  for (int i = 0; i < 9; ++i) dh_inv[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
}

int Problem::add_block(int iatom, int jatom) {
  block_offsets.push_back(static_cast<int>(matrix_size));
  matrix_size += size_t(basis(iatom).nsgf) * basis(jatom).nsgf;
  return static_cast<int>(block_offsets.size()) - 1;
}

ListArguments::ListArguments(Problem problem) : problem_(std::move(problem)) {
  for (BasisSet& b : problem_.kinds) {
    basis_sets_.push_back({static_cast<int>(b.lmin.size()), b.nsgf, b.maxco, b.maxpgf, b.lmin.data(),
                           b.lmax.data(), b.npgf.data(), b.nsgf_set.data(), b.first_sgf.data(), b.sphi.data(),
                           b.zet.data()});
  }
  for (const int kind : problem_.atom_kinds) atom_kinds_.push_back(kind + 1);
  for (const Vector3& position : problem_.positions) append(positions_, position);
  for (const GridTask& t : problem_.tasks) {
    const std::array numbers = {t.level + 1, t.iatom + 1, t.jatom + 1,   t.iset + 1, t.jset + 1,
                                t.ipgf + 1,  t.jpgf + 1,  t.border_mask, t.block + 1};
    for (size_t i = 0; i < numbers.size(); ++i) of_tasks_[i].push_back(numbers[i]);
    radius_.push_back(t.radius);
    append(rab_, t.rab);
  }
  for (const GridLayout& level : problem_.levels) {
    const std::array indices = {level.global, level.local, level.shift, level.border};
    for (size_t i = 0; i < indices.size(); ++i) append(of_levels_[i], indices[i]);
    for (const Vector3& row : level.dh) append(dh_, row);
    for (const Vector3& row : level.dh_inv) append(dh_inv_, row);
  }
}

void ListArguments::clear() {
  for (std::vector<double>* values : {&positions_, &radius_, &rab_, &dh_, &dh_inv_})
    std::ranges::fill(*values, 0);
}

void ListArguments::call(const std::function<decltype(grid_gpu_create_task_list)>& create,
                         void** list) const {
  const auto count = [](const auto& values) { return static_cast<int>(values.size()); };
  std::vector<const grid_basis_set*> sets(basis_sets_.size());
  std::ranges::transform(basis_sets_, sets.begin(), [](const grid_basis_set& set) { return &set; });
  const auto& t = of_tasks_;
  create(problem_.ortho, count(radius_), count(problem_.levels), count(atom_kinds_), count(sets),
         count(problem_.block_offsets), problem_.block_offsets.data(), positions_.data(), atom_kinds_.data(),
         sets.data(), t[0].data(), t[1].data(), t[2].data(), t[3].data(), t[4].data(), t[5].data(),
         t[6].data(), t[7].data(), t[8].data(), radius_.data(), rab_.data(), of_levels_[0].data(),
         of_levels_[1].data(), of_levels_[2].data(), of_levels_[3].data(), dh_.data(), dh_inv_.data(), list);
}

}  // namespace accord::grids
