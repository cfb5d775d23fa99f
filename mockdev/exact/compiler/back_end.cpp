#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/TargetMachine.h>

#include "exact/compiler/stages.hpp"
#include "support/process.hpp"

namespace accord::mock::exact {
namespace {

// void entry(const void* const* arguments), where each argument points to a parameter's bytes.
void add_entry(LLVMModuleRef module, Value kernel) {
  Builder ir(module);
  Value entry = LLVMAddFunction(module, kEntrySymbol, LLVMFunctionType(ir.none, &ir.pointer, 1, 0));
  LLVMPositionBuilderAtEnd(ir, LLVMAppendBasicBlock(entry, ""));
  ir.before(LLVMBuildRetVoid(ir));
  Values arguments;
  for (unsigned i = 0; i < LLVMCountParams(kernel); ++i) {
    Value bytes = ir.load(ir.pointer, ir.offset(LLVMGetParam(entry, 0), ir.int64(8 * i)), 8);
    if (auto* copied = LLVMGetEnumAttributeAtIndex(kernel, i + 1, attribute_kind("byval"))) {
      const std::size_t size = ir.room_for(LLVMGetTypeAttributeValue(copied));
      LLVMBuildMemCpy(ir, arguments.emplace_back(ir.allocate(size, kWidestAccess)), 1, bytes, 1,
                      ir.int64(size));
      LLVMRemoveEnumAttributeAtIndex(kernel, i + 1, attribute_kind("byval"));
    } else {
      arguments.push_back(ir.load(LLVMTypeOf(LLVMGetParam(kernel, i)), bytes));
    }
    // The hooks write through the same addresses.
    LLVMRemoveEnumAttributeAtIndex(kernel, i + 1, attribute_kind("noalias"));
  }
  LLVMBuildCall2(ir, LLVMGlobalGetValueType(kernel), kernel, arguments.data(), arguments.size(), "");
  LLVMSetLinkage(kernel, LLVMInternalLinkage);
}

// For the oldest processor of the host's kind, so that results are the same on all, and a cache can be
// shared.
LLVMTargetMachineRef retarget(LLVMModuleRef module) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const char* triple = LLVMGetDefaultTargetTriple();
  LLVMTargetRef target = nullptr;
  char* message = nullptr;
  if (LLVMGetTargetFromTriple(triple, &target, &message) != 0) throw std::runtime_error(message);
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelLess,
                                                         LLVMRelocPIC, LLVMCodeModelDefault);
  LLVMSetTarget(module, triple);
  LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
  for (Value function : functions_of(module)) {
    for (const std::string_view name : {"target-cpu", "target-features", "frame-pointer"})
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name.data(), name.size());
    // The engine ends a work-item early by unwinding it.
    if (LLVMIsDeclaration(function) == 0)
      LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("nounwind"));
  }
  return machine;
}

}  // namespace

void add_exported_arrays(LLVMModuleRef module) {
  const auto add = [module](const char* name, unsigned words) {
    Type type = LLVMArrayType(LLVMInt64Type(), words);
    Value array = LLVMAddGlobal(module, type, name);
    LLVMSetInitializer(array, LLVMConstNull(type));
    LLVMSetVisibility(array, LLVMProtectedVisibility);
  };
  add(kIdsSymbol, kIdCount);
  add(kHooksSymbol, kHookCount);
  add(kOperandsSymbol, 2 * kOperandCount);
}

void emit(LLVMModuleRef module, Value kernel, const std::filesystem::path& scratch,
          const std::filesystem::path& output) {
  LLVMStripModuleDebugInfo(module);
  add_entry(module, kernel);
  LLVMTargetMachineRef machine = retarget(module);
  char* message = nullptr;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0)
    throw Unsupported(std::string("instrumenting it gave bad code: ") + message);
  // Few passes, and no unrolling: the time goes to the hooks, and to compiling.
  run_passes(module,
             "always-inline,function(early-cse,instsimplify,simplifycfg,loop-mssa(licm),adce),globaldce");
  std::string object = scratch / "code.o";
  if (LLVMTargetMachineEmitToFile(machine, module, object.data(), LLVMObjectFile, &message) != 0)
    throw std::runtime_error(message);
  const support::Outcome linked =
      support::run({.words = {ACCORD_CLANG, "-shared", "-nostartfiles", "-s", object, "-lm", "-o", output}});
  if (!linked.succeeded()) throw std::runtime_error("cannot link: " + linked.output);
}

}  // namespace accord::mock::exact
