// Makes a kernel of CUDA or HIP look like one of OpenCL. It arrives as the text that the stand-in toolkit
// made.
#include <dlfcn.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/IRReader.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>

#include "exact/compiler/provenance.hpp"
#include "exact/compiler/stages.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::mock::exact {
namespace {

// "part" for a variable inside a function or a namespace.
std::string short_name(Value variable) {
  const std::string name = boost::core::demangle(name_of(variable).c_str());
  return name.substr(name.rfind(':') + 1);
}

// The number that clang has noted for the function under this key, or 0.
std::size_t annotation_of(LLVMModuleRef module, Value function, std::string_view key) {
  Values nodes(LLVMGetNamedMetadataNumOperands(module, "nvvm.annotations"));
  LLVMGetNamedMetadataOperands(module, "nvvm.annotations", nodes.data());
  for (Value node : nodes) {
    if (LLVMGetMDNodeNumOperands(node) != 3) continue;
    std::array<Value, 3> parts{};
    LLVMGetMDNodeOperands(node, parts.data());
    unsigned size = 0;
    const char* text = LLVMGetMDString(parts[1], &size);
    if (parts[0] == function && std::string_view(text, size) == key)
      return LLVMConstIntGetZExtValue(parts[2]);
  }
  return 0;
}

// False if it holds an address.
bool write_constant(const Builder& ir, Value constant, std::span<std::uint8_t> bytes) {
  Type type = LLVMTypeOf(constant);
  if (LLVMIsNull(constant) != 0 || LLVMIsUndef(constant) != 0) return true;
  if (LLVMIsAConstantFP(constant) != nullptr)
    constant = LLVMConstBitCast(constant, LLVMIntType(8 * ir.size_of(type)));
  if (LLVMIsAConstantInt(constant) != nullptr && ir.size_of(type) <= 8) {
    const std::uint64_t bits = LLVMConstIntGetZExtValue(constant);
    std::memcpy(bytes.data(), &bits, ir.size_of(type));
    return true;
  }
  const bool structure = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  if (!structure && LLVMGetTypeKind(type) != LLVMArrayTypeKind) return false;
  for (unsigned i = 0; i < (structure ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength(type)); ++i) {
    const std::size_t offset = structure ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type, i)
                                         : i * ir.room_for(LLVMGetElementType(type));
    if (!write_constant(ir, LLVMGetAggregateElement(constant, i), bytes.subspan(offset))) return false;
  }
  return true;
}

bool is_device_variable(Value variable) {
  return (space_of(variable) == Space::global || space_of(variable) == Space::constant) &&
         LLVMIsDeclaration(variable) == 0;
}

// Clang packs the values into a structure, and passes that to vprintf.
Value unpacked_printf(Builder& ir, Value call) {
  Values arguments = {LLVMGetOperand(call, 0)};
  if (Value packed = LLVMGetOperand(call, 1); opcode_of(packed) == LLVMAlloca) {
    Type type = LLVMGetAllocatedType(packed);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); ++i)
      arguments.push_back(
          ir.load(LLVMStructGetTypeAtIndex(type, i), LLVMBuildStructGEP2(ir, type, packed, i, "")));
  }
  Type variadic = LLVMFunctionType(ir.i32, &ir.pointer, 1, 1);
  Value function = LLVMGetNamedFunction(ir.module, "printf");
  if (function == nullptr) function = LLVMAddFunction(ir.module, "printf", variadic);
  return LLVMBuildCall2(ir, variadic, function, arguments.data(), arguments.size(), "");
}

// It must go on, since kernels wait for it, and be the same in every run.
Value advanced_clock(Builder& ir) {
  constexpr int kCyclesPerReading = 10'000;
  Value clock = LLVMGetNamedGlobal(ir.module, "accord.clock");
  if (clock == nullptr) {
    clock = LLVMAddGlobal(ir.module, ir.i64, "accord.clock");
    LLVMSetInitializer(clock, ir.int64(0));
  }
  Value now = ir.apply(LLVMAdd, ir.load(ir.i64, clock), ir.int64(kCyclesPerReading));
  ir.store(now, clock);
  return now;
}

