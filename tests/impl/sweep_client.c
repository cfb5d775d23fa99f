/* A caller for accord-mock --sweep-faults. It accepts any failure that it is told of, and cleans up. A wrong
 * result that it was not told of ends it with SIGTRAP, which the sweep reports as a crash. Its argument is
 *   multiply   it also multiplies, and like DBCSR relies on a refused stack to leave C alone
 *   itself     it makes each call and command fail in turn within one process, which is much quicker */
#include <CL/cl.h>
#include <accord/libsmm.h>
#include <accord/mock.h>
#include <signal.h>
#include <stdio.h>

static void *first, *second, *event, *pinned, *data;
static double result[3];

static int create_all(void) {
  return c_dbcsr_acc_init() || c_dbcsr_acc_stream_create(&first, "first", -1) ||
         c_dbcsr_acc_stream_create(&second, "second", -1) || c_dbcsr_acc_event_create(&event) ||
         c_dbcsr_acc_host_mem_allocate(&pinned, sizeof(double), first) ||
         c_dbcsr_acc_dev_mem_allocate(&data, 64);
}

/* Leaves 3, 3 and 0 on the device, for the second stream to see. */
static int fill_device(void) {
  double* values = data;
  *(double*)pinned = 3;
  return c_dbcsr_acc_memset_zero(data, 0, 64, NULL) || c_dbcsr_acc_memcpy_h2d(pinned, values, 8, first) ||
         c_dbcsr_acc_memcpy_d2d(values, values + 1, 8, first) || c_dbcsr_acc_event_record(event, first) ||
         c_dbcsr_acc_stream_wait_event(second, event);
}

static int read_device(void) {
  int occurred = 0;
  return c_dbcsr_acc_memcpy_d2h(data, result, sizeof result, second) ||
         c_dbcsr_acc_event_record(event, second) || c_dbcsr_acc_event_query(event, &occurred) ||
         c_dbcsr_acc_event_synchronize(event);
}

static int run(int multiply) {
  first = second = event = pinned = data = NULL;
  result[0] = result[1] = result[2] = -1;
  if (create_all() == 0 && fill_device() == 0) {
    const int entry[7] = {1, 1, 1, 1, 2, 3, 0};
    const int multiplied = multiply && libsmm_acc_process(entry, NULL, 1, dbcsr_type_real_8, data, data, data,
                                                          1, 1, 1, 80, 0, first, second) >= 0;
    if (read_device() == 0 && (result[0] != 3 || result[1] != 3 || result[2] != (multiplied ? 9 : 0)))
      raise(SIGTRAP);
  }
  c_dbcsr_acc_event_destroy(event);
  c_dbcsr_acc_stream_destroy(first);
  c_dbcsr_acc_stream_destroy(second);
  c_dbcsr_acc_host_mem_deallocate(pinned, NULL);
  c_dbcsr_acc_dev_mem_deallocate(data);
  /* A wait that fails for good leaves work pending, and then what it holds cannot be released. */
  if (c_dbcsr_acc_finalize() == 0) return 0;
  return c_dbcsr_acc_finalize() == 0 ? 0 : 1;
}

static int sweep_itself(void) {
  const accord_mock_control* mock = accord_mock_find();
  const char* const kinds[] = {"clCreate*",       "clEnqueue*", "clF*", "clGetEventInfo",
                               "clWaitForEvents", "command",    "oom"};
  for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; ++kind) {
    for (int nth = 1;; ++nth) {
      char fault[64];
      snprintf(fault, sizeof fault, "%s:nth=%d", kinds[kind], nth);
      if (mock->arm_fault(fault, NULL, 0) != 0 || run(0) != 0) return 1;
      const int fired = mock->faults_fired() > 0;
      mock->disarm_faults();
      if (!fired && (nth == 1 || result[0] != 3)) return 1;
      if (!fired) break;
    }
  }
  return 0;
}

int main(int argc, char** argv) {
  return argc > 1 && strcmp(argv[1], "itself") == 0 ? sweep_itself() : run(argc > 1);
}
