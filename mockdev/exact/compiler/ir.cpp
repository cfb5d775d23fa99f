#include "exact/compiler/ir.hpp"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

namespace accord::mock::exact {

std::string name_of(Value value) {
  std::size_t size = 0;
  const char* name = LLVMGetValueName2(value, &size);
  return {name, size};
}

Values functions_of(LLVMModuleRef module) {
  Values all;
  for (Value f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f)) all.push_back(f);
  return all;
}

Values variables_of(LLVMModuleRef module) {
  Values all;
  for (Value v = LLVMGetFirstGlobal(module); v != nullptr; v = LLVMGetNextGlobal(v)) all.push_back(v);
  return all;
}

Values instructions_of(Value function) {
  Values all;
  for (auto* b = LLVMGetFirstBasicBlock(function); b != nullptr; b = LLVMGetNextBasicBlock(b)) {
    for (Value i = LLVMGetFirstInstruction(b); i != nullptr; i = LLVMGetNextInstruction(i)) all.push_back(i);
  }
  return all;
}

Values users_of(Value value) {
  Values all;
  for (auto* use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use))
    all.push_back(LLVMGetUser(use));
  return all;
}

Values arguments_of(Value call) {
  Values all(LLVMGetNumArgOperands(call));
  for (unsigned i = 0; i < all.size(); ++i) all[i] = LLVMGetOperand(call, i);
  return all;
}

LLVMOpcode opcode_of(Value value) {
  return LLVMIsAConstantExpr(value) != nullptr ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

std::string callee_of(Value instruction) {
  return opcode_of(instruction) == LLVMCall ? name_of(LLVMGetCalledValue(instruction)) : "";
}

Space space_of(Value pointer) {
  switch (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer))) {
    case 1:
      return Space::global;
    case 3:
      return Space::local;
    case 4:
      return Space::constant;
    default:
      return Space::own;
  }
}

bool is_pointer(Type type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }
bool is_vector(Type type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }
unsigned lanes_of(Type type) { return is_vector(type) ? LLVMGetVectorSize(type) : 1; }

unsigned attribute_kind(std::string_view name) {
  return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

void run_passes(LLVMModuleRef module, const char* passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, passes, nullptr, options);
  LLVMDisposePassBuilderOptions(options);
  if (error != nullptr) throw std::runtime_error(LLVMGetErrorMessage(error));
}

void replace(Value instruction, Value value) {
  if (LLVMGetFirstUse(instruction) != nullptr) LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

void Builder::before(Value instruction) {
  LLVMPositionBuilderBefore(builder_, instruction);
  LLVMSetCurrentDebugLocation2(builder_, LLVMInstructionGetDebugLoc(instruction));
}

Value Builder::convert(Value value, Type type) {
  Type from = LLVMTypeOf(value);
  if (from == type) return value;
  if (is_pointer(from) && is_pointer(type)) return LLVMBuildPointerCast(*this, value, type, "");
  const auto integer = [this](Type t) {
    return LLVMIntType(LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), t));
  };
  value = LLVMBuildCast(*this, is_pointer(from) ? LLVMPtrToInt : LLVMBitCast, value, integer(from), "");
  value = LLVMBuildIntCast2(*this, value, integer(type), 0, "");
  return LLVMBuildCast(*this, is_pointer(type) ? LLVMIntToPtr : LLVMBitCast, value, type, "");
}

Value Builder::offset(Value pointer, Value bytes) { return LLVMBuildGEP2(*this, i8, pointer, &bytes, 1, ""); }

Value Builder::load(Type type, Value pointer, unsigned alignment) {
  Value made = LLVMBuildLoad2(*this, type, pointer, "");
  LLVMSetAlignment(made, alignment);
  return made;
}

Value Builder::store(Value value, Value pointer, unsigned alignment) {
  Value made = LLVMBuildStore(*this, value, pointer);
  LLVMSetAlignment(made, alignment);
  return made;
}

namespace {

Type type_for_call(Type result, const Values& arguments) {
  std::vector<Type> types;
  types.reserve(arguments.size());
  for (Value argument : arguments) types.push_back(LLVMTypeOf(argument));
  return LLVMFunctionType(result, types.data(), types.size(), 0);
}

}  // namespace

Value Builder::call_through(Value callee, Type result, Values& arguments) {
  return LLVMBuildCall2(*this, type_for_call(result, arguments), callee, arguments.data(), arguments.size(),
                        "");
}

Value Builder::call(const std::string& name, Type result, Values arguments) {
  Value callee = LLVMGetNamedFunction(module, name.c_str());
  if (callee == nullptr) callee = LLVMAddFunction(module, name.c_str(), type_for_call(result, arguments));
  return call_through(callee, result, arguments);
}

Value Builder::call_intrinsic(std::string_view name, Value argument) {
  Type type = LLVMTypeOf(argument);
  Value callee =
      LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name.data(), name.size()), &type, 1);
  return LLVMBuildCall2(*this, LLVMGlobalGetValueType(callee), callee, &argument, 1, "");
}

Value Builder::call_hook(Hook hook, Type result, Values arguments) {
  for (Value& argument : arguments) {
    if (is_pointer(LLVMTypeOf(argument))) argument = convert(argument, pointer);
  }
  return call_through(load(pointer, word(kHooksSymbol, int64(hook)), 8), result, arguments);
}

Value Builder::word(const char* symbol, Value index) {
  return LLVMBuildGEP2(*this, i64, LLVMGetNamedGlobal(module, symbol), &index, 1, "");
}

Value Builder::allocate(std::size_t bytes, unsigned alignment) {
  Builder entry(module);
  entry.before(
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(*this)))));
  Value made = LLVMBuildAlloca(entry, LLVMArrayType(i8, bytes), "");
  LLVMSetAlignment(made, alignment);
  return made;
}

}  // namespace accord::mock::exact