// Null if it stays as it is.
Value lower_cuda_instruction(Builder& ir, Value instruction) {
  const std::string callee = callee_of(instruction);
  if (callee == "vprintf") return unpacked_printf(ir, instruction);
  if (callee == "__accord_clock") return advanced_clock(ir);
  if (opcode_of(instruction) != LLVMLoad) return nullptr;
  Value source = LLVMGetOperand(instruction, 0);
  if (LLVMIsAConstantExpr(source) != nullptr) source = LLVMGetOperand(source, 0);
  const bool warp_size = LLVMIsAGlobalVariable(source) != nullptr && name_of(source) == "warpSize";
  return warp_size ? ir.call("__accord_warp_size", ir.i32, {}) : nullptr;
}

bool only_numbers(Value function) {
  for (unsigned i = 0; i < LLVMCountParams(function); ++i) {
    if (is_pointer(LLVMTypeOf(LLVMGetParam(function, i)))) return false;
  }
  return LLVMCountParams(function) > 0 && !is_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

void lower_cuda_calls(LLVMModuleRef module) {
  Builder ir(module);
  void* libm = dlopen("libm.so.6", RTLD_LAZY);
  for (Value function : functions_of(module)) {
    if (LLVMIsDeclaration(function) != 0 && only_numbers(function) &&
        dlsym(libm, name_of(function).c_str()) != nullptr)
      LLVMAddTargetDependentFunctionAttr(function, kFromHostLibrary, "");
    for (Value instruction : instructions_of(function)) {
      ir.before(instruction);
      if (Value value = lower_cuda_instruction(ir, instruction)) replace(instruction, value);
    }
  }
}

// Leaves the kernel alone in the module, with all that it calls inlined unless that is recursive.
void inline_into(LLVMModuleRef module, Value kernel) {
  for (Value variable : variables_of(module)) {
    if (name_of(variable).starts_with("llvm.")) {
      LLVMDeleteGlobal(variable);
    } else if (LLVMIsDeclaration(variable) == 0) {
      LLVMSetLinkage(variable, LLVMInternalLinkage);
      // Its name must stay for as long as the host knows it by that.
      LLVMSetComdat(variable, nullptr);
    }
  }
  for (Value function : functions_of(module)) {
    if (LLVMIsDeclaration(function) != 0) continue;
    LLVMSetLinkage(function, function == kernel ? LLVMExternalLinkage : LLVMInternalLinkage);
    LLVMSetComdat(function, nullptr);
    set_inlining(function, function != kernel);
  }
  run_passes(module, "globaldce");
  lower_cuda_calls(module);
  run_passes(module, "function(sroa),always-inline,globaldce");
}

// Rebuilds from instructions each constant expression that has one of the variables in it.
Value with_parameters(Builder& ir, Value operand, std::map<Value, Value>& known) {
  if (const auto found = known.find(operand); found != known.end()) return found->second;
  if (LLVMIsAConstantExpr(operand) == nullptr) return operand;
  Values parts;
  bool changed = false;
  for (int i = 0; i < LLVMGetNumOperands(operand); ++i) {
    parts.push_back(with_parameters(ir, LLVMGetOperand(operand, i), known));
    changed = changed || parts.back() != LLVMGetOperand(operand, i);
  }
  const LLVMOpcode how = opcode_of(operand);
  Value& made = known[operand];
  if (!changed) return made = operand;
  if (how == LLVMGetElementPtr)
    return made = LLVMBuildGEP2(ir, LLVMGetGEPSourceElementType(operand), parts[0], &parts[1],
                                parts.size() - 1, "");
  if (how == LLVMICmp) return made = ir.compare(LLVMGetICmpPredicate(operand), parts[0], parts[1]);
  if (how == LLVMSelect) return made = ir.select(parts[0], parts[1], parts[2]);
  return made = parts.size() == 1 ? LLVMBuildCast(ir, how, parts[0], LLVMTypeOf(operand), "")
                                  : ir.apply(how, parts[0], parts[1]);
}

// A copy of the kernel that takes each group of variables as a further parameter.
void append_parameters(LLVMModuleRef module, Value kernel, const std::vector<Values>& groups) {
  std::vector<Type> types(LLVMCountParams(kernel));
  LLVMGetParamTypes(LLVMGlobalGetValueType(kernel), types.data());
  const unsigned given = types.size();
  for (const Values& group : groups) types.push_back(LLVMTypeOf(group.front()));
  Value wider = LLVMAddFunction(module, "", LLVMFunctionType(LLVMVoidType(), types.data(), types.size(), 0));
  while (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(kernel)) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(wider, block);
  }
  for (unsigned i = 0; i < given; ++i) {
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel, i), LLVMGetParam(wider, i));
    if (auto* copied = LLVMGetEnumAttributeAtIndex(kernel, i + 1, attribute_kind("byval")))
      LLVMAddAttributeAtIndex(wider, i + 1, copied);
  }
  const std::string name = name_of(kernel);
  LLVMDeleteFunction(kernel);
  LLVMSetValueName2(wider, name.data(), name.size());

  std::map<Value, Value> known;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (Value variable : groups[i]) known[variable] = LLVMGetParam(wider, given + i);
  }
  const Values instructions = instructions_of(wider);
  Builder ir(module);
  ir.before(instructions.front());
  for (Value instruction : instructions) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); ++i)
      LLVMSetOperand(instruction, i, with_parameters(ir, LLVMGetOperand(instruction, i), known));
  }
}

