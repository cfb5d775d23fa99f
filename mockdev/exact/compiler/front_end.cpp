#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#include <boost/tokenizer.hpp>
#include <fstream>
#include <sstream>

#include "exact/compiler/stages.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::mock::exact {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Only those that change what the source means. The rest permit optimisations, or are a vendor's.
Words meaningful_options(const std::string& options) {
  using Separator = boost::escaped_list_separator<char>;
  Words kept;
  bool is_value = false;
  for (const std::string& word : boost::tokenizer(options, Separator("", " \t\r\n", "\""))) {
    if (word.empty()) continue;
    if (is_value || word.starts_with("-D") || word.starts_with("-I") || word.starts_with("-cl-std=") ||
        word == "-cl-single-precision-constant" || word == "-w") {
      kept.push_back(word);
    }
    if (word == "-cl-fast-relaxed-math") kept.emplace_back("-D__FAST_RELAXED_MATH__=1");
    if (word == "-cl-std=CL3.0") {
      for (const std::string feature : {"order_acq_rel", "order_seq_cst", "scope_device"})
        kept.push_back("-D__opencl_c_atomic_" + feature + "=1");
    }
    is_value = !is_value && (word == "-D" || word == "-I");
  }
  return kept;
}

// Returns what clang said.
support::Outcome run_clang(const Unit& unit, const fs::path& scratch, const Words& task) {
  write_headers(unit, scratch);
  support::write_file(scratch / "<source>", unit.text);
  support::write_file(scratch / "prelude", unit.prelude);
  const std::string extensions =
      "-cl-ext=-all,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,"
      "+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics,"
      "+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,"
      "+__opencl_c_fp64,+__opencl_c_int64";
  Words words = {ACCORD_CLANG, "--target=nvptx64-unknown-nvidiacl", "-cl-std=CL1.2", "-Xclang", extensions};
  words.insert(words.end(), {"-D__ENDIAN_LITTLE__=1", "-I" + (scratch / "headers").string(), "-I."});
  for (const Words& more : {meaningful_options(unit.options), task})
    words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(),
               {"-include", scratch / "prelude", "-o", scratch / "output", "-x", "cl", scratch / "<source>"});
  support::Outcome outcome = support::run({.words = words});
  // Anything else may pass, and so must not reach the cache.
  if (!outcome.succeeded() && outcome.output.find("<source>:") == std::string::npos &&
      outcome.output.find("generated.") == std::string::npos) {
    throw std::runtime_error("clang ended with " + outcome.cause() + ": " + outcome.output);
  }
  return outcome;
}

std::string first_error(const std::string& log) {
  std::istringstream lines(log);
  std::string line;
  while (std::getline(lines, line) && line.find("error: ") == std::string::npos) {
  }
  return line;
}

Values metadata_of(Value function, std::string_view kind) {
  const unsigned wanted = LLVMGetMDKindID(kind.data(), kind.size());
  std::size_t count = 0;
  LLVMValueMetadataEntry* entries = LLVMGlobalCopyAllMetadata(function, &count);
  Values operands;
  for (unsigned i = 0; i < count; ++i) {
    if (LLVMValueMetadataEntriesGetKind(entries, i) != wanted) continue;
    Value node = LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMValueMetadataEntriesGetMetadata(entries, i));
    operands.resize(LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, operands.data());
  }
  LLVMDisposeValueMetadataEntries(entries);
  return operands;
}

Signature signature_of(const Builder& ir, Value kernel) {
  Signature signature;
  signature.name = name_of(kernel);
  for (unsigned i = 0; i < LLVMCountParams(kernel); ++i) {
    const auto text = [&](std::string_view kind) {
      unsigned size = 0;
      const char* start = LLVMGetMDString(metadata_of(kernel, kind).at(i), &size);
      return std::string(start, size);
    };
    Type type = LLVMTypeOf(LLVMGetParam(kernel, i));
    const Space space = is_pointer(type) ? space_of(LLVMGetParam(kernel, i)) : Space::own;
    if (auto* copied = LLVMGetEnumAttributeAtIndex(kernel, i + 1, attribute_kind("byval")))
      type = LLVMGetTypeAttributeValue(copied);
    signature.parameters.push_back({text("kernel_arg_name"), text("kernel_arg_type"),
                                    text("kernel_arg_type_qual"), space, ir.room_for(type)});
  }
  const Values group = metadata_of(kernel, "reqd_work_group_size");
  for (std::size_t i = 0; i < group.size(); ++i)
    signature.required_group.at(i) = LLVMConstIntGetZExtValue(group[i]);
  for (Value variable : variables_of(ir.module)) {
    if (space_of(variable) == Space::local && name_of(variable).starts_with(signature.name + "."))
      signature.local_memory += ir.room_for(LLVMGlobalGetValueType(variable));
  }
  return signature;
}

}  // namespace

void write_headers(const Unit& unit, const fs::path& scratch) {
  fs::remove_all(scratch);
  fs::create_directories(scratch / "headers");
  for (const auto& [name, text] : unit.headers) {
    const fs::path path = fs::path(name).lexically_normal();
    if (path.is_absolute() || path.empty() || *path.begin() == "..")
      throw Unsupported("a header is named " + name);
    fs::create_directories((scratch / "headers" / path).parent_path());
    support::write_file(scratch / "headers" / path, text);
  }
}

std::string expand_includes(const Unit& unit, const fs::path& scratch) {
  // The compilation will say what is wrong.
  if (!run_clang(unit, scratch, {"-E", "-frewrite-includes"}).succeeded()) return unit.text;
  std::ostringstream stream;
  stream << std::ifstream(scratch / "output").rdbuf();
  // The folder's name is new each time, and would defeat the cache.
  std::string text = stream.str();
  for (const std::string prefix : {scratch / "headers" / "", scratch / ""}) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;)
      text.erase(at, prefix.size());
  }
  return text;
}

LLVMModuleRef translate(const std::vector<Unit>& units, const fs::path& scratch, std::string& log) {
  LLVMModuleRef whole = nullptr;
  for (Unit unit : units) {
    unit.text = "#line 1 \"<source>\"\n" + unit.text;
    // At -O0 an `inline` function would get no body.
    const support::Outcome outcome =
        run_clang(unit, scratch,
                  {"-c", "-emit-llvm", "-O1", "-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing",
                   "-gline-tables-only", "-fdebug-prefix-map=" + (scratch / "headers/").string() + "=",
                   "-cl-kernel-arg-info", "-Xclang", "-disable-lifetime-markers"});
    log += outcome.output;
    if (!outcome.succeeded()) throw Unsupported("clang refuses it for a GPU: " + first_error(outcome.output));
    LLVMMemoryBufferRef bitcode = nullptr;
    LLVMModuleRef module = nullptr;
    char* message = nullptr;
    if (LLVMCreateMemoryBufferWithContentsOfFile((scratch / "output").c_str(), &bitcode, &message) != 0 ||
        LLVMParseBitcode2(bitcode, &module) != 0) {
      throw std::runtime_error("cannot read clang's output");
    }
    if (whole == nullptr) {
      whole = module;
    } else if (LLVMLinkModules2(whole, module) != 0) {
      throw Unsupported("its units do not link");
    }
  }
  return whole;
}

std::vector<Signature> signatures_in(LLVMModuleRef module) {
  const Builder ir(module);
  std::vector<Signature> all;
  for (Value function : functions_of(module)) {
    if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv && LLVMIsDeclaration(function) == 0)
      all.push_back(signature_of(ir, function));
  }
  return all;
}

}  // namespace accord::mock::exact
