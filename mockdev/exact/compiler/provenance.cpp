#include "exact/compiler/provenance.hpp"

namespace accord::mock::exact {
namespace {

// The one pointer that an integer was computed from by adding or masking, or null.
Value pointer_behind(Value integer, int depth = 0) {
  const LLVMOpcode how = opcode_of(integer);
  if (how == LLVMPtrToInt) return LLVMGetOperand(integer, 0);
  if (depth > 6 || (how != LLVMAdd && how != LLVMSub && how != LLVMAnd && how != LLVMOr)) return nullptr;
  Value left = pointer_behind(LLVMGetOperand(integer, 0), depth + 1);
  Value right = pointer_behind(LLVMGetOperand(integer, 1), depth + 1);
  if (right == nullptr) return left;
  return left == nullptr && how != LLVMSub ? right : nullptr;
}

Value without_offsets(Value pointer) {
  for (;;) {
    const LLVMOpcode how = opcode_of(pointer);
    Value source = nullptr;
    if (how == LLVMGetElementPtr || how == LLVMBitCast || how == LLVMAddrSpaceCast || how == LLVMFreeze)
      source = LLVMGetOperand(pointer, 0);
    if (how == LLVMIntToPtr) source = pointer_behind(LLVMGetOperand(pointer, 0));
    if (source == nullptr) return pointer;
    pointer = source;
  }
}

}  // namespace

std::set<Value> Provenance::roots(Value pointer) const {
  std::set<Value> found, seen;
  for (Values open = {pointer}; !open.empty();) {
    Value value = without_offsets(open.back());
    open.pop_back();
    if (!seen.insert(value).second || LLVMIsUndef(value) != 0) continue;
    const LLVMOpcode how = opcode_of(value);
    if (how != LLVMPHI && how != LLVMSelect) {
      found.insert(value);
      continue;
    }
    for (int i = how == LLVMSelect ? 1 : 0; i < LLVMGetNumOperands(value); ++i)
      open.push_back(LLVMGetOperand(value, i));
  }
  return found;
}

int Provenance::region_of_root(Value root) const {
  const auto found = regions_.find(root);
  return found != regions_.end() ? found->second : kUnknownRegion;
}

Value Provenance::region(Value pointer) {
  Value source = without_offsets(pointer);
  if (const auto known = computed_.find(source); known != computed_.end()) return known->second;
  const std::set<Value> all = roots(source);
  if (all.size() == 1) {
    const int known = region_of_root(*all.begin());
    if (known != kUnknownRegion) return computed_[source] = ir_.int32(known);
    ++unknown_roots_;
    return computed_[source] = ir_.int32(region_count() - 1);
  }
  if (all.empty() || LLVMIsAInstruction(source) == nullptr) return ir_.int32(kUnknownRegion);
  // The choice is made before its operands are known, since a loop leads back to it.
  ir_.before(source);
  if (opcode_of(source) == LLVMSelect) {
    Value choice = computed_[source] = LLVMBuildFreeze(ir_, ir_.int32(0), "");
    Value yes = region(LLVMGetOperand(source, 1));
    Value no = region(LLVMGetOperand(source, 2));
    ir_.before(choice);
    LLVMSetOperand(choice, 0, ir_.select(LLVMGetOperand(source, 0), yes, no));
    return choice;
  }
  Value choice = computed_[source] = LLVMBuildPhi(ir_, ir_.i32, "");
  for (unsigned i = 0; i < LLVMCountIncoming(source); ++i) {
    Value incoming = region(LLVMGetIncomingValue(source, i));
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(source, i);
    LLVMAddIncoming(choice, &incoming, &block, 1);
  }
  return choice;
}

}  // namespace accord::mock::exact