Signature::Parameter given_parameter(const Builder& ir, Value kernel, unsigned i) {
  Value value = LLVMGetParam(kernel, i);
  auto* copied = LLVMGetEnumAttributeAtIndex(kernel, i + 1, attribute_kind("byval"));
  Type type = copied != nullptr ? LLVMGetTypeAttributeValue(copied) : LLVMTypeOf(value);
  auto* aligned = LLVMGetEnumAttributeAtIndex(kernel, i + 1, attribute_kind("align"));
  return {.name = name_of(value),
          .type = "",
          .qualifiers = "",
          .space = is_pointer(type) ? Space::global : Space::own,
          .size = ir.room_for(type),
          .alignment = copied != nullptr && aligned != nullptr
                           ? LLVMGetEnumAttributeValue(aligned)
                           : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir.module), type)};
}

}  // namespace

std::string translate_cuda(const Unit& unit, const std::filesystem::path& scratch, std::string& log) {
  write_headers(unit, scratch);
  const std::filesystem::path folder =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "toolkit/bin";
  std::vector<std::string> words = {folder / (unit.language == Language::hip ? "hipcc" : "nvcc"),
                                    "--at-run-time", "-I" + (scratch / "headers").string(),
                                    "-fdebug-prefix-map=" + scratch.string() + "/="};
  std::istringstream options(unit.options);
  for (std::string option; std::getline(options, option);) words.push_back(option);
  support::write_file(scratch / "source", unit.text);
  words.insert(words.end(), {"-x", "cu", scratch / "source", "-o", scratch / "output"});
  const support::Outcome outcome = support::run({.words = words});
  log = outcome.output;
  if (!outcome.succeeded()) throw Unsupported("clang refuses it");
  std::ifstream file(scratch / "output");
  std::string code = "; ModuleID\n";
  // The first two lines name the scratch folder, which would defeat the cache.
  std::string line;
  for (int number = 0; std::getline(file, line); ++number) code += number < 2 ? "" : line + "\n";
  return code;
}

LLVMModuleRef read_cuda_module(const std::string& text) {
  LLVMModuleRef module = nullptr;
  char* message = nullptr;
  if (LLVMParseIRInContext(LLVMGetGlobalContext(),
                           LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), ""), &module,
                           &message) != 0) {
    throw Unsupported("its code cannot be read, as when another clang has made it: " + std::string(message));
  }
  return module;
}

