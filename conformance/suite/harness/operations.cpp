#include "harness/operations.hpp"

#include <algorithm>

namespace accord::check {
namespace {

using Use = Operand::Use;

constexpr Operand kToHost = {"to", Side::host, Use::writes};
constexpr Operand kToDevice = {"to", Side::device, Use::writes};
constexpr Operand kFromHost = {"from", Side::host, Use::reads};
constexpr Operand kFromDevice = {"from", Side::device, Use::reads};

// As write_bytes in reproducer.c.in. Never 0. The period is prime, so that bytes that moved by a power of two
// do not match.
Byte byte_written(int value, std::size_t index) { return (value + index * 7 + index / 251) | 1; }

constexpr Effect kWritesBytes = {[](const ModelBytes& model, const Arguments& a) {
                                   for (std::size_t i = 0; i < a.size; ++i)
                                     model[0][i] = byte_written(a.value, i);
                                 },
                                 "write_bytes({to_model}, {value}, {size});"};
constexpr Effect kCopies = {
    [](const ModelBytes& model, const Arguments& a) { std::copy_n(model[1], a.size, model[0]); },
    "memcpy({to_model}, {from_model}, {size});"};
constexpr Effect kZeroes = {
    [](const ModelBytes& model, const Arguments& a) { std::fill_n(model[0], a.size, 0); },
    "memset({to_model}, 0, {size});"};
constexpr Effect kFills = {
    [](const ModelBytes& model, const Arguments& a) { std::fill_n(model[0], a.size, a.value); },
    "memset({to_model}, {value}, {size});"};

Byte* first(const Arguments& a) { return a.operands[0].address(); }
Byte* second(const Arguments& a) { return a.operands[1].address(); }
void*& variable(const Arguments& a) { return *a.operands[0].base; }

void compare_with_model(Backend& /*backend*/, const Arguments& a, const ModelBytes& model) {
  if (const auto explanation = difference({first(a), first(a) + a.size}, {model[0], model[0] + a.size}))
    throw Mismatch(*explanation);
}

void* allocated(void* memory) {
  if (memory == nullptr) throw CallFailed("an allocation gave NULL and reported no failure");
  return memory;
}

// The body of an Operation::call, which sees the backend `b`, the arguments `a` and the `model`.
#define CALL(statement)                                                \
  []([[maybe_unused]] Backend& b, [[maybe_unused]] const Arguments& a, \
     [[maybe_unused]] const ModelBytes& model) { statement; }

// clang-format off
const std::vector<Operation> kOperations = {
    {.op = Op::host_write, .operands = {kToHost}, .effect = kWritesBytes,
     .call = CALL(std::copy_n(model[0], a.size, first(a))),
     .offload = {"memcpy", "{function}({to}, {to_model}, {size});"},
     .acc = {"memcpy", "{function}({to}, {to_model}, {size});"}, .weight = 3},
    {.op = Op::host_check, .operands = {kFromHost},
     .call = compare_with_model,
     .offload = {"compare", "{function}({from}, {from_model}, {size}, __LINE__);"},
     .acc = {"compare", "{function}({from}, {from_model}, {size}, __LINE__);"}, .weight = 3},

    {.op = Op::upload, .operands = {kToDevice, kFromHost}, .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.upload(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncHtoD", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_h2d", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 7},
    {.op = Op::download, .operands = {kToHost, kFromDevice}, .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.download(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncDtoH", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_d2h", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 6},
    {.op = Op::copy, .operands = {kToDevice, kFromDevice}, .needs = Needs::disjoint_operands,
     .orders = Orders::behind_stream, .effect = kCopies,
     .call = CALL(b.copy(first(a), second(a), a.size, *a.stream)),
     .offload = {"offloadMemcpyAsyncDtoD", "{function}({to}, {from}, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memcpy_d2d", "OK({function}({from}, {to}, {size}, {stream}));"}, .weight = 7},
    {.op = Op::zero, .operands = {kToDevice}, .orders = Orders::behind_stream, .effect = kZeroes,
     .call = CALL(b.zero(variable(a), a.operands[0].offset, a.size, *a.stream)),
     .offload = {"offloadMemsetAsync", "{function}({to}, 0, {size}, {stream});"},
     .acc = {"c_dbcsr_acc_memset_zero", "OK({function}({to_base}, {to_offset}, {size}, {stream}));"}, .weight = 3},
    {.op = Op::fill, .operands = {kToDevice}, .orders = Orders::behind_stream, .effect = kFills,
     .call = CALL(b.api().offloadMemsetAsync(first(a), a.value, a.size, *a.stream)),
     .offload = {"offloadMemsetAsync", "{function}({to}, {value}, {size}, {stream});"},
     .acc = {}, .weight = 3},

    {.op = Op::sync_upload, .operands = {kToDevice, kFromHost}, .effect = kCopies,
     .call = CALL(b.api().offloadMemcpyHtoD(first(a), second(a), a.size)),
     .offload = {"offloadMemcpyHtoD", "{function}({to}, {from}, {size});"},
     .acc = {}, .weight = 1},
    {.op = Op::sync_download, .operands = {kToHost, kFromDevice}, .effect = kCopies,
     .call = CALL(b.api().offloadMemcpyDtoH(first(a), second(a), a.size)),
     .offload = {"offloadMemcpyDtoH", "{function}({to}, {from}, {size});"},
     .acc = {}, .weight = 1},
    {.op = Op::sync_memset, .operands = {kToDevice}, .effect = kFills,
     .call = CALL(b.api().offloadMemset(first(a), a.value, a.size)),
     .offload = {"offloadMemset", "{function}({to}, {value}, {size});"},
     .acc = {}, .weight = 1},

    {.op = Op::record, .orders = Orders::event_behind_stream,
     .call = CALL(b.record(*a.event, *a.stream)),
     .offload = {"offloadEventRecord", "{function}({event}, {stream});"},
     .acc = {"c_dbcsr_acc_event_record", "OK({function}({event}, {stream}));"}, .weight = 4},
    {.op = Op::wait, .needs = Needs::recorded_event, .orders = Orders::stream_behind_event,
     .call = CALL(b.wait(*a.stream, *a.event)),
     .offload = {"offloadStreamWaitEvent", "{function}({stream}, {event});"},
     .acc = {"c_dbcsr_acc_stream_wait_event", "OK({function}({stream}, {event}));"}, .weight = 4},
    {.op = Op::stream_sync, .orders = Orders::host_behind_stream,
     .call = CALL(b.sync_stream(*a.stream)),
     .offload = {"offloadStreamSynchronize", "{function}({stream});"},
     .acc = {"c_dbcsr_acc_stream_sync", "OK({function}({stream}));"}, .weight = 1},
    {.op = Op::event_sync, .needs = Needs::recorded_event, .orders = Orders::host_behind_event,
     .call = CALL(b.sync_event(*a.event)),
     .offload = {"offloadEventSynchronize", "{function}({event});"},
     .acc = {"c_dbcsr_acc_event_synchronize", "OK({function}({event}));"}, .weight = 1},
    {.op = Op::device_sync, .needs = Needs::no_team, .orders = Orders::host_behind_device,
     .call = CALL(b.sync_device()),
     .offload = {"offloadDeviceSynchronize", "{function}();"},
     .acc = {"c_dbcsr_acc_device_synchronize", "OK({function}());"}, .weight = 1},
    {.op = Op::poll, .needs = Needs::recorded_event, .orders = Orders::host_behind_event,
     .call = CALL(b.poll(*a.event)),
     .offload = {"offloadEventQuery", "while (!{function}({event})) {{}}"},
     .acc = {"c_dbcsr_acc_event_query", "for (int done = 0; done <= 0;) OK({function}({event}, &done));"},
     .weight = 1, .only_recommended_for_offload = true},

    {.op = Op::allocate, .operands = {{"memory", Side::device, Use::allocates}},
     .call = CALL(variable(a) = allocated(b.allocate(a.size))),
     .offload = {"offloadMalloc", "{function}(&{memory_base}, {size});"},
     .acc = {"c_dbcsr_acc_dev_mem_allocate", "OK({function}(&{memory_base}, {size}));"}},
    {.op = Op::release, .operands = {{"memory", Side::device, Use::frees}}, .needs = Needs::idle_memory_on_acc,
     .call = CALL(b.release(variable(a))),
     .offload = {"offloadFree", "{function}({memory_base});"},
     .acc = {"c_dbcsr_acc_dev_mem_deallocate", "OK({function}({memory_base}));"},
     .weight = 1, .undone_by = Op::allocate},
    {.op = Op::allocate_pinned, .operands = {{"memory", Side::host, Use::allocates}},
     .call = CALL(variable(a) = allocated(b.allocate_pinned(a.size))),
     .offload = {"offloadMallocHost", "{function}(&{memory_base}, {size});"},
     .acc = {"c_dbcsr_acc_host_mem_allocate", "OK({function}(&{memory_base}, {size}, {stream}));"}},
    {.op = Op::release_pinned, .operands = {{"memory", Side::host, Use::frees}},
     .call = CALL(b.release_pinned(variable(a))),
     .offload = {"offloadFreeHost", "{function}({memory_base});"},
     .acc = {"c_dbcsr_acc_host_mem_deallocate", "OK({function}({memory_base}, {stream}));"}},
    {.op = Op::create_stream,
     .call = CALL(*a.stream = b.create_stream()),
     .offload = {"offloadStreamCreate", "{function}(&{stream});"},
     .acc = {"c_dbcsr_acc_stream_create", "OK({function}(&{stream}, \"reproducer\", -1));"}},
    {.op = Op::destroy_stream, .needs = Needs::idle_stream,
     .call = CALL(b.destroy_stream(*a.stream)),
     .offload = {"offloadStreamDestroy", "{function}({stream});"},
     .acc = {"c_dbcsr_acc_stream_destroy", "OK({function}({stream}));"},
     .weight = 1, .undone_by = Op::create_stream},
    {.op = Op::create_event, .orders = Orders::event_behind_nothing,
     .call = CALL(*a.event = b.create_event()),
     .offload = {"offloadEventCreate", "{function}(&{event});"},
     .acc = {"c_dbcsr_acc_event_create", "OK({function}(&{event}));"}},
    {.op = Op::destroy_event, .needs = Needs::finished_event,
     .call = CALL(b.destroy_event(*a.event)),
     .offload = {"offloadEventDestroy", "{function}({event});"},
     .acc = {"c_dbcsr_acc_event_destroy", "OK({function}({event}));"},
     .weight = 1, .undone_by = Op::create_event},
    {.op = Op::activate,
     .call = CALL(b.activate(a.value)),
     .offload = {"libxstream_device_set_active", "OK({function}({value}));"},
     .acc = {"c_dbcsr_acc_set_active_device", "OK({function}({value}));"}},
    {.op = Op::init,
     .call = CALL(b.start()),
     .offload = {"libxstream_init", "OK({function}());"},
     .acc = {"c_dbcsr_acc_init", "OK({function}());"}},
    {.op = Op::finalize,
     .call = CALL(b.stop()),
     .offload = {},
     .acc = {"c_dbcsr_acc_finalize", "OK({function}());"}},
};
// clang-format on

#undef CALL

}  // namespace

bool Operation::offered_by(Interface interface) const {
  return spelling(interface).function != nullptr && !(with_kernels && interface == runtime_of(interface));
}

bool Operation::drawn_for(Interface interface) const {
  return weight > 0 && offered_by(interface) &&
         !(only_recommended_for_offload && runtime_of(interface) == Interface::offload);
}

std::span<const Operation> all_operations() {
  static const std::vector<Operation> all = [] {
    std::vector<Operation> rows = kOperations;
    for (const Operation& row : kernel_operations()) rows.push_back(row);
    return rows;
  }();
  return all;
}

const Operation& operation(Op op) { return *std::ranges::find(all_operations(), op, &Operation::op); }

}  // namespace accord::check
