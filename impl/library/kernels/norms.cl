// The squared Frobenius norm of each block, one to a work-group whose size is a power of two.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// origin holds the offsets of the four arrays in their buffers, in elements.
kernel void squared_norms(global const double* data, global const int* starts, global const int* sizes,
                          global float* norms, ulong4 origin, local double* partial) {
  const size_t block = get_group_id(0);
  const int item = get_local_id(0), size = sizes[origin.z + block];
  data += origin.x + starts[origin.y + block];
  double sum = 0;
  for (long i = item; i < size; i += get_local_size(0)) sum += data[i] * data[i];
  partial[item] = sum;
  for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < width) partial[item] += partial[item + width];
  }
  if (item == 0) norms[origin.w + block] = (float)partial[0];
}
