// What a kernel calls to fill a matrix. The host puts the matrix's name for MAT and defines:
//   MAT_BLOCK_SIZE, MAT_NODES    scalars along a block, and nodes of an element (0 without a mesh)
//   MAT_GROUP_SIZE               the elements of a work-group that sums them first, or 0
//   MAT__DOUBLE, MAT__ATOMIC     the scalar and the synchronisation
//   MAT__PTX                     1 if the device adds atomically in one instruction
//   MAT__BITS                    the width of a position in the element table (pattern.hpp)
//   MAT__OPEN                    control[0] in an assembly into the first values; one more for the second
// A name with two underscores is private.

#if MAT__DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double MAT_scalar;
#else
typedef float MAT_scalar;
#endif

// sizes: rows, columns and elements. range: this launch's start among the coloured elements, or -1, and its
// number of elements.
#define MAT_PARAMETERS                                                                                       \
  global const int *restrict MAT__starts, global const int *restrict MAT__columns,                           \
      global const uint *restrict MAT__table, global MAT_scalar *MAT__first, global MAT_scalar *MAT__second, \
      global int *MAT__control, int4 MAT__sizes, int2 MAT__range
#define MAT_ARGUMENTS \
  MAT__starts, MAT__columns, MAT__table, MAT__first, MAT__second, MAT__control, MAT__sizes, MAT__range

#if !MAT__ATOMIC
void MAT__add(global MAT_scalar* target, MAT_scalar value) { *target += value; }
void MAT__store(global MAT_scalar* target, MAT_scalar value) { *target = value; }
#elif MAT__DOUBLE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
void MAT__add(global double* target, double value) {
#if MAT__PTX
  __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(target), "d"(value) : "memory");
#else
  for (ulong seen = 0, was;; seen = was) {
    was = atom_cmpxchg((volatile global ulong*)target, seen, as_ulong(as_double(seen) + value));
    if (was == seen) return;
  }
#endif
}
void MAT__store(global double* target, double value) {
  atom_xchg((volatile global ulong*)target, as_ulong(value));
}
#else
void MAT__add(global float* target, float value) {
#if MAT__PTX
  __asm__ volatile("red.global.add.f32 [%0], %1;" ::"l"(target), "f"(value) : "memory");
#else
  for (uint seen = 0, was;; seen = was) {
    was = atomic_cmpxchg((volatile global uint*)target, seen, as_uint(as_float(seen) + value));
    if (was == seen) return;
  }
#endif
}
void MAT__store(global float* target, float value) { atomic_xchg(target, value); }
#endif

// The numbers and the layout are those of Mistake and Control in matrix.cpp.
void MAT__report(global int* control, int mistake, int a, int b) {
  atomic_inc(control + 2);
  if (atomic_cmpxchg(control + 1, 0, mistake) != 0) return;
  control[3] = a;
  control[4] = b;
}

// The values under assembly, or 0 if there are none for a kernel of this kind.
global MAT_scalar* MAT__values(MAT_PARAMETERS) {
  const int state = MAT__control[0];
  if ((state & ~1) == MAT__OPEN) return state & 1 ? MAT__second : MAT__first;
  MAT__report(MAT__control, state == 0 ? 2 : 3, 0, 0);
  return 0;
}

void MAT__put(global MAT_scalar* values, int block, const MAT_scalar* from, int stride, bool insert) {
  global MAT_scalar* target = values + (size_t)block * (MAT_BLOCK_SIZE * MAT_BLOCK_SIZE);
  for (int r = 0; r < MAT_BLOCK_SIZE; ++r) {
    for (int c = 0; c < MAT_BLOCK_SIZE; ++c, ++target) {
      if (insert) {
        MAT__store(target, from[r * stride + c]);
      } else {
        MAT__add(target, from[r * stride + c]);
      }
    }
  }
}

int MAT__find(global const int* restrict columns, int at, int count, int column) {
  if (count == 0) return -1;
  for (; count > 1; count -= count / 2) {
    if (columns[at + count / 2] <= column) at += count / 2;
  }
  return columns[at] == column ? at : -1;
}

void MAT__set(MAT_PARAMETERS, int m, const int* rows, int n, const int* columns, const MAT_scalar* from,
              bool insert) {
  global MAT_scalar* values = MAT__values(MAT_ARGUMENTS);
  if (!values) return;
  for (int i = 0; i < m; ++i) {
    const int row = rows[i];
    if (row < 0) continue;
    const int start = row < MAT__sizes.x ? MAT__starts[row] : 0;
    const int count = row < MAT__sizes.x ? MAT__starts[row + 1] - start : 0;
    for (int j = 0; j < n; ++j) {
      if (columns[j] < 0) continue;
      const int block = MAT__find(MAT__columns, start, count, columns[j]);
      if (block < 0) {
        MAT__report(MAT__control, 1, row, columns[j]);
      } else {
        MAT__put(values, block, from + (i * n * MAT_BLOCK_SIZE + j) * MAT_BLOCK_SIZE, n * MAT_BLOCK_SIZE,
                 insert);
      }
    }
  }
}

#define MAT_add(m, rows, n, columns, values) MAT__set(MAT_ARGUMENTS, m, rows, n, columns, values, false)
#define MAT_insert(m, rows, n, columns, values) MAT__set(MAT_ARGUMENTS, m, rows, n, columns, values, true)

#if MAT_NODES > 0
#define MAT__PER_WORD (32 / MAT__BITS)
#define MAT__RECORD (1 + (MAT_NODES + MAT__PER_WORD - 1) / MAT__PER_WORD)
#define MAT__LEFT_OUT (0xffffffffu >> (32 - MAT__BITS))

