#include <stdio.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hipfft/hipfft.h>
#define GPU(name) hip##name
#else
#include <cuda.h>
#include <cufft.h>
#define GPU(name) cuda##name
#endif

void launch(int* out);

int main(void) {
  int value = 0;
  void* out = NULL;
  GPU(Malloc)(&out, sizeof value);
  launch(out);
  GPU(Memcpy)(&value, out, sizeof value, GPU(MemcpyDeviceToHost));
  printf("%d\n", value);
  return GPU(Free)(out);
}
