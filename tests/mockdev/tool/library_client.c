/* A caller of the ACC interface that checks its first allocation, and not its upload. */
#include <accord/acc.h>
#include <stdio.h>

int main(void) {
  void *stream = NULL, *small = NULL, *large = NULL;
  int sent = 7, received = 0;
  if (c_dbcsr_acc_init() != 0 || c_dbcsr_acc_stream_create(&stream, "a \"panel\"", 0) != 0) return 1;
  if (c_dbcsr_acc_dev_mem_allocate(&small, sizeof sent) != 0) return 1;
  if (c_dbcsr_acc_dev_mem_allocate(&large, 4096) != 0) puts("no large buffer"); /* large */
  c_dbcsr_acc_memcpy_h2d(&sent, small, sizeof sent, stream);                    /* unchecked */
  if (c_dbcsr_acc_memcpy_d2h(small, &received, sizeof received, stream) != 0) received = sent;
  if (c_dbcsr_acc_stream_sync(stream) != 0) return 1;
  c_dbcsr_acc_dev_mem_deallocate(small);
  c_dbcsr_acc_dev_mem_deallocate(large);
  c_dbcsr_acc_stream_destroy(stream);
  c_dbcsr_acc_finalize();
  return received == sent ? 0 : 9;
}
