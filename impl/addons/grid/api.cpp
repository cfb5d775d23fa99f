// <accord/grid.h>
#include "task_list.hpp"

using namespace accord::impl;
using grid::TaskList;

namespace {

/// The interface's const promises only that the tasks stay as they are.
TaskList& task_list(const void* list) {
  return output(static_cast<TaskList*>(const_cast<void*>(list)), "list");
}

std::span<const offload_buffer* const> grid_span(const offload_buffer* const* grids, int nlevels) {
  if (nlevels < 0) throw Error(text("nlevels is ", nlevels));
  if (nlevels > 0) output(grids, "grids");
  return {grids, size_t(nlevels)};
}

}  // namespace

void grid_gpu_create_task_list(bool ortho, int ntasks, int nlevels, int natoms, int nkinds, int nblocks,
                               const int* block_offsets, const double* atom_positions, const int* atom_kinds,
                               const grid_basis_set** basis_sets, const int* level, const int* iatom,
                               const int* jatom, const int* iset, const int* jset, const int* ipgf,
                               const int* jpgf, const int* border_mask, const int* block_num,
                               const double* radius, const double* rab, const int* npts_global,
                               const int* npts_local, const int* shift_local, const int* border_width,
                               const double* dh, const double* dh_inv, void** list) {
  or_abort(__func__, [&] {
    const grid::Input input{
        ortho,          ntasks,     nlevels,     natoms,       nkinds,    nblocks, block_offsets,
        atom_positions, atom_kinds, basis_sets,  level,        iatom,     jatom,   iset,
        jset,           ipgf,       jpgf,        border_mask,  block_num, radius,  rab,
        npts_global,    npts_local, shift_local, border_width, dh,        dh_inv};
    std::unique_ptr<TaskList> tasks(static_cast<TaskList*>(output(list, "list")));
    grid::validate(input);
    if (!tasks || !tasks->is_on_active_device()) tasks = std::make_unique<TaskList>();
    tasks->assign(input);
    *list = tasks.release();
  });
}

void grid_gpu_free_task_list(void* list) { delete static_cast<TaskList*>(list); }

void grid_gpu_collocate_task_list(const void* list, grid_func func, int nlevels, const offload_buffer* pab,
                                  offload_buffer** grids) {
  or_abort(__func__, [&] { task_list(list).collocate(func, pab, grid_span(grids, nlevels)); });
}

void grid_gpu_integrate_task_list(const void* list, bool tau, int nlevels, const offload_buffer* pab,
                                  const offload_buffer** grids, offload_buffer* hab, double* forces,
                                  double* virial) {
  or_abort(__func__,
           [&] { task_list(list).integrate(tau, pab, grid_span(grids, nlevels), hab, forces, virial); });
}
