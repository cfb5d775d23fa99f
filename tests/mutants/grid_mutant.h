/* What mutants of the grid functions share. */
#ifndef GRID_MUTANT_H
#define GRID_MUTANT_H

#include <accord/grid.h>

#include "mutant.h"

#define CREATE_PARAMETERS                                                                                 \
  bool ortho, int ntasks, int nlevels, int natoms, int nkinds, int nblocks, const int *block_offsets,     \
      const double *positions, const int *kinds, const grid_basis_set **basis_sets, const int *level,     \
      const int *iatom, const int *jatom, const int *iset, const int *jset, const int *ipgf,              \
      const int *jpgf, const int *border_mask, const int *block, const double *radius, const double *rab, \
      const int *npts_global, const int *npts_local, const int *shift, const int *border_width,           \
      const double *dh, const double *dh_inv, void **list
#define REAL_CREATE()                                                                                     \
  REAL(grid_gpu_create_task_list)                                                                         \
  (ortho, ntasks, nlevels, natoms, nkinds, nblocks, block_offsets, positions, kinds, basis_sets, level,   \
   iatom, jatom, iset, jset, ipgf, jpgf, border_mask, block, radius, rab, npts_global, npts_local, shift, \
   border_width, dh, dh_inv, list)

/* Defines create so that each task has the radius that an expression of `i` gives. 0 drops the task. */
#define CREATE_WITH_RADIUS(expression)                          \
  void grid_gpu_create_task_list(CREATE_PARAMETERS) {           \
    double* changed = malloc((ntasks + 1) * sizeof *changed);   \
    for (int i = 0; i < ntasks; ++i) changed[i] = (expression); \
    radius = changed;                                           \
    REAL_CREATE();                                              \
    free(changed);                                              \
  }

#define COLLOCATE_PARAMETERS \
  const void *list, enum grid_func func, int nlevels, const offload_buffer *pab, offload_buffer **grids
#define REAL_COLLOCATE() REAL(grid_gpu_collocate_task_list)(list, func, nlevels, pab, grids)

#define INTEGRATE_PARAMETERS                                                                        \
  const void *list, bool tau, int nlevels, const offload_buffer *pab, const offload_buffer **grids, \
      offload_buffer *hab, double *forces, double *virial
#define REAL_INTEGRATE() \
  REAL(grid_gpu_integrate_task_list)(list, tau, nlevels, pab, grids, hab, forces, virial)

#endif