std::vector<Variable> device_variables_in(LLVMModuleRef module) {
  const Builder ir(module);
  std::vector<Variable> all;
  for (Value variable : variables_of(module)) {
    if (!is_device_variable(variable)) continue;
    Variable made{name_of(variable), space_of(variable), ir.room_for(LLVMGlobalGetValueType(variable))};
    Value initial = LLVMGetInitializer(variable);
    if (LLVMIsNull(initial) == 0 && LLVMIsUndef(initial) == 0) made.initial.resize(made.size);
    if (write_constant(ir, initial, made.initial)) all.push_back(std::move(made));
  }
  return all;
}

Signature adapt_cuda_kernel(LLVMModuleRef module, const std::string& name) {
  Value kernel = LLVMGetNamedFunction(module, name.c_str());
  if (kernel == nullptr || annotation_of(module, kernel, "kernel") == 0)
    throw Unsupported("the module has no kernel " + name);
  const Builder ir(module);
  Signature signature;
  signature.name = name;
  signature.most_items = annotation_of(module, kernel, "maxntidx");
  signature.given = LLVMCountParams(kernel);
  for (unsigned i = 0; i < signature.given; ++i)
    signature.parameters.push_back(given_parameter(ir, kernel, i));
  inline_into(module, kernel);

  // All declarations of dynamic shared memory mean the same bytes.
  std::vector<Values> groups;
  Values dynamic;
  for (Value variable : variables_of(module)) {
    if (is_device_variable(variable) && LLVMIsGlobalConstant(variable) == 0) {
      groups.push_back({variable});
      signature.parameters.push_back(
          {short_name(variable), name_of(variable), "", space_of(variable), sizeof(void*)});
    } else if (space_of(variable) == Space::local && LLVMIsDeclaration(variable) != 0) {
      dynamic.push_back(variable);
    } else if (space_of(variable) != Space::own && LLVMIsDeclaration(variable) == 0) {
      if (space_of(variable) == Space::local)
        signature.local_memory += ir.room_for(LLVMGlobalGetValueType(variable));
      const std::string plain =
          std::to_string(groups.size() + signature.local_memory) + "." + short_name(variable);
      LLVMSetValueName2(variable, plain.data(), plain.size());
    }
  }
  if (!dynamic.empty()) {
    groups.push_back(dynamic);
    signature.parameters.push_back({short_name(dynamic.front()), "", "", Space::local, sizeof(void*)});
  }
  append_parameters(module, kernel, groups);
  return signature;
}

bool follows_pointers(LLVMModuleRef module, const Values& functions) {
  const Provenance provenance(module, {});
  const auto in_global_memory = [&](Value pointer) {
    return std::ranges::any_of(provenance.roots(pointer), [](Value root) {
      if (LLVMIsAArgument(root) == nullptr)
        return opcode_of(root) != LLVMAlloca && LLVMIsAGlobalVariable(root) == nullptr;
      unsigned i = 0;
      while (LLVMGetParam(LLVMGetParamParent(root), i++) != root) continue;
      return space_of(root) != Space::local &&
             LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(root), i, attribute_kind("byval")) == nullptr;
    });
  };
  bool loads_pointer = false, copies_in = false;
  for (Value function : functions) {
    for (Value instruction : instructions_of(function)) {
      const LLVMOpcode how = opcode_of(instruction);
      Value load = how == LLVMIntToPtr ? LLVMGetOperand(instruction, 0) : instruction;
      if (opcode_of(load) == LLVMLoad && is_pointer(LLVMTypeOf(instruction))) {
        if (in_global_memory(LLVMGetOperand(load, 0))) return true;
        loads_pointer = true;
      }
      const std::string callee = callee_of(instruction);
      if (callee.starts_with("llvm.memcpy") || callee.starts_with("llvm.memmove"))
        copies_in = copies_in || in_global_memory(LLVMGetOperand(instruction, 1));
    }
  }
  return loads_pointer && copies_in;
}

}  // namespace accord::mock::exact
