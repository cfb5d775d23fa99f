/* The headers stand alone as C99, and OFFLOAD_CHECK evaluates its argument once. The argument of this program
 * is the code to check. */
#include <accord/dbm.h>
#include <accord/libsmm.h>

typedef char task_has_24_bytes[sizeof(dbm_task_t) == 24 ? 1 : -1];
typedef char type_is_an_int[sizeof(libsmm_acc_data_t) == sizeof(int) ? 1 : -1];

const char* offloadGetErrorName(offloadError_t error) {
  return error == 1 ? "a named error" : error == 2 ? "" : NULL;
}

int main(int argc, char** argv) {
  int evaluations = 0;
  OFFLOAD_CHECK((++evaluations, argc > 1 ? atoi(argv[1]) : offloadSuccess));
  printf("%d evaluation\n", evaluations);
  return 0;
}
