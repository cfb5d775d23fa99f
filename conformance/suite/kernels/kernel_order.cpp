#include "kernels/kernel_order.hpp"

#include "harness/check.hpp"
#include "harness/ordering.hpp"
#include "harness/waits.hpp"

namespace accord::check {
namespace {

class KernelRig {
 public:
  explicit KernelRig(const KernelUnderTest& kernel)
      : kernel_(kernel),
        source_(kernel.input.backend(), kernel.input.contents()),
        target_(kernel.input.backend(), kernel.expected.size()) {}

  void reset() const {
    kernel_.input.restore();
    kernel_.output.restore();
  }

  // Until the held stream gets to the upload, the input is all zeros.
  void upload_late(Trial& trial, const Stream& stream) const {
    kernel_.output.restore();
    kernel_.input.assign(Bytes(source_.size()));
    trial.hold(stream);
    stream.upload(kernel_.input.span(), source_);
  }

  Bytes output_seen_by(const Stream& reader) const {
    reader.download(target_, kernel_.output.span());
    reader.sync();
    reader.backend().sync_device();
    return target_.bytes();
  }

 private:
  const KernelUnderTest& kernel_;
  HostMemory source_;
  HostMemory target_;
};

}  // namespace

void expect_kernel_between_copies(const KernelUnderTest& kernel) {
  Backend& backend = kernel.input.backend();
  const KernelRig rig(kernel);
  const Stream stream(backend);
  const Stream other(backend);
  expect_ordered(backend, "an upload, " + kernel.name + " and a download", [&](Trial& trial) {
    rig.upload_late(trial, stream);
    kernel.queue(trial.behind(stream, other));
    trial.expect(rig.output_seen_by(stream), kernel.expected);
  });
}

void expect_waits_cover_kernel(const KernelUnderTest& kernel) {
  Backend& backend = kernel.input.backend();
  const KernelRig rig(kernel);
  const Stream stream(backend);
  const Stream other(backend);
  const Event event(backend);
  Ordering ordering(backend);
  ordering.expect_ordered(kernel.name + " straight behind a stream wait", [&](Trial& trial) {
    rig.upload_late(trial, other);
    other.record(event);
    trial.order([&] { stream.wait(event); });
    kernel.queue(stream);
    trial.expect(rig.output_seen_by(stream), kernel.expected);
  });

  for (const Wait& wait : every_wait(backend)) {
    const std::string what = kernel.name + ", then " + wait.name;
    ordering.expect_ordered(what, [&](Trial& trial) {
      rig.reset();
      trial.hold(stream);
      kernel.queue(stream);
      wait.record(stream, event);
      trial.order([&] { wait.call(stream, event, other); });
      trial.expect(rig.output_seen_by(other), kernel.expected);
    });
    // Filler tells a backend that the stream is busy. Here the kernel alone has to, since the same wait has
    // just found nothing to do.
    ordering.try_without_filler(what + ", with no other work", [&](Trial& trial) {
      rig.reset();
      wait.record(stream, event);
      wait.call(stream, event, other);
      trial.hold(stream);
      kernel.queue(stream);
      wait.record(stream, event);
      trial.order([&] { wait.call(stream, event, other); });
      trial.expect(rig.output_seen_by(other), kernel.expected);
    });
  }
}

}  // namespace accord::check
