#include <fmt/format.h>

#include "programs/program.hpp"

namespace accord::check {
namespace {

// The backend's objects, and what their memory would hold if every call took effect at once.
class Interpreter {
 public:
  explicit Interpreter(Backend& backend) : backend_(backend) {
    for (Buffers& side : sides_) side.model.fill(Bytes(kProgramBufferSize));
    buffers(Side::host).addresses[kPageableBuffer] = pageable_.data();
  }

  void perform(const Step& call) {
    const Operation& row = operation(call.op);
    Arguments arguments{.size = call.size,
                        .value = call.value,
                        .stream = &streams_[call.stream],
                        .event = &events_[call.event],
                        .content = call.content};
    ModelBytes model{};
    for (std::size_t i = 0; i < row.operands.size(); ++i) {
      const auto [buffer, offset] = call.operands[i];
      Buffers& side = buffers(row.operands[i].side);
      arguments.operands[i] = {&side.addresses[buffer], offset};
      if (call.is_modelled()) model[i] = side.model[buffer].data() + offset;
    }
    const auto apply_effect = [&] {
      if (row.effect.apply != nullptr && call.is_modelled()) row.effect.apply(model, arguments);
    };
    const auto make_call = [&] {
      if (!row.may_decline) apply_effect();
      try {
        row.call(backend_, arguments, model);
      } catch (const Declined&) {
        return;
      }
      if (row.may_decline) apply_effect();
    };
    if (call.thread < 0) return make_call();
    in_team(only_on(call.thread, [&] { backend_.activate(), make_call(); }));
  }

 private:
  struct Buffers {
    std::array<void*, kProgramDeviceBuffers> addresses{};
    std::array<Bytes, kProgramBuffers> model;
  };

  Buffers& buffers(Side side) { return sides_[static_cast<int>(side)]; }

  Backend& backend_;
  std::array<Buffers, 2> sides_;
  Bytes pageable_ = Bytes(kProgramBufferSize);
  std::array<void*, kProgramStreams> streams_{};
  std::array<void*, kProgramEvents> events_{};
};

}  // namespace

std::optional<std::string> interpret(Backend& backend, const std::vector<Step>& calls) {
  Interpreter interpreter(backend);
  for (const Step& call : calls) {
    try {
      interpreter.perform(call);
    } catch (const Mismatch& mismatch) {
      // Queued work may still use the pageable buffer.
      backend.sync_device();
      return fmt::format("host buffer {} from offset {}: {}", call.operands[0].buffer,
                         call.operands[0].offset, mismatch.what());
    }
  }
  return std::nullopt;
}

}  // namespace accord::check
