// Small helpers over LLVM's C interface, which is far cheaper to compile against than its C++ one.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "exact/abi.hpp"
#include "exact/description.hpp"

namespace accord::mock::exact {

using Value = LLVMValueRef;
using Type = LLVMTypeRef;
using Values = std::vector<Value>;

// The source has an error, or needs what the engine lacks. Asking again would not help.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string name_of(Value value);
Values functions_of(LLVMModuleRef module);
Values variables_of(LLVMModuleRef module);
Values instructions_of(Value function);
Values users_of(Value value);
Values arguments_of(Value call);
// Of an instruction or a constant expression; otherwise 0.
LLVMOpcode opcode_of(Value value);
// Empty if it is no direct call.
std::string callee_of(Value instruction);
Space space_of(Value pointer);
bool is_pointer(Type type);
bool is_vector(Type type);
unsigned lanes_of(Type type);
unsigned attribute_kind(std::string_view name);
// Runs passes as `opt -passes=` names them.
void run_passes(LLVMModuleRef module, const char* passes);

// Adds instructions. It converts to LLVM's builder, for those that it has no helper for.
class Builder {
 public:
  explicit Builder(LLVMModuleRef owner) : module(owner) {}
  ~Builder() { LLVMDisposeBuilder(builder_); }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  operator LLVMBuilderRef() const { return builder_; }

  // New instructions get the line of this one.
  void before(Value instruction);

  Value int32(std::int64_t value) const { return LLVMConstInt(i32, value, 1); }
  Value int64(std::int64_t value) const { return LLVMConstInt(i64, value, 1); }
  std::size_t size_of(Type type) const { return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type); }
  std::size_t room_for(Type type) const { return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type); }

  // The same bits as another type, cut or padded with zeros.
  Value convert(Value value, Type type);
  Value offset(Value pointer, Value bytes);
  Value load(Type type, Value pointer, unsigned alignment = 1);
  Value store(Value value, Value pointer, unsigned alignment = 1);
  Value select(Value condition, Value yes, Value no) {
    return LLVMBuildSelect(*this, condition, yes, no, "");
  }
  Value compare(LLVMIntPredicate how, Value a, Value b) { return LLVMBuildICmp(*this, how, a, b, ""); }
  Value apply(LLVMOpcode how, Value a, Value b) { return LLVMBuildBinOp(*this, how, a, b, ""); }
  // Declares the function if need be.
  Value call(const std::string& name, Type result, Values arguments);
  Value call_intrinsic(std::string_view name, Value argument);
  Value call_hook(Hook hook, Type result, Values arguments);
  // The address of an element of one of the arrays that a module exports.
  Value word(const char* symbol, Value index);
  // Memory of the function that the builder is in.
  Value allocate(std::size_t bytes, unsigned alignment);

  LLVMModuleRef module;
  Type i1 = LLVMInt1Type(), i8 = LLVMInt8Type(), i32 = LLVMInt32Type(), i64 = LLVMInt64Type();
  Type none = LLVMVoidType(), pointer = LLVMPointerTypeInContext(LLVMGetGlobalContext(), 0);

 private:
  Value call_through(Value callee, Type result, Values& arguments);

  LLVMBuilderRef builder_ = LLVMCreateBuilder();
};

// Erases the instruction. `value` may be null if nothing uses it.
void replace(Value instruction, Value value);

}  // namespace accord::mock::exact
