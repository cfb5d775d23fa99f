#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "exact/compiler/stages.hpp"

namespace accord::mock::exact {
namespace {

bool is_undefined(Value function) {
  return LLVMIsDeclaration(function) != 0 && LLVMGetFirstUse(function) != nullptr &&
         !name_of(function).starts_with("accord.") &&
         LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, kFromHostLibrary,
                                       std::strlen(kFromHostLibrary)) == nullptr &&
         (LLVMGetIntrinsicID(function) == 0 || name_of(function).starts_with("llvm.nvvm."));
}

// Reading it takes longer than compiling a small kernel, and many need none of it.
void link_libclc(LLVMModuleRef module) {
  const Values functions = functions_of(module);
  if (std::none_of(functions.begin(), functions.end(), is_undefined)) return;
  LLVMMemoryBufferRef bitcode = nullptr;
  LLVMModuleRef library = nullptr;
  char* message = nullptr;
  if (LLVMCreateMemoryBufferWithContentsOfFile(ACCORD_LIBCLC, &bitcode, &message) != 0 ||
      LLVMGetBitcodeModule2(bitcode, &library) != 0) {
    throw std::runtime_error("cannot read " ACCORD_LIBCLC ": install libclc");
  }
  for (const Values& all : {functions_of(library), variables_of(library)}) {
    for (Value value : all) {
      if (LLVMIsDeclaration(value) == 0 && LLVMGetLinkage(value) == LLVMExternalLinkage)
        LLVMSetLinkage(value, LLVMLinkOnceODRLinkage);
    }
  }
  if (LLVMLinkModules2(module, library) != 0) throw Unsupported("it does not link with libclc");
}

// One of libclc's that reaches the kernel's memory, or passes on a value without using it.
bool must_be_seen(Value function) {
  for (unsigned i = 0; i < LLVMCountParams(function); ++i) {
    if (is_pointer(LLVMTypeOf(LLVMGetParam(function, i)))) return true;
  }
  const std::string name = name_of(function);
  return name.starts_with("_Z6select") || name.starts_with("_Z7shuffle") || name.starts_with("_Z8shuffle2");
}

void keep_only(LLVMModuleRef module, Value kernel) {
  for (Value function : functions_of(module)) {
    if (function != kernel && LLVMIsDeclaration(function) == 0) LLVMSetLinkage(function, LLVMInternalLinkage);
  }
  for (Value variable : variables_of(module)) {
    const std::string name = name_of(variable);
    if (LLVMIsDeclaration(variable) == 0 && !name.starts_with("accord_") && !name.starts_with("llvm."))
      LLVMSetLinkage(variable, LLVMInternalLinkage);
  }
  run_passes(module, "globaldce");
}

}  // namespace

void set_inlining(Value function, bool wanted) {
  for (const char* name : {"noinline", "optnone", "alwaysinline"})
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
  if (!wanted) return;
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind("alwaysinline"), 0));
}

Values flatten(LLVMModuleRef module, const std::string& name) {
  Value kernel = LLVMGetNamedFunction(module, name.c_str());
  keep_only(module, kernel);
  add_exported_arrays(module);
  narrow_vector_accesses(module);
  lower_builtins(module);
  std::set<std::string> own;
  for (Value function : functions_of(module)) {
    if (LLVMIsDeclaration(function) == 0) own.insert(name_of(function));
  }
  link_libclc(module);
  lower_builtins(module);
  for (Value function : functions_of(module)) {
    if (LLVMIsDeclaration(function) != 0) continue;
    set_inlining(function, function != kernel && (own.contains(name_of(function)) || must_be_seen(function)));
    // A kernel may call another.
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    for (Value user : users_of(function)) {
      if (opcode_of(user) == LLVMCall) LLVMSetInstructionCallConv(user, LLVMCCallConv);
    }
  }
  keep_only(module, kernel);
  run_passes(module, "function(sroa),always-inline,function(sroa),globaldce");

  Values remaining = {kernel};
  for (Value function : functions_of(module)) {
    if (is_undefined(function))
      throw Unsupported("it calls " + name_of(function) + ", which the engine lacks");
    if (function != kernel && own.contains(name_of(function))) remaining.push_back(function);
  }
  return remaining;
}

}  // namespace accord::mock::exact
