// The arguments of grid_gpu_create_task_list.
#pragma once

#include <accord/grid.h>

namespace accord::impl::grid {

/// CP2K's tables of Cartesian functions end here.
inline constexpr int kMaxAngularMomentum = 18;
/// The points that a sphere may reach from its centre. Those of an image must fit a short.
inline constexpr int kMaxReach = 4096;

/// What one of the host's threads takes at a time.
inline constexpr size_t kTasksPerPiece = 4096;

struct Input {
  bool ortho;
  int ntasks, nlevels, natoms, nkinds, nblocks;
  const int* block_offsets;
  const double* atom_positions;
  const int* atom_kinds;
  const grid_basis_set* const* basis_sets;
  const int *level, *iatom, *jatom, *iset, *jset, *ipgf, *jpgf, *border_mask, *block_num;
  const double *radius, *rab;
  const int *npts_global, *npts_local, *shift_local, *border_width;
  const double *dh, *dh_inv;

  /// Of an atom that counts from 1.
  const grid_basis_set& basis(int atom) const { return *basis_sets[atom_kinds[atom - 1] - 1]; }
};

/// Throws an Error that names the task, level, atom or basis set at fault.
void validate(const Input& input);

}  // namespace accord::impl::grid