int MAT__element(MAT_PARAMETERS, size_t index) {
  if (index >= (size_t)MAT__range.y) return -1;
  if (MAT__ATOMIC || MAT__range.x < 0) return index;
  // A table of another kind has another layout.
  if (!MAT__values(MAT_ARGUMENTS)) return -1;
  return MAT__table[(size_t)MAT__sizes.z * (MAT_NODES * MAT__RECORD) + MAT__range.x + index];
}

// Columns from `first` on, `count` of them, of an element's matrix.
void MAT__set_element(MAT_PARAMETERS, int element, int first, int count, const MAT_scalar* from,
                      bool insert) {
  global MAT_scalar* values = MAT__values(MAT_ARGUMENTS);
  if (!values) return;
  if (element < 0) return;
  if (element >= MAT__sizes.z || first < 0 || first > MAT_NODES - count) {
    MAT__report(MAT__control, 4, element, first);
    return;
  }
  global const uint* record = MAT__table + (size_t)element * (MAT_NODES * MAT__RECORD);
  // Unrolled, a small element's matrix stays in registers.
#if MAT_NODES * MAT_BLOCK_SIZE <= 12
#pragma unroll
#endif
  for (int i = 0; i < MAT_NODES; ++i, record += MAT__RECORD) {
    const int start = record[0];
    if (start < 0) continue;
    uint word = 0;
    for (int k = 0; k < count; ++k) {
      const uint j = first + k;
      if (k == 0 || j % MAT__PER_WORD == 0) word = record[1 + j / MAT__PER_WORD];
      const uint position = word >> (j % MAT__PER_WORD * MAT__BITS) & MAT__LEFT_OUT;
      if (position == MAT__LEFT_OUT) continue;
      MAT__put(values, start + position, from + (i * count * MAT_BLOCK_SIZE + k) * MAT_BLOCK_SIZE,
               count * MAT_BLOCK_SIZE, insert);
    }
  }
}

#define MAT_element(index) MAT__element(MAT_ARGUMENTS, index)
#define MAT_add_element(element, values) MAT__set_element(MAT_ARGUMENTS, element, 0, MAT_NODES, values, false)
#define MAT_insert_element(element, values) \
  MAT__set_element(MAT_ARGUMENTS, element, 0, MAT_NODES, values, true)
#define MAT_add_element_column(element, j, values) \
  MAT__set_element(MAT_ARGUMENTS, element, j, 1, values, false)
#endif

#if MAT_GROUP_SIZE > 0
#define MAT__ENTRIES (MAT_NODES * MAT_NODES)
#define MAT__AREA (MAT_BLOCK_SIZE * MAT_BLOCK_SIZE)
#define MAT_GROUP_SCRATCH (MAT_GROUP_SIZE * MAT__ENTRIES * MAT__AREA)

// Atomic additions bound the speed of an assembly. This makes one for each entry that the group touches, and
// neighbouring work-items make neighbouring ones. ElementTable::plan_groups describes the plan.
void MAT__add_group(MAT_PARAMETERS, local MAT_scalar* scratch, const MAT_scalar* from) {
  global MAT_scalar* values = MAT__values(MAT_ARGUMENTS);
  const size_t elements = MAT__sizes.z, groups = (elements + MAT_GROUP_SIZE - 1) / MAT_GROUP_SIZE;
  const size_t element = get_global_id(0), group = element / MAT_GROUP_SIZE;
  const bool fits =
      get_local_size(0) == MAT_GROUP_SIZE && element % MAT_GROUP_SIZE == get_local_id(0) && group < groups;
  if (!fits) MAT__report(MAT__control, 5, 0, 0);
  global const uint* firsts = MAT__table + elements * (MAT_NODES * MAT__RECORD);
  global const uint* places = firsts + groups + 1;
  global const uint* runs = places + (MAT__ENTRIES + 1) / 2 * elements;
  uint run = 0, end = 0;
  if (values && fits) {
    run = firsts[group] + get_local_id(0);
    end = firsts[group + 1];
  }
  if (values && fits && element < elements) {
#if MAT_NODES * MAT_BLOCK_SIZE <= 12
#pragma unroll
#endif
    for (int entry = 0; entry < MAT__ENTRIES; ++entry) {
      const uint place = places[entry / 2 * elements + element] >> (entry % 2 * 16) & 0xffff;
      for (int k = 0; k < MAT__AREA; ++k) {
        const int row = entry / MAT_NODES * MAT_BLOCK_SIZE + k / MAT_BLOCK_SIZE;
        const int column = entry % MAT_NODES * MAT_BLOCK_SIZE + k % MAT_BLOCK_SIZE;
        scratch[place * MAT__AREA + k] = from[row * MAT_NODES * MAT_BLOCK_SIZE + column];
      }
    }
  }
  // Each run is loaded while the one before it is summed.
  uint2 next = run < end ? vload2(run, runs) : (uint2)(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  while (run < end) {
    const uint2 current = next;
    run += MAT_GROUP_SIZE;
    if (run < end) next = vload2(run, runs);
    local const MAT_scalar* terms = scratch + (current.y & 0xffff) * MAT__AREA;
    for (int k = 0; k < MAT__AREA; ++k) {
      MAT_scalar sum = terms[k];
      for (uint term = 1; term < current.y >> 16; ++term) sum += terms[term * MAT__AREA + k];
      MAT__add(values + (size_t)current.x * MAT__AREA + k, sum);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

#define MAT_add_group(scratch, values) MAT__add_group(MAT_ARGUMENTS, scratch, values)
#endif
