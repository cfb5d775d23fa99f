#include "harness/api.hpp"
#include "harness/check.hpp"
#include "harness/objects.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

// The backend's objects, and what their memory would hold if every call took effect at once.
class Machine {
 public:
  Machine() {
    for (int i = 0; i < kProgramBuffers; ++i) {
      device_.emplace_back(kProgramBufferSize);
      host_.emplace_back(kProgramBufferSize,
                         i == kProgramBuffers - 1 ? HostKind::pageable : HostKind::pinned);
      device_model_[i] = host_model_[i] = Bytes(kProgramBufferSize);
    }
    for (const Stream& stream : streams_) stream.zero(filler_.emplace_back(2 * filler_size_));
  }

  std::optional<std::string> perform(const Step& call) {
    if (call.op == Op::host_check) {
      return mismatch(slice(host_[call.from].bytes(), call.from_offset, call.size),
                      HasBytes(slice(host_model_[call.from], call.from_offset, call.size)));
    }
    update_model(call);
    const auto make_call = [&] { move_data(call), control(call); };
    call.thread < 0 ? make_call()
                    : in_team(only_on(
                          call.thread, [&] { runtime().activate(), make_call(); }));
    return std::nullopt;
  }

 private:
  void update_model(const Step& call) {
    const bool to_host = call.op == Op::host_write || call.op == Op::download || call.op == Op::sync_download;
    const bool from_host = call.op == Op::upload || call.op == Op::sync_upload;
    Byte* to = (to_host ? host_model_ : device_model_)[call.to].data() + call.to_offset;
    const Byte* from = (from_host ? host_model_ : device_model_)[call.from].data() + call.from_offset;
    if (call.op == Op::host_write) {
      for (std::size_t i = 0; i < call.size; ++i) to[i] = program_byte(call.value, i);
      std::copy_n(to, call.size, host_[call.to].data() + call.to_offset);
    } else if (call.op == Op::zero || call.op == Op::fill || call.op == Op::sync_memset) {
      std::fill_n(to, call.size, call.op == Op::zero ? 0 : call.value);
    } else if (to_host || from_host || call.op == Op::copy) {
      std::copy_n(from, call.size, to);
    }
  }

  void move_data(const Step& call) {
    const Stream& stream = streams_[call.stream];
    const DeviceSpan device_to = device_[call.to].part(call.to_offset, call.size);
    const DeviceSpan device_from = device_[call.from].part(call.from_offset, call.size);
    const HostSpan host_to = host_[call.to].part(call.to_offset, call.size);
    const HostSpan host_from = host_[call.from].part(call.from_offset, call.size);
    if (call.op == Op::upload) stream.upload(device_to, host_from);
    if (call.op == Op::download) stream.download(host_to, device_from);
    if (call.op == Op::copy) stream.copy(device_to, device_from);
    if (call.op == Op::zero)
      runtime().zero(device_[call.to].data(), call.to_offset, call.size, stream.handle());
    if (call.op == Op::fill) api().offloadMemsetAsync(device_to.data, call.value, call.size, stream.handle());
    if (call.op == Op::sync_upload) api().offloadMemcpyHtoD(device_to.data, host_from.data, call.size);
    if (call.op == Op::sync_download) api().offloadMemcpyDtoH(host_to.data, device_from.data, call.size);
    if (call.op == Op::sync_memset) api().offloadMemset(device_to.data, call.value, call.size);
    for (int piece = 0; call.op == Op::hold && piece < kProgramFillerCopies; ++piece) {
      const DeviceMemory& filler = filler_[call.stream];
      stream.copy(filler.part(filler_size_, filler_size_), filler.part(0, filler_size_));
    }
  }

  void control(const Step& call) {
    Stream& stream = streams_[call.stream];
    Event& event = events_[call.event];
    if (call.op == Op::record) stream.record(event);
    if (call.op == Op::wait) stream.wait(event);
    if (call.op == Op::event_sync) event.sync();
    if (call.op == Op::poll) event.poll();
    if (call.op == Op::stream_sync) stream.sync();
    if (call.op == Op::device_sync) runtime().sync_device();
    if (call.op == Op::renew_memory) renew(device_[call.to], kProgramBufferSize);
    if (call.op == Op::renew_stream) renew(stream);
    if (call.op == Op::renew_event) renew(event);
  }

  template <class Object, class... Arguments>
  static void renew(Object& object, Arguments... arguments) {
    object.destroy();
    object = Object(arguments...);
  }

  // On the mock it is the schedule that holds work back.
  std::size_t filler_size_ = job().on_mock ? kSmall : kProgramFillerSize;
  std::vector<DeviceMemory> device_;
  std::vector<DeviceMemory> filler_;
  std::vector<HostMemory> host_;
  std::array<Bytes, kProgramBuffers> device_model_;
  std::array<Bytes, kProgramBuffers> host_model_;
  std::array<Event, kProgramEvents> events_;
  // Last, so that they are drained before the memory goes.
  std::array<Stream, kProgramStreams> streams_;
};

}  // namespace

std::optional<std::string> interpret(const std::vector<Step>& calls) {
  Machine machine;
  for (const Step& call : calls) {
    if (const std::optional<std::string> difference = machine.perform(call)) {
      return fmt::format("host buffer {} from offset {}: {}", call.from, call.from_offset, *difference);
    }
  }
  return std::nullopt;
}

}  // namespace accord::check
