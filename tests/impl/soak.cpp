// Sixteen threads make the given number of calls between them, check every result, and must leave the heap
// no larger at the end than it was after a fifth of the run. Also built with the sanitizers.
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>
#include <vector>

namespace {

constexpr int kThreadCount = 16;
constexpr int kMaxValues = 512;
// The driver's and the allocator's own caches move by less. One leaked event in each round is far more.
constexpr size_t kToleratedGrowth = 512 << 10;

std::atomic<long> calls_made = 0;

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "soak: %s\n", what);
  std::abort();
}

void call(int status) {
  require(status == 0, "a call failed");
  calls_made.fetch_add(1, std::memory_order_relaxed);
}

/// Squares a number through a stream that all threads share and one of its own. Nearly every object is
/// destroyed while work still uses it.
void square_once(void* shared_stream, void* stack, std::minstd_rand& random) {
  const size_t size = 2 + random() % kMaxValues, bytes = size * sizeof(double);
  const auto number = static_cast<double>(random() % 1000);
  void *stream = nullptr, *event = nullptr, *input = nullptr, *output = nullptr, *pinned = nullptr;
  call(c_dbcsr_acc_set_active_device(0));
  call(c_dbcsr_acc_stream_create(&stream, "soak", -1));
  call(c_dbcsr_acc_event_create(&event));
  call(c_dbcsr_acc_dev_mem_allocate(&input, bytes));
  call(c_dbcsr_acc_dev_mem_allocate(&output, bytes));
  call(c_dbcsr_acc_host_mem_allocate(&pinned, bytes, nullptr));
  std::vector<double> values(size, number);
  std::copy(values.begin(), values.end(), static_cast<double*>(pinned));

  call(c_dbcsr_acc_memcpy_h2d(random() % 2 == 0 ? pinned : values.data(), input, bytes, shared_stream));
  call(c_dbcsr_acc_host_mem_deallocate(pinned, nullptr));
  call(c_dbcsr_acc_event_record(event, shared_stream));
  call(c_dbcsr_acc_stream_wait_event(stream, event));
  call(c_dbcsr_acc_memcpy_d2d(input, output, bytes, stream));
  call(c_dbcsr_acc_memset_zero(output, 0, sizeof(double), stream));
  const int entry[] = {1, 1, 1, 1, 1, 1, 0};
  call(libsmm_acc_process(entry, static_cast<int*>(stack), 1, dbcsr_type_real_8, input, input, output, 1, 1,
                          1, 80, static_cast<int>(random() % 2), stream, stream));
  call(c_dbcsr_acc_dev_mem_deallocate(input));
  std::vector<double> result(size);
  call(c_dbcsr_acc_memcpy_d2h(output, result.data(), bytes, stream));
  call(c_dbcsr_acc_dev_mem_deallocate(output));
  call(c_dbcsr_acc_event_record(event, stream));
  call(c_dbcsr_acc_stream_destroy(stream));

  int done = 0;
  call(c_dbcsr_acc_event_query(event, &done));
  if (done == 0)
    call(random() % 16 == 0 ? c_dbcsr_acc_device_synchronize() : c_dbcsr_acc_event_synchronize(event));
  call(c_dbcsr_acc_event_destroy(event));
  values[0] = number * number;
  require(result == values, "a result is wrong");
}

size_t heap_after(long calls, void* shared_stream, void* stack) {
  std::vector<std::jthread> threads(kThreadCount);
  for (int i = 0; i < kThreadCount; ++i) {
    threads[i] = std::jthread([=] {
      std::minstd_rand random(i + 1);
      while (calls_made < calls) square_once(shared_stream, stack, random);
    });
  }
  threads.clear();
  // Without the kept spare memory, whose amount varies. The stream and the stack keep the device open.
  call(c_dbcsr_acc_finalize());
  return mallinfo2().uordblks;
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 2, "usage: soak CALLS");
  const long calls = std::atol(argv[1]);
  void *stream = nullptr, *stack = nullptr;
  const int entry[] = {1, 1, 1};
  call(c_dbcsr_acc_stream_create(&stream, "shared", -1));
  call(c_dbcsr_acc_dev_mem_allocate(&stack, sizeof entry));
  call(c_dbcsr_acc_memcpy_h2d(entry, stack, sizeof entry, nullptr));
  const size_t early = heap_after(calls / 5, stream, stack);
  const size_t late = heap_after(calls, stream, stack);
  std::printf("%ld calls; heap %zu bytes early, %zu late\n", calls_made.load(), early, late);
  require(late <= early + kToleratedGrowth, "the heap has grown");
  call(c_dbcsr_acc_dev_mem_deallocate(stack));
  call(c_dbcsr_acc_stream_destroy(stream));
  call(c_dbcsr_acc_finalize());
}
