#include "exact/compiler/taints.hpp"

namespace accord::mock::exact {
namespace {

// Inlined later, since the C interface cannot split a block.
constexpr const char* kUseCall = "accord.use";

void define_use(LLVMModuleRef module) {
  if (LLVMGetNamedFunction(module, kUseCall) != nullptr) return;
  Builder ir(module);
  Value function = LLVMAddFunction(module, kUseCall, LLVMFunctionType(ir.none, &ir.i32, 1, 0));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind("alwaysinline"), 0));
  LLVMBasicBlockRef entry = LLVMAppendBasicBlock(function, "");
  LLVMBasicBlockRef report = LLVMAppendBasicBlock(function, "");
  LLVMBasicBlockRef done = LLVMAppendBasicBlock(function, "");
  LLVMPositionBuilderAtEnd(ir, entry);
  LLVMBuildCondBr(ir, ir.compare(LLVMIntUGT, LLVMGetParam(function, 0), ir.int32(kComputed)), report, done);
  LLVMPositionBuilderAtEnd(ir, report);
  ir.call_hook(kUse, ir.none, {LLVMGetParam(function, 0)});
  LLVMBuildBr(ir, done);
  LLVMPositionBuilderAtEnd(ir, done);
  LLVMBuildRetVoid(ir);
}

}  // namespace

Taints::Taints(Builder& ir, const Values& sources) : ir_(ir) {
  define_use(ir.module);
  for (Values open = sources; !open.empty();) {
    Value value = open.back();
    open.pop_back();
    if (opcode_of(value) == LLVMGetElementPtr || !dependent_.insert(value).second) continue;
    for (Value user : users_of(value)) open.push_back(user);
  }
}

Type Taints::type_for(Type type) const {
  return is_vector(type) ? LLVMVectorType(ir_.i32, lanes_of(type)) : ir_.i32;
}

Value Taints::of(Value value) const {
  const auto found = taints_.find(value);
  return found != taints_.end() ? found->second : nullptr;
}

Value Taints::or_clean(Value value) const {
  return of(value) != nullptr ? of(value) : LLVMConstNull(type_for(LLVMTypeOf(value)));
}

// Where the lanes do not correspond, each gets the worst.
Value Taints::shaped(Value taint, Type type) {
  if (LLVMTypeOf(taint) == type) return taint;
  if (is_vector(LLVMTypeOf(taint))) taint = ir_.call_intrinsic("llvm.vector.reduce.umax", taint);
  if (!is_vector(type)) return taint;
  Value first = LLVMBuildInsertElement(ir_, LLVMGetUndef(type), taint, ir_.int32(0), "");
  return LLVMBuildShuffleVector(ir_, first, first, LLVMConstNull(type), "");
}

Value Taints::lane_bits(unsigned lanes) const {
  Values bits;
  for (unsigned lane = 0; lane < lanes; ++lane) bits.push_back(ir_.int32(std::int64_t{1} << lane % 32));
  return LLVMConstVector(bits.data(), lanes);
}

Value Taints::packed(Value value) {
  Value taint = of(value);
  if (taint == nullptr) return ir_.int64(0);
  Value worst = ir_.convert(shaped(taint, ir_.i32), ir_.i64);
  Type type = LLVMTypeOf(taint);
  if (!is_vector(type)) return worst;
  Value tainted = ir_.compare(LLVMIntUGT, taint, shaped(ir_.int32(kComputed), type));
  Value lanes = ir_.call_intrinsic("llvm.vector.reduce.or",
                                   ir_.select(tainted, lane_bits(lanes_of(type)), LLVMConstNull(type)));
  return ir_.apply(LLVMOr, worst, ir_.apply(LLVMShl, ir_.convert(lanes, ir_.i64), ir_.int64(32)));
}

