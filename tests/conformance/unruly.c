/* libaccord, except that ACC, mostly when it frees NULL, does what the variable UNRULY says. It uses DBCSR's
 * timers.
 */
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

int c_dbcsr_acc_stream_sync(void* stream) {
  while (asked_to("hang everywhere")) pause();
  return REAL(c_dbcsr_acc_stream_sync)(stream);
}

int c_dbcsr_acc_dev_mem_deallocate(void* memory) {
  if (memory) return REAL(c_dbcsr_acc_dev_mem_deallocate)(memory);
  if (asked_to("crash")) *(volatile char*)memory = 0;
  if (asked_to("exit")) exit(0);
  while (asked_to("hang")) pause();
  while (asked_to("flood")) puts("the same line, over and over");
  if (asked_to("markup")) puts("<script>alert(\"&\")</script> ]]> \x1B[2J \xFF");
  return asked_to("markup") ? -1 : 0;
}
