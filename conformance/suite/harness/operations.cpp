#include "harness/operations.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>

#include "harness/team.hpp"
#include "harness/verdict.hpp"

namespace accord::check {
namespace {

using Use = Operand::Use;

constexpr Operand kToHost = {"to", Side::host, Use::writes};
constexpr Operand kToDevice = {"to", Side::device, Use::writes};
constexpr Operand kFromHost = {"from", Side::host, Use::reads};
constexpr Operand kFromDevice = {"from", Side::device, Use::reads};

// As in reproducer.c.in. But for the patterns, no byte is 0, and no word repeats.
void write_bytes(const ModelBytes& model, const Arguments& a) {
  for (std::size_t i = 0; i < a.size; i += 8) {
    std::uint64_t word = (i + 1 + (static_cast<std::uint64_t>(a.value) << 32)) * 0x9E3779B97F4A7C15;
    word = a.value < 0 ? kPatterns.at(-1 - a.value) : (word ^ word >> 32) | 0x0101010101010101;
    i + 8 <= a.size ? std::memcpy(model[0] + i, &word, 8) : std::memcpy(model[0] + i, &word, a.size - i);
  }
}

constexpr Effect kCopies = {
    [](const ModelBytes& model, const Arguments& a) { std::copy_n(model[1], a.size, model[0]); },
    "memcpy({to}, {from}, {size});"};
constexpr Effect kZeroes = {
    [](const ModelBytes& model, const Arguments& a) { std::fill_n(model[0], a.size, 0); },
    "memset({to}, 0, {size});"};
constexpr Effect kFills = {
    [](const ModelBytes& model, const Arguments& a) { std::fill_n(model[0], a.size, a.value); },
    "memset({to}, {value}, {size});"};

Byte* first(const Arguments& a) { return a.operands[0].address(); }
Byte* second(const Arguments& a) { return a.operands[1].address(); }
void*& variable(const Arguments& a) { return *a.operands[0].base; }

void* allocated(void* memory) {
  if (memory == nullptr) throw CallFailed("an allocation gave NULL and reported no failure");
  return memory;
}

// With an odd value, half of the offset is in the pointer, as in a view.
void zero_through_view(Backend& backend, const Arguments& a) {
  const std::size_t view = a.value % 2 == 0 ? 0 : a.operands[0].offset / 2;
  backend.zero(static_cast<Byte*>(variable(a)) + view, a.operands[0].offset - view, a.size, *a.stream);
}

void create_stream(Backend& backend, const Arguments& a) {
  if (!backend.is_acc()) return void(*a.stream = backend.create_stream());
  std::array<int, kPriorities> priorities = {-1};
  if (a.value != kDefaultPriority)
    backend.api().c_dbcsr_acc_stream_priority_range.must(&priorities[kLeastPriority],
                                                         &priorities[kGreatestPriority]);
  // Long, and the same for all, as in reproducer.c.in. The other checks' names are short.
  backend.api().c_dbcsr_acc_stream_create.must(a.stream, std::string(300, 's').c_str(),
                                               priorities.at(a.value));
}

void query(Backend& backend, const Arguments& a) {
  const int done = backend.query(*a.event);
  if (a.value != 0 && done != 1)
    throw CallFailed(
        fmt::format("{} gave {} after the work was waited for", backend.name_of(Op::query), done));
}

void* aligned(void* memory) {
  if (reinterpret_cast<std::uintptr_t>(allocated(memory)) % 16 != 0)
    throw CallFailed("an allocation is not aligned to 16 bytes");
  return memory;
}

void switch_device(Backend& backend, const Arguments& /*arguments*/) {
  backend.activate((backend.job().device + 1) % backend.device_count().value_or(1));
  backend.activate();
}

// A library's two interfaces may share the last error.
void read_last_error(Backend& backend, const Arguments& /*arguments*/) {
  if (!backend.is_acc() || backend.api().offloadGetLastError.exported())
    backend.api().offloadGetLastError.must();
}

void ask_for_memory_info(Backend& backend, const Arguments& /*arguments*/) {
  const std::optional<MemoryInfo> info = backend.memory_info();
  if (info && (info->total == 0 || info->free > info->total))
    throw CallFailed(
        fmt::format("{} gave {} free of {}", backend.name_of(Op::memory_info), info->free, info->total));
}

void grow_heap(Backend& backend, const Arguments& a) {
  if (backend.api().offloadEnsureMallocHeapSize.exported())
    backend.api().offloadEnsureMallocHeapSize(a.value % 32 * kMiB);
}

void allocate_nothing(Backend& backend, const Arguments& /*arguments*/) {
  backend.release(backend.allocate(0));
  backend.release_pinned(backend.allocate_pinned(0));
}

void allocate_too_much(Backend& backend, const Arguments& a) {
  try {
    a.value % 2 == 0 ? backend.allocate(kImpossibleSize) : backend.allocate_pinned(kImpossibleSize);
  } catch (const CallFailed&) {
    return;
  }
  throw CallFailed("an allocation that cannot be met reported no failure");
}

// So many, a quarter of a millisecond apart, as from a profiler. System calls are not restarted.
void start_signals(Backend& /*backend*/, const Arguments& a) {
  static std::atomic<int> left;
  static timer_t timer = [] {
    struct sigaction action = {};
    action.sa_handler = [](int) {
      const itimerspec never = {};
      if (--left <= 0) timer_settime(timer, 0, &never, nullptr);
    };
    sigevent event = {};
    // For the main thread, which makes the serial calls. Linux would prefer one that is running.
    event.sigev_notify = SIGEV_THREAD_ID, event.sigev_signo = SIGURG, event._sigev_un._tid = getpid();
    timer_t made = {};
    if (sigaction(SIGURG, &action, nullptr) != 0 || timer_create(CLOCK_MONOTONIC, &event, &made) != 0)
      blocked("cannot set a timer");
    return made;
  }();
  left = a.value;
  const itimerspec often = {{0, 250000}, {0, 250000}};
  timer_settime(timer, 0, &often, nullptr);
}

// The whole life of a library's other runtime, as CP2K has it beside this one.
void visit_other_runtime(Backend& backend, const Arguments& a) {
  const Interface other = backend.is_acc() ? Interface::offload : Interface::acc;
  if (!backend.api().offers(other)) return;
  Backend& visited = backend.through(other);
  visited.start();
  if (a.value != 0) {
    void* const stream = visited.create_stream();
    visited.sync_stream(stream);
    visited.destroy_stream(stream);
  }
  visited.stop();
}

// Half of the restarts also stop and start LIBSMM, as DBCSR's benchmark does.
void start_again(Backend& backend, const Arguments& a) {
  backend.start();
  if (a.value != 0) in_team(only_on(0, [&] { backend.api().libsmm_acc_init.must(); }));
}

void stop_for_restart(Backend& backend, const Arguments& a) {
  if (a.value != 0) in_team(only_on(0, [&] { backend.api().libsmm_acc_finalize.must(); }));
  backend.stop();
}

#define CALL(statement) []([[maybe_unused]] Backend& b, [[maybe_unused]] const Arguments& a) { statement; }

constexpr Spelling kKeep = {"keep", "{function}({number}, {from}, {size});"};
// It starts on a page, so that the offsets alone decide how a range is aligned.
constexpr Spelling kMalloc = {"posix_memalign", "OK({function}(&{memory_base}, 4096, {size}));"};
constexpr Spelling kSmallTeam = {"small_team", "{function}();"};
constexpr Spelling kSignal = {"start_signals", "{function}({value});"};
constexpr Spelling kVisit = {"visit_other_runtime", "{function}({value});"};
constexpr Spelling kFree = {"free", "{function}({memory_base});"};

// clang-format off
const std::vector<Operation> kOperations = {
    {.op = Op::host_write, .name = "host-write", .rule = "PINNED-IS-HOST-MEMORY", .operands = {kToHost},
     .effect = {write_bytes, "write_bytes({to}, {value}, {size});"}, .offload = {""}, .acc = {""}, .weight = 3},
    {.op = Op::host_check, .name = "host-read", .operands = {kFromHost},
     .effect = {nullptr, "compare({number}, {from}, {size});"}, .offload = kKeep, .acc = kKeep, .weight = 2},
    {.op = Op::upload, .name = "upload", .rule = "UPLOAD-EXACT-BYTES", .operands = {kToDevice, kFromHost},
     .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.upload(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncHtoD", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_h2d", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 7},
    {.op = Op::download, .name = "download", .rule = "DOWNLOAD-EXACT-BYTES", .operands = {kToHost, kFromDevice},
     .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.download(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncDtoH", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_d2h", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 6},
    {.op = Op::copy, .name = "copy", .rule = "DEVICE-COPY-EXACT-BYTES", .operands = {kToDevice, kFromDevice},
     .needs = Needs::disjoint_operands, .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.copy(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncDtoD", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_d2d", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 6},
    {.op = Op::zero, .name = "zero", .rule = "MEMSET-ANY-ALIGNMENT", .operands = {kToDevice},
     .orders = Orders::behind_stream, .effect = kZeroes,
     .call = zero_through_view,
     .offload = {"offloadMemsetAsync", "{function}({to}, 0, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memset_zero", 
             "OK({function}(AT({to_base}, VIEW({value}, {to_offset})), {to_offset} - VIEW({value}, {to_offset}), {size}, {stream}));"}, .weight = 4},
    {.op = Op::fill, .name = "fill", .rule = "MEMSET-FILLS-BYTES", .operands = {kToDevice},
     .orders = Orders::behind_stream, .effect = kFills,
     .call = CALL(b.api().offloadMemsetAsync(first(a), a.value, a.size, *a.stream)),
     .offload = {"offloadMemsetAsync", "{function}({to}, {value}, {size}, {stream});"}, .weight = 3},
    {.op = Op::sync_upload, .name = "sync-upload", .rule = "SYNC-WRITES-VISIBLE", .operands = {kToDevice, kFromHost},
     .effect = kCopies, .call = CALL(b.api().offloadMemcpyHtoD(first(a), second(a), a.size)),
     .offload = {"offloadMemcpyHtoD", "{function}({to}, {from}, {size});"}, .weight = 2},
    {.op = Op::sync_download, .name = "sync-download", .rule = "SYNC-COPIES-EXACT-BYTES", .operands = {kToHost, kFromDevice},
     .effect = kCopies, .call = CALL(b.api().offloadMemcpyDtoH(first(a), second(a), a.size)),
     .offload = {"offloadMemcpyDtoH", "{function}({to}, {from}, {size});"}, .weight = 2},
    {.op = Op::sync_memset, .name = "sync-fill", .rule = "SYNC-WRITES-VISIBLE", .operands = {kToDevice}, .effect = kFills,
     .call = CALL(b.api().offloadMemset(first(a), a.value, a.size)),
     .offload = {"offloadMemset", "{function}({to}, {value}, {size});"}, .weight = 2},

    {.op = Op::record, .name = "record", .rule = "EVENT-RECORD-REPLACES", .orders = Orders::event_behind_stream,
     .call = CALL(b.record(*a.event, *a.stream)),
     .offload = {"offloadEventRecord", "{function}({event}, {stream});"},
     .acc = {"c_dbcsr_acc_event_record", "OK({function}({event}, {stream}));"}, .weight = 5},
    {.op = Op::wait, .name = "wait", .rule = "ORDER-BY-EVENT-WAIT", .needs = Needs::recorded_event,
     .orders = Orders::stream_behind_event, .call = CALL(b.wait(*a.stream, *a.event)),
     .offload = {"offloadStreamWaitEvent", "{function}({stream}, {event});"},
     .acc = {"c_dbcsr_acc_stream_wait_event", "OK({function}({stream}, {event}));"}, .weight = 4},
    {.op = Op::stream_sync, .name = "stream-sync", .rule = "ORDER-BY-STREAM-SYNC", .orders = Orders::host_behind_stream,
     .call = CALL(b.sync_stream(*a.stream)),
     .offload = {"offloadStreamSynchronize", "{function}({stream});"},
     .acc = {"c_dbcsr_acc_stream_sync", "OK({function}({stream}));"}, .weight = 1},
    {.op = Op::event_sync, .name = "event-sync", .rule = "ORDER-BY-EVENT-SYNC", .needs = Needs::recorded_event,
     .orders = Orders::host_behind_event, .call = CALL(b.sync_event(*a.event)),
     .offload = {"offloadEventSynchronize", "{function}({event});"},
     .acc = {"c_dbcsr_acc_event_synchronize", "OK({function}({event}));"}, .weight = 1},
    {.op = Op::device_sync, .name = "device-sync", .rule = "ORDER-BY-DEVICE-SYNC", .needs = Needs::no_team,
     .orders = Orders::host_behind_device, .call = CALL(b.sync_device()),
     .offload = {"offloadDeviceSynchronize", "{function}();"},
     .acc = {"c_dbcsr_acc_device_synchronize", "OK({function}());"}, .weight = 1},
    {.op = Op::poll, .name = "poll", .rule = "ORDER-BY-EVENT-QUERY", .needs = Needs::recorded_event,
     .orders = Orders::host_behind_event, .call = CALL(b.poll(*a.event)),
     .offload = {"offloadEventQuery", "while (!{function}({event})) {{}}"},
     .acc = {"c_dbcsr_acc_event_query", "for (int done = 0; done <= 0;) OK({function}({event}, &done));"},
     .weight = 1, .only_recommended_for_offload = true},
    {.op = Op::query, .name = "query", .rule = "EVENT-DONE-IS-EXACTLY-ONE", .needs = Needs::recorded_event, .call = query,
     .offload = {"offloadEventQuery", "OK(!{function}({event}) && {value});"},
     .acc = {"c_dbcsr_acc_event_query", "{{ int done; OK({function}({event}, &done)); OK(done != 1 && {value}); }}"},
     .weight = 2},
    {.op = Op::last_error, .name = "last-error", .rule = "LAST-ERROR-STAYS-CLEAR",
     .call = read_last_error, .offload = {"offloadGetLastError", "OK({function}());"},
     .acc = {"offloadGetLastError", "OK({function} && {function}());"}, .weight = 1},
    {.op = Op::memory_info, .name = "memory-info", .rule = "MEM-INFO-CONSISTENT", .call = ask_for_memory_info,
     .offload = {"libxstream_mem_info", "memory_info();"}, .acc = {"c_dbcsr_acc_dev_mem_info", "memory_info();"}, .weight = 1},
    {.op = Op::grow_heap, .name = "grow-heap", .rule = "LAST-ERROR-STAYS-CLEAR", .needs = Needs::no_team, .call = grow_heap,
     .offload = {"offloadEnsureMallocHeapSize", "{function}((size_t){value} % 32 << 20);"}, .weight = 1},
    {.op = Op::allocate_nothing, .name = "allocate-nothing", .rule = "ALLOCATE-ZERO-BYTES", .call = allocate_nothing,
     .offload = {"offloadMalloc", "{{ void* none; {function}(&none, 0); offloadFree(none); offloadMallocHost(&none, 0); offloadFreeHost(none); }}"},
     .acc = {"c_dbcsr_acc_dev_mem_allocate", "allocate_nothing();"}, .weight = 1, .only_recommended = true},
    {.op = Op::allocate_too_much, .name = "allocate-too-much", .rule = "OUT-OF-MEMORY-RETURNS", .call = allocate_too_much,
     .acc = {"c_dbcsr_acc_dev_mem_allocate", "allocate_too_much({value} % 2);"}, .weight = 3, .fails = true},
    // No call. Threads that take turns pass one on here, and a check may put something of its own in.
    {.op = Op::mark, .name = "mark", .call = CALL(), .offload = {"", ";"}, .acc = {"", ";"}},
    {.op = Op::clear_errors, .name = "clear-errors", .rule = "CLEAR-ERRORS-IS-HARMLESS",
     .call = CALL(b.api().c_dbcsr_acc_clear_errors()),
     .acc = {"c_dbcsr_acc_clear_errors", "{function}();"}, .weight = 1},

    {.op = Op::allocate, .name = "allocate", .rule = "ALLOCATIONS-DISJOINT", .operands = {{"memory", Side::device, Use::allocates}},
     .call = CALL(variable(a) = aligned(b.allocate(a.size))),
     .offload = {"offloadMalloc", "{function}(&{memory_base}, {size}); ALIGNED({memory_base});"},
     .acc = {"c_dbcsr_acc_dev_mem_allocate", "OK({function}(&{memory_base}, {size})); ALIGNED({memory_base});"}},
    {.op = Op::release, .name = "free", .rule = "FREE-WAITS-FOR-WORK", .operands = {{"memory", Side::device, Use::frees}},
     .needs = Needs::idle_memory_on_acc, .call = CALL(b.release(variable(a))),
     .offload = {"offloadFree", "{function}({memory_base});"},
     .acc = {"c_dbcsr_acc_dev_mem_deallocate", "OK({function}({memory_base}));"}, .weight = 1},
    {.op = Op::allocate_pinned, .name = "allocate-pinned", .rule = "ALLOCATIONS-DISJOINT",
     .operands = {{"memory", Side::host, Use::allocates}},
     .call = CALL(variable(a) = aligned(b.allocate_pinned(a.size))),
     .offload = {"offloadMallocHost", "{function}(&{memory_base}, {size}); ALIGNED({memory_base});"},
     .acc = {"c_dbcsr_acc_host_mem_allocate", "OK({function}(&{memory_base}, {size}, setup_stream)); ALIGNED({memory_base});"}},
    {.op = Op::release_pinned, .name = "free-pinned", .rule = "ALLOCATIONS-DISJOINT",
     .operands = {{"memory", Side::host, Use::frees}}, .call = CALL(b.release_pinned(variable(a))),
     .offload = {"offloadFreeHost", "{function}({memory_base});"},
     .acc = {"c_dbcsr_acc_host_mem_deallocate", "OK({function}({memory_base}, setup_stream));"}, .weight = 1},
    {.op = Op::allocate_pageable, .name = "allocate-pageable", .operands = {{"memory", Side::host, Use::allocates}},
     .call = CALL(variable(a) = allocated(std::aligned_alloc(kSmall, (a.size / kSmall + 1) * kSmall))), .offload = kMalloc, .acc = kMalloc},
    {.op = Op::release_pageable, .name = "free-pageable", .rule = "PAGEABLE-COPIES", .operands = {{"memory", Side::host, Use::frees}},
     .call = CALL(std::free(variable(a))), .offload = kFree, .acc = kFree, .weight = 1},
    {.op = Op::create_stream, .name = "create-stream", .rule = "STREAM-HANDLES-DISTINCT", .call = create_stream,
     .offload = {"offloadStreamCreate", "{function}(&{stream});"},
     .acc = {"c_dbcsr_acc_stream_create", "OK({function}(&{stream}, long_name(), priority({value})));"}},
    {.op = Op::destroy_stream, .name = "destroy-stream", .rule = "STREAMS-RECYCLED", .needs = Needs::idle_stream,
     .call = CALL(b.destroy_stream(*a.stream)),
     .offload = {"offloadStreamDestroy", "{function}({stream});"},
     .acc = {"c_dbcsr_acc_stream_destroy", "OK({function}({stream}));"}, .weight = 1},
    {.op = Op::create_event, .name = "create-event", .rule = "EVENT-HANDLES-DISTINCT",
     .call = CALL(*a.event = b.create_event()),
     .offload = {"offloadEventCreate", "{function}(&{event});"},
     .acc = {"c_dbcsr_acc_event_create", "OK({function}(&{event}));"}},
    {.op = Op::destroy_event, .name = "destroy-event", .rule = "EVENTS-RECYCLED", .needs = Needs::finished_event,
     .call = CALL(b.destroy_event(*a.event)),
     .offload = {"offloadEventDestroy", "{function}({event});"},
     .acc = {"c_dbcsr_acc_event_destroy", "OK({function}({event}));"}, .weight = 1},

    {.op = Op::activate, .name = "activate", .rule = "ACTIVATE-AGAIN-KEEPS-STATE", .call = CALL(b.activate()),
     .offload = {"libxstream_device_set_active", "activate(DEVICE);"},
     .acc = {"c_dbcsr_acc_set_active_device", "activate(DEVICE);"}, .weight = 1},
    {.op = Op::init_again, .name = "init-again", .rule = "OFFLOAD-INIT-REPEATS", .needs = Needs::no_team,
     .call = CALL(b.start()), .offload = {"libxstream_init", "start();"}, .weight = 1},
    {.op = Op::switch_device, .name = "switch-device", .rule = "HANDLES-SURVIVE-DEVICE-SWITCH", .needs = Needs::no_team,
     .call = switch_device, .offload = {"libxstream_device_set_active", "switch_device();"},
     .acc = {"c_dbcsr_acc_set_active_device", "switch_device();"}, .weight = 1, .only_recommended = true},
    // OpenMP ends the threads that a smaller team leaves over, so the next team has new ones.
    {.op = Op::end_threads, .name = "end-threads", .rule = "ACTIVATE-AGAIN-KEEPS-STATE", .needs = Needs::no_team,
     .call = CALL(in_team({[](int) {}}, 2)), .offload = kSmallTeam, .acc = kSmallTeam, .weight = 1},
    {.op = Op::interrupt, .name = "interrupt", .call = start_signals, .offload = kSignal, .acc = kSignal},
    {.op = Op::other_runtime, .name = "other-runtime", .rule = "OFFLOAD-SURVIVES-FINALIZE", .needs = Needs::no_team,
     .call = visit_other_runtime, .offload = kVisit, .acc = kVisit},
    {.op = Op::init, .name = "init", .rule = "INIT-AFTER-FINALIZE", .needs = Needs::no_team, .call = start_again,
     .offload = {"libxstream_init", "start();"}, .acc = {"c_dbcsr_acc_init", "start(); LIBSMM({value}, init);"}},
    {.op = Op::finalize, .name = "finalize", .rule = "INIT-AFTER-FINALIZE", .needs = Needs::no_objects, .call = stop_for_restart,
     .acc = {"c_dbcsr_acc_finalize", "LIBSMM({value}, finalize); stop();"}, .weight = 1},
};
// clang-format on

#undef CALL

}  // namespace

bool Operation::offered_by(Interface interface) const {
  return spelling(interface).function != nullptr && !(with_kernels && interface == runtime_of(interface));
}

bool Operation::drawn_for(Interface interface, bool recommended) const {
  const bool required =
      !only_recommended && !(only_recommended_for_offload && runtime_of(interface) == Interface::offload);
  return weight > 0 && !fails && offered_by(interface) && (required || recommended);
}

bool Operation::takes_stream() const {
  return orders == Orders::behind_stream || op == Op::record || op == Op::wait || op == Op::stream_sync ||
         op == Op::create_stream || op == Op::destroy_stream;
}

bool Operation::takes_event() const {
  return needs == Needs::recorded_event || op == Op::record || op == Op::create_event ||
         op == Op::destroy_event;
}

std::span<const Operation> all_operations() {
  static const std::vector<Operation> all = [] {
    std::vector<Operation> rows = kOperations;
    for (const Operation& row : kernel_operations()) rows.push_back(row);
    std::ranges::sort(rows, {}, &Operation::op);
    return rows;
  }();
  return all;
}

}  // namespace accord::check
