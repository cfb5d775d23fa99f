/* Compiled into CP2K, whose grid_task_list.c calls these in place of the grid_gpu functions. They choose
 * between libaccord_grid and CP2K's own code for the host, and keep CP2K's statistics. */
#include <accord/accord.h>
#include <stddef.h>
#include <stdlib.h>

#include "../offload/offload_library.h"
#include "common/grid_library.h"
#include "cpu/grid_cpu_task_list.h"
#include "gpu/grid_gpu_task_list.h"

_Static_assert(offsetof(offload_buffer, host_buffer) == sizeof(size_t) &&
                   offsetof(offload_buffer, device_buffer) == sizeof(size_t) + sizeof(void*),
               "CP2K's offload_buffer is not that of <accord/grid.h>; configure with -DACCORD_CP2K_GRID=OFF");
_Static_assert(offsetof(grid_basis_set, lmin) == 4 * sizeof(int) &&
                   offsetof(grid_basis_set, sphi) == 4 * sizeof(int) + 5 * sizeof(void*) &&
                   offsetof(grid_basis_set, zet) == 4 * sizeof(int) + 6 * sizeof(void*),
               "CP2K's grid_basis_set is not that of <accord/grid.h>; configure with -DACCORD_CP2K_GRID=OFF");

enum { degrees = 20 }; /* The statistics count higher ones with the last. */

typedef struct {
  void *on_device, *on_host;
  int natoms;
  int tasks[2][degrees]; /* Those with the kernel for orthorhombic cells come first. */
} List;

static void count_tasks(const List* list, enum grid_library_kernel ortho, enum grid_library_kernel general) {
  for (int degree = 0; degree < degrees; ++degree) {
    grid_library_counter_add(degree, GRID_BACKEND_GPU, ortho, list->tasks[0][degree]);
    grid_library_counter_add(degree, GRID_BACKEND_GPU, general, list->tasks[1][degree]);
  }
}

void accord_choose_create_task_list(bool ortho, int ntasks, int nlevels, int natoms, int nkinds, int nblocks,
                                    const int* block_offsets, const double* atom_positions,
                                    const int* atom_kinds, const grid_basis_set** basis_sets,
                                    const int* level, const int* iatom, const int* jatom, const int* iset,
                                    const int* jset, const int* ipgf, const int* jpgf, const int* border_mask,
                                    const int* block_num, const double* radius, const double* rab,
                                    const int* npts_global, const int* npts_local, const int* shift_local,
                                    const int* border_width, const double* dh, const double* dh_inv,
                                    void** handle) {
  if (*handle == NULL) *handle = calloc(1, sizeof(List));
  List* list = *handle;
  if (list == NULL) accord_abort("grid_gpu_create_task_list", "the host is out of memory");
  *list = (List){list->on_device, list->on_host, natoms, {{0}}};
  offload_activate_chosen_device();
  const int offloads = accord_offloads("grid");
  if (offloads < 0) accord_abort("grid_gpu_create_task_list", accord_error_message());
  if (!offloads) {
    /* The casts to void give the flat arrays the shapes that this function declares. */
    grid_cpu_create_task_list(
        ortho, ntasks, nlevels, natoms, nkinds, nblocks, block_offsets, (const void*)atom_positions,
        atom_kinds, basis_sets, level, iatom, jatom, iset, jset, ipgf, jpgf, border_mask, block_num, radius,
        (const void*)rab, (const void*)npts_global, (const void*)npts_local, (const void*)shift_local,
        (const void*)border_width, (const void*)dh, (const void*)dh_inv, &list->on_host);
    return;
  }
  grid_gpu_create_task_list(ortho, ntasks, nlevels, natoms, nkinds, nblocks, block_offsets, atom_positions,
                            atom_kinds, basis_sets, level, iatom, jatom, iset, jset, ipgf, jpgf, border_mask,
                            block_num, radius, rab, npts_global, npts_local, shift_local, border_width, dh,
                            dh_inv, &list->on_device);
  for (int task = 0; task < ntasks; ++task) {
    const int degree = basis_sets[atom_kinds[iatom[task] - 1] - 1]->lmax[iset[task] - 1] +
                       basis_sets[atom_kinds[jatom[task] - 1] - 1]->lmax[jset[task] - 1];
    ++list->tasks[ortho && border_mask[task] == 0 ? 0 : 1][degree < degrees ? degree : degrees - 1];
  }
}

void accord_choose_free_task_list(void* handle) {
  List* list = handle;
  if (list == NULL) return;
  if (list->on_host != NULL) grid_cpu_free_task_list(list->on_host);
  grid_gpu_free_task_list(list->on_device);
  free(list);
}

void accord_choose_collocate_task_list(const void* handle, enum grid_func func, int nlevels,
                                       const offload_buffer* pab, offload_buffer** grids) {
  const List* list = handle;
  if (list->on_device == NULL) {
    grid_cpu_collocate_task_list(list->on_host, func, nlevels, pab, grids);
    return;
  }
  offload_activate_chosen_device();
  grid_gpu_collocate_task_list(list->on_device, func, nlevels, pab, grids);
  count_tasks(list, GRID_COLLOCATE_ORTHO, GRID_COLLOCATE_GENERAL);
}

void accord_choose_integrate_task_list(const void* handle, bool tau, int nlevels, const offload_buffer* pab,
                                       const offload_buffer** grids, offload_buffer* hab, double* forces,
                                       double* virial) {
  const List* list = handle;
  if (list->on_device == NULL) {
    grid_cpu_integrate_task_list(list->on_host, tau, list->natoms, nlevels, pab, grids, hab, (void*)forces,
                                 (void*)virial);
    return;
  }
  offload_activate_chosen_device();
  grid_gpu_integrate_task_list(list->on_device, tau, nlevels, pab, grids, hab, forces, virial);
  count_tasks(list, GRID_INTEGRATE_ORTHO, GRID_INTEGRATE_GENERAL);
}