Value Taints::unpacked(Value word, Type type) {
  type = type_for(type);
  Value taint = shaped(ir_.convert(word, ir_.i32), type);
  if (!is_vector(type)) return taint;
  Value lanes = shaped(ir_.convert(ir_.apply(LLVMLShr, word, ir_.int64(32)), ir_.i32), type);
  Value tainted =
      ir_.compare(LLVMIntNE, ir_.apply(LLVMAnd, lanes, lane_bits(lanes_of(type))), LLVMConstNull(type));
  return ir_.select(tainted, taint, LLVMConstNull(type));
}

void Taints::use(Value value) {
  if (of(value) != nullptr) ir_.call(kUseCall, ir_.none, {shaped(of(value), ir_.i32)});
}

// Null if all are clean.
Value Taints::computed_from(const Values& operands, Type type) {
  Value worst = nullptr;
  for (Value operand : operands) {
    if (of(operand) == nullptr) continue;
    Value taint = shaped(of(operand), type);
    worst = worst == nullptr ? taint : ir_.select(ir_.compare(LLVMIntUGT, taint, worst), taint, worst);
  }
  return worst != nullptr ? ir_.apply(LLVMOr, worst, shaped(ir_.int32(kComputed), type)) : nullptr;
}

// Null unless the instruction only moves bits about.
Value Taints::copied(Value instruction) {
  const auto operand = [instruction](int i) { return LLVMGetOperand(instruction, i); };
  Type type = type_for(LLVMTypeOf(instruction));
  switch (opcode_of(instruction)) {
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
    case LLVMExtractValue:
    // The optimiser takes a structure apart with these, and C widens a char even to copy it.
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
      return shaped(or_clean(operand(0)), type);
    case LLVMExtractElement:
      use(operand(1));
      return LLVMBuildExtractElement(ir_, or_clean(operand(0)), operand(1), "");
    case LLVMInsertElement:
      use(operand(2));
      return LLVMBuildInsertElement(ir_, or_clean(operand(0)), or_clean(operand(1)), operand(2), "");
    case LLVMShuffleVector: {
      // An undefined lane is clean.
      Value taint = LLVMConstNull(type);
      const int width = static_cast<int>(lanes_of(LLVMTypeOf(operand(0))));
      for (unsigned i = 0; i < lanes_of(type); ++i) {
        const int lane = LLVMGetMaskValue(instruction, i);
        if (lane < 0) continue;
        Value part =
            LLVMBuildExtractElement(ir_, or_clean(operand(lane / width)), ir_.int32(lane % width), "");
        taint = LLVMBuildInsertElement(ir_, taint, part, ir_.int32(i), "");
      }
      return taint;
    }
    case LLVMSelect: {
      Value chosen = ir_.select(operand(0), or_clean(operand(1)), or_clean(operand(2)));
      Value choice = computed_from({operand(0)}, type);
      if (choice == nullptr) return chosen;
      return ir_.select(ir_.compare(LLVMIntUGT, choice, shaped(ir_.int32(kComputed), type)), choice, chosen);
    }
    default:
      return nullptr;
  }
}

void Taints::propagate(Value instruction) {
  const LLVMOpcode how = opcode_of(instruction);
  Values operands(LLVMGetNumOperands(instruction));
  for (unsigned i = 0; i < operands.size(); ++i) operands[i] = LLVMGetOperand(instruction, i);
  ir_.before(instruction);
  if (how == LLVMGetElementPtr || LLVMTypeOf(instruction) == ir_.none) {
    for (Value operand : operands) use(operand);
    return;
  }
  if (!dependent_.contains(instruction)) return;
  Type type = type_for(LLVMTypeOf(instruction));
  if (how == LLVMPHI) {
    phis_.push_back(instruction);
    set(instruction, LLVMBuildPhi(ir_, type, ""));
    return;
  }
  Value taint = copied(instruction);
  set(instruction, taint != nullptr ? taint : computed_from(operands, type));
}

void Taints::complete_phis() {
  for (Value phi : phis_) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); ++i) {
      Value taint = or_clean(LLVMGetIncomingValue(phi, i));
      LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
      LLVMAddIncoming(of(phi), &taint, &block, 1);
    }
  }
}

}  // namespace accord::mock::exact
