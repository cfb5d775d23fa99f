// Lets the lanes of a warp move together. Lanes that have parted meet again because the hindmost go first,
// and the order of clang's blocks, which is that of the source, tells which those are.
#include <algorithm>
#include <span>

#include "exact/compiler/primitives.hpp"
#include "exact/compiler/provenance.hpp"
#include "exact/compiler/stages.hpp"

namespace accord::mock::exact {
namespace {

enum class Touch { none, read, write };

struct Stretch {
  LLVMBasicBlockRef block = nullptr;
  std::size_t loop_end = 0;    // one past the last block that branches back to this one, if any does
  bool writes = false;         // or is a warp's operation
  bool in_quiet_loop = false;  // in which nothing does, so that lanes may run through it one by one
};

Touch touch_of(const Provenance& provenance, Value instruction) {
  const auto shared = [&](int operand) {
    return std::ranges::any_of(provenance.roots(LLVMGetOperand(instruction, operand)), [](Value root) {
      return opcode_of(root) != LLVMAlloca &&
             (LLVMIsAGlobalVariable(root) == nullptr || space_of(root) == Space::local);
    });
  };
  const LLVMOpcode how = opcode_of(instruction);
  const std::string callee = callee_of(instruction);
  if (how == LLVMLoad) return shared(0) ? Touch::read : Touch::none;
  if (how == LLVMStore) return shared(1) ? Touch::write : Touch::none;
  if (how != LLVMAtomicRMW && how != LLVMAtomicCmpXchg && !callee.starts_with("llvm.mem")) return Touch::none;
  if (shared(0)) return Touch::write;
  return !callee.empty() && !callee.starts_with("llvm.memset") && shared(1) ? Touch::read : Touch::none;
}

Values instructions_in(LLVMBasicBlockRef block) {
  Values all;
  for (Value i = LLVMGetFirstInstruction(block); i != nullptr; i = LLVMGetNextInstruction(i))
    all.push_back(i);
  return all;
}

std::vector<Stretch> stretches_of(const Provenance& provenance, Value function) {
  std::vector<Stretch> all;
  std::map<LLVMBasicBlockRef, std::size_t> numbers;
  for (auto* block = LLVMGetFirstBasicBlock(function); block != nullptr;
       block = LLVMGetNextBasicBlock(block)) {
    numbers[block] = all.size();
    all.push_back(
        {.block = block, .writes = std::ranges::any_of(instructions_in(block), [&](Value instruction) {
                           return touch_of(provenance, instruction) == Touch::write ||
                                  callee_of(instruction) == kWarpCall;
                         })});
    Value last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); ++i) {
      if (const auto head = numbers.find(LLVMGetSuccessor(last, i)); head != numbers.end())
        all[head->second].loop_end = all.size();
    }
  }
  for (std::size_t head = 0; head < all.size(); ++head) {
    const std::span loop(&all[head], std::max(all[head].loop_end, head) - head);
    if (std::ranges::any_of(loop, &Stretch::writes)) continue;
    for (Stretch& stretch : loop) stretch.in_quiet_loop = true;
  }
  return all;
}

class StepPlacer {
 public:
  StepPlacer(LLVMModuleRef module, bool in_step) : ir_(module), provenance_(module, {}), in_step_(in_step) {}

  void run(Value function) {
    const std::vector<Stretch> all = stretches_of(provenance_, function);
    for (std::size_t i = 0; i < all.size(); ++i) {
      place_within(all[i]);
      if (!in_step_ || all[i].in_quiet_loop) continue;
      if (i + 1 < all.size() && all[i + 1].in_quiet_loop)
        step_before(LLVMGetBasicBlockTerminator(all[i].block), ++position_);
      // Lanes that go round a loop wait for those still in it, wherever they leave the round.
      for (std::size_t head = i + 1; head-- > 0;) {
        if (all[head].loop_end != i + 1) continue;
        ++position_;
        for (std::size_t j = head; j <= i; ++j) {
          Value last = LLVMGetBasicBlockTerminator(all[j].block);
          const bool back = LLVMGetNumSuccessors(last) > 0 && LLVMGetSuccessor(last, 0) == all[head].block;
          if (back && (j == i || LLVMGetNumSuccessors(last) == 1)) step_before(last, position_);
        }
      }
    }
  }

 private:
  void step_before(Value instruction, unsigned position) {
    ir_.before(instruction);
    ir_.call(
        kWarpCall, ir_.none,
        {ir_.int32(static_cast<unsigned>(WarpOperation::step) | position << kPositionShift), ir_.int64(0)});
  }

  void place_within(const Stretch& stretch) {
    Touch latest = Touch::none;
    for (Value instruction : instructions_in(stretch.block)) {
      if (callee_of(instruction) == kWarpCall) {
        const unsigned operation = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0));
        LLVMSetOperand(instruction, 0, ir_.int32(operation | ++position_ << kPositionShift));
      }
      const Touch touch =
          in_step_ && !stretch.in_quiet_loop ? touch_of(provenance_, instruction) : Touch::none;
      if (touch == Touch::none) continue;
      if (touch == Touch::write || latest != Touch::read) step_before(instruction, ++position_);
      latest = touch;
    }
  }

  Builder ir_;
  Provenance provenance_;
  bool in_step_;
  unsigned position_ = 0;
};

}  // namespace

void place_steps(LLVMModuleRef module, const Values& functions, bool in_step) {
  StepPlacer placer(module, in_step);
  for (Value function : functions) placer.run(function);
}

}  // namespace accord::mock::exact
