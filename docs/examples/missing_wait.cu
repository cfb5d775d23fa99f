// The kernel does not wait for the upload of its input. With any argument, it does.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void twice(float* x) { x[threadIdx.x] *= 2; }

int main(int argc, char**) {
  float *host, *device;
  cudaStream_t uploads, kernels;
  cudaMallocHost(&host, 1024);
  cudaMalloc(&device, 1024);
  cudaStreamCreate(&uploads);
  cudaStreamCreate(&kernels);
  for (int i = 0; i < 256; ++i) host[i] = i;

  cudaMemcpyAsync(device, host, 1024, cudaMemcpyHostToDevice, uploads);
  if (argc > 1) cudaStreamSynchronize(uploads);
  twice<<<1, 256, 0, kernels>>>(device);
  cudaMemcpy(host, device, 1024, cudaMemcpyDeviceToHost);
  printf("%g\n", host[21]);

  cudaStreamDestroy(uploads);
  cudaStreamDestroy(kernels);
  cudaFree(device);
  cudaFreeHost(host);
}
