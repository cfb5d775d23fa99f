/* libaccord, except that ACC, mostly when it frees NULL, does what the variable UNRULY says. It uses DBCSR's
 * timers.
 */
#include <accord/accord.h>
#include <fcntl.h>

#include "../mutants/mutant.h"

static int asked_to(const char* word) {
  const char* behaviour = getenv("UNRULY");
  return behaviour && strcmp(behaviour, word) == 0;
}

int c_dbcsr_acc_init(void) {
  const char* name = "init, and no terminator";
  const int length = 4;
  int handle = 0;
  c_dbcsr_timeset(&name, &length, &handle);
  c_dbcsr_timestop(&handle);
  return REAL(c_dbcsr_acc_init)();
}

const char* accord_device_name(int device) {
  (void)device;
  return asked_to("markup") ? "GPU\nCONFORMANT \u202E" : "unruly";
}

/* Tells the test, through the named pipe UNRULY_PIPE, that a helper process is running, and holds the pipe.
 */
static void start_helper(void) {
  if (fork() != 0) return;
  setsid();
  if (write(open(getenv("UNRULY_PIPE"), O_WRONLY), "!", 1) == 1) sleep(600);
  _exit(0);
}

/* Gives the right result, so that only the mock can object. */
static void race(void) {
  void *memory = NULL, *streams[2] = {NULL, NULL};
  REAL(c_dbcsr_acc_dev_mem_allocate)(&memory, 64);
  for (int i = 0; i < 2; ++i) REAL(c_dbcsr_acc_stream_create)(&streams[i], "racer", -1);
  for (int i = 0; i < 2; ++i) REAL(c_dbcsr_acc_memset_zero)(memory, 0, 64, streams[i]);
  REAL(c_dbcsr_acc_device_synchronize)();
  for (int i = 0; i < 2; ++i) REAL(c_dbcsr_acc_stream_destroy)(streams[i]);
  REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
}

int c_dbcsr_acc_stream_sync(void* stream) {
  while (asked_to("hang everywhere")) pause();
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  if (memory) return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
  if (asked_to("crash")) *(volatile char*)memory = 0;
  if (asked_to("race")) race();
  if (asked_to("exit")) exit(0);
  if (asked_to("hang with a helper")) start_helper();
  while (asked_to("hang") || asked_to("hang with a helper")) pause();
  while (asked_to("flood")) puts("the same line, over and over");
  if (asked_to("markup")) puts("<script>alert(\"&\")</script> ]]> \x1B[2J \xFF");
  return asked_to("markup") ? -1 : 0;
}
