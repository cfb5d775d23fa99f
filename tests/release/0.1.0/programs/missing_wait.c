/* A missing wait in a caller of libaccord. With an argument, the wait is there. */
#include <accord/offload.h>

enum { size = 4096 };

__attribute__((noinline)) static void push_panel(void* device, const void* host, offloadStream_t stream) {
  offloadMemcpyAsyncHtoD(device, host, size, stream);
  puts("pushed");
}

__attribute__((noinline)) static void pull_panel(void* host, const void* device, offloadStream_t stream) {
  offloadMemcpyAsyncDtoH(host, device, size, stream);
  puts("pulled");
}

int main(int argc, char** argv) {
  (void)argv;
  void *device = NULL, *source = NULL, *target = NULL;
  offloadStream_t first = NULL, second = NULL;
  offloadEvent_t pushed = NULL;
  offloadMalloc(&device, size);
  offloadMallocHost(&source, size);
  offloadMallocHost(&target, size);
  offloadStreamCreate(&first);
  offloadStreamCreate(&second);
  offloadEventCreate(&pushed);

  push_panel(device, source, first);
  offloadEventRecord(pushed, first);
  if (argc > 1) offloadStreamWaitEvent(second, pushed);
  pull_panel(target, device, second);
  offloadStreamSynchronize(second);

  offloadEventDestroy(pushed);
  offloadStreamDestroy(first);
  offloadStreamDestroy(second);
  offloadFree(device);
  offloadFreeHost(source);
  offloadFreeHost(target);
  return 0;
}
