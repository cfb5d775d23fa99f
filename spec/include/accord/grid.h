/* CP2K's grid interface: products of Gaussians, put on real-space grids (collocate) and integrated against
 * them.
 *
 * A task is one product of a primitive a on atom i, at A, and a primitive b on atom j, at B = A + rab. The
 * calls block. They read the host side of their buffers, overwrite that of their results, and use the device
 * side as they like. They have no result, so a failure prints its reason and aborts.
 */
#ifndef ACCORD_GRID_H
#define ACCORD_GRID_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* It may be larger than its contents. The device side comes from offloadMalloc. */
typedef struct {
  size_t size; /* in bytes */
  double* host_buffer;
  double* device_buffer;
} offload_buffer;

/* The functions of one kind of atom, in sets that share their exponents. */
typedef struct {
  int nset;
  int nsgf; /* contracted functions in all sets */
  int maxco;
  int maxpgf;
  int* lmin; /* this and the next four: one for each set */
  int* lmax; /* at most 18 */
  int* npgf;
  int* nsgf_set;
  int* first_sgf; /* from 1 */
  /* [nsgf][maxco]. Each primitive of the set has a column for each Cartesian function up to lmax. Those run
   * by degree, then by falling power of x, then of y. */
  double* sphi;
  double* zet; /* [nset][maxpgf] */
} grid_basis_set;

/* What collocate puts in the place of a b. In a name, d is a derivative. */
enum grid_func {
  GRID_FUNC_AB = 100,
  GRID_FUNC_DADB = 200,      /* grad a . grad b / 2 */
  GRID_FUNC_ADBmDAB_X = 301, /* a db - da b */
  GRID_FUNC_ADBmDAB_Y = 302,
  GRID_FUNC_ADBmDAB_Z = 303,
  GRID_FUNC_ARDBmDARB_XX = 411, /* the same along the first axis, times r - B along the second */
  GRID_FUNC_ARDBmDARB_XY = 412,
  GRID_FUNC_ARDBmDARB_XZ = 413,
  GRID_FUNC_ARDBmDARB_YX = 421,
  GRID_FUNC_ARDBmDARB_YY = 422,
  GRID_FUNC_ARDBmDARB_YZ = 423,
  GRID_FUNC_ARDBmDARB_ZX = 431,
  GRID_FUNC_ARDBmDARB_ZY = 432,
  GRID_FUNC_ARDBmDARB_ZZ = 433,
  GRID_FUNC_DABpADB_X = 501, /* da b + a db */
  GRID_FUNC_DABpADB_Y = 502,
  GRID_FUNC_DABpADB_Z = 503,
  GRID_FUNC_DX = 601, /* da db */
  GRID_FUNC_DY = 602,
  GRID_FUNC_DZ = 603,
  GRID_FUNC_DXDY = 701, /* dda ddb */
  GRID_FUNC_DYDZ = 702,
  GRID_FUNC_DZDX = 703,
  GRID_FUNC_DXDX = 801,
  GRID_FUNC_DYDY = 802,
  GRID_FUNC_DZDZ = 803,
  GRID_FUNC_DAB_X = 901, /* -da b */
  GRID_FUNC_DAB_Y = 902,
  GRID_FUNC_DAB_Z = 903,
  GRID_FUNC_ADB_X = 904, /* -a db */
  GRID_FUNC_ADB_Y = 905,
  GRID_FUNC_ADB_Z = 906,
  GRID_FUNC_CORE_X = 1001, /* (r - A) a b, times twice a's exponent */
  GRID_FUNC_CORE_Y = 1002,
  GRID_FUNC_CORE_Z = 1003
};

/* Copies its arguments into *list, which is NULL or an earlier list to reuse. Only the basis sets have to
 * outlive it. Indices count from 1, and block offsets from 0. Blocks coincide or are disjoint. CP2K sorts the
 * tasks by level, block and sets.
 *
 * Point n of a level lies at n . dh, and is stored at (n - shift_local) modulo npts_global, with x fastest. A
 * task covers the points within its radius of the product's centre, in every period, and none if twice the
 * radius is below dh's largest element. Bits 2i and 2i + 1 of its mask leave out border_width[i] points at
 * the low and the high end of axis i. With ortho and a mask of 0, the radius is rounded up to a multiple of
 * the smallest spacing, and is measured from the nearest corner of the cell that holds the centre. A task
 * with a mask of 0 lies inside the local grid. */
void grid_gpu_create_task_list(bool ortho, int ntasks, int nlevels, int natoms, int nkinds, int nblocks,
                               const int* block_offsets, const double* atom_positions, const int* atom_kinds,
                               const grid_basis_set** basis_sets, const int* level, const int* iatom,
                               const int* jatom, const int* iset, const int* jset, const int* ipgf,
                               const int* jpgf, const int* border_mask, const int* block_num,
                               const double* radius, const double* rab, const int* npts_global,
                               const int* npts_local, const int* shift_local, const int* border_width,
                               const double* dh, const double* dh_inv, void** list);
/* Accepts NULL. */
void grid_gpu_free_task_list(void* list);

/* Makes each level's grid the sum of p a b over its tasks, doubled where the atoms differ. Element (a, b) of
 * a block is at b * nsgf_i + a if iatom <= jatom, and else at a * nsgf_j + b. */
void grid_gpu_collocate_task_list(const void* list, enum grid_func func, int nlevels,
                                  const offload_buffer* pab, offload_buffer** grids);

/* Makes hab the sums of V a b over the points, or with tau those of V grad a . grad b / 2. The force on A is
 * the sum of -V p (grad a) b, and virial[i][j] that of -V p (r - A)_i (d_j a) b with B's like term; both are
 * doubled where the atoms differ. forces[natoms][3] and virial[3][3] may be NULL, and pab if both are. */
void grid_gpu_integrate_task_list(const void* list, bool tau, int nlevels, const offload_buffer* pab,
                                  const offload_buffer** grids, offload_buffer* hab, double* forces,
                                  double* virial);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
