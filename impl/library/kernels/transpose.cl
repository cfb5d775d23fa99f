// In-place transposition of blocks, one to a work-group. Elements are moved as 32-bit words, so that one
// program serves every type and needs no floating-point feature of the device.

// Through local memory. Where a block's elements do not fit whole, each pass moves `words_per_pass` of the
// `words` words of every element.
kernel void transpose_staged(global const int* starts, ulong first, global uint* data, ulong origin, int m,
                             int n, int words, int words_per_pass, local uint* staging) {
  global uint* block = data + origin + (long)starts[first + get_group_id(0)] * words;
  const int size = m * n, step = get_local_size(0);
  for (int word = 0; word < words; word += words_per_pass) {
    for (int i = get_local_id(0); i < size; i += step) {
      for (int w = 0; w < words_per_pass; ++w) staging[w * size + i] = block[i * words + word + w];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = get_local_id(0); i < size; i += step) {
      const int source = i / n + i % n * m;
      for (int w = 0; w < words_per_pass; ++w) block[i * words + word + w] = staging[w * size + source];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// For blocks too large for that: the permutation falls into cycles, and the work-item that holds a cycle's
// lowest index rotates it.
kernel void transpose_by_cycles(global const int* starts, ulong first, global uint* data, ulong origin, int m,
                                int n, int words) {
  global uint* block = data + origin + (long)starts[first + get_group_id(0)] * words;
  for (int lowest = get_local_id(0); lowest < m * n; lowest += get_local_size(0)) {
    int index = lowest;
    do {
      index = index / n + index % n * m;
    } while (index > lowest);
    if (index < lowest) continue;
    for (int word = 0; word < words; ++word) {
      const uint saved = block[(long)lowest * words + word];
      index = lowest;
      for (int source; (source = index / n + index % n * m) != lowest; index = source) {
        block[(long)index * words + word] = block[(long)source * words + word];
      }
      block[(long)index * words + word] = saved;
    }
  }
}
