#include <map>

#include "exact/compiler/primitives.hpp"
#include "exact/compiler/stages.hpp"

namespace accord::mock::exact {

Value read_id(Builder& ir, int id, Type type) {
  return ir.convert(ir.load(ir.i64, ir.word(kIdsSymbol, ir.int64(id)), 8), type);
}

Value atomic_update(Builder& ir, LLVMAtomicRMWBinOp how, Value pointer, Value operand) {
  return LLVMBuildAtomicRMW(ir, how, pointer, operand, LLVMAtomicOrderingMonotonic, 1);
}

void warp_operation(Builder& ir, WarpOperation operation, Value mask, const Values& operands) {
  for (int i = 0; i < std::ssize(operands); ++i)
    ir.store(ir.convert(operands[i], ir.i64), ir.word(kOperandsSymbol, ir.int64(i)), 8);
  ir.call(kWarpCall, ir.none, {ir.int32(static_cast<int>(operation)), ir.convert(mask, ir.i64)});
}

Value warp_result(Builder& ir, int index, Type type) {
  return ir.convert(ir.load(ir.i64, ir.word(kOperandsSymbol, ir.int64(index)), 8), type);
}

namespace {

struct BuiltinCall {
  std::string name;        // without the mangling
  std::string parameters;  // mangled
  Values arguments;
  Type result;
};

BuiltinCall builtin_call(Value call) {
  BuiltinCall parsed{callee_of(call), "", arguments_of(call), LLVMTypeOf(call)};
  if (parsed.name.starts_with("_Z") && std::isdigit(parsed.name[2]) != 0) {
    std::size_t digits = 0;
    const std::size_t size = std::stoul(parsed.name.substr(2), &digits);
    parsed.parameters = parsed.name.substr(2 + digits + size);
    parsed.name = parsed.name.substr(2 + digits, size);
  }
  return parsed;
}

bool remove_prefix(std::string& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.erase(0, prefix.size());
  return found;
}

Value linear_id(Builder& ir, int ids, int sizes) {
  Value sum = ir.int64(0);
  for (int i = 2; i >= 0; --i) {
    Value id = read_id(ir, ids + i, ir.i64);
    if (ids == kGlobalId) id = ir.apply(LLVMSub, id, read_id(ir, kGlobalOffset + i, ir.i64));
    sum = ir.apply(LLVMAdd, ir.apply(LLVMMul, sum, read_id(ir, sizes + i, ir.i64)), id);
  }
  return sum;
}

Value lower_id(Builder& ir, const BuiltinCall& call) {
  static const std::map<std::string, Id> kFunctions = {
      {"get_local_id", kLocalId},           {"get_group_id", kGroupId},
      {"get_global_id", kGlobalId},         {"get_local_size", kLocalSize},
      {"get_num_groups", kGroupCount},      {"get_global_size", kGlobalSize},
      {"get_global_offset", kGlobalOffset}, {"get_enqueued_local_size", kLocalSize}};
  static const std::map<std::string, Id> kRegisters = {
      {"tid.", kLocalId}, {"ctaid.", kGroupId}, {"ntid.", kLocalSize}, {"nctaid.", kGroupCount}};
  if (const auto found = kFunctions.find(call.name); found != kFunctions.end()) {
    Value valid = ir.compare(LLVMIntULT, call.arguments[0], ir.int32(3));
    Value index =
        ir.apply(LLVMAdd, ir.select(valid, call.arguments[0], ir.int32(0)), ir.int32(found->second));
    const bool counts = found->second >= kLocalSize && found->second != kGlobalOffset;
    return ir.select(valid, ir.load(ir.i64, ir.word(kIdsSymbol, index), 8), ir.int64(counts ? 1 : 0));
  }
  if (std::string name = call.name; remove_prefix(name, "llvm.nvvm.read.ptx.sreg.")) {
    const auto found = kRegisters.find(name.substr(0, name.size() - 1));
    if (found != kRegisters.end()) return read_id(ir, found->second + (name.back() - 'x'), call.result);
  }
  if (call.name == "get_work_dim") return read_id(ir, kDimensions, call.result);
  if (call.name == "get_local_linear_id") return linear_id(ir, kLocalId, kLocalSize);
  if (call.name == "get_global_linear_id") return linear_id(ir, kGlobalId, kGlobalSize);
  if (call.name == "__accord_lane") return read_id(ir, kLane, call.result);
  if (call.name == "__accord_warp_size") return read_id(ir, kWarpSize, call.result);
  return nullptr;
}

Value compare_and_swap(Builder& ir, Value pointer, Value expected, Value wanted) {
  Type bits = LLVMIntType(8 * ir.size_of(LLVMTypeOf(wanted)));
  return LLVMBuildAtomicCmpXchg(ir, pointer, ir.convert(expected, bits), ir.convert(wanted, bits),
                                LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, 1);
}

// Those of OpenCL 1.2, and those of 2.0 that follow C11.
Value lower_atomic(Builder& ir, const BuiltinCall& call) {
  static const std::map<std::string, LLVMAtomicRMWBinOp> kOperations = {
      {"add", LLVMAtomicRMWBinOpAdd},       {"inc", LLVMAtomicRMWBinOpAdd},
      {"sub", LLVMAtomicRMWBinOpSub},       {"dec", LLVMAtomicRMWBinOpSub},
      {"and", LLVMAtomicRMWBinOpAnd},       {"or", LLVMAtomicRMWBinOpOr},
      {"xor", LLVMAtomicRMWBinOpXor},       {"min", LLVMAtomicRMWBinOpMin},
      {"max", LLVMAtomicRMWBinOpMax},       {"xchg", LLVMAtomicRMWBinOpXchg},
      {"exchange", LLVMAtomicRMWBinOpXchg}, {"store", LLVMAtomicRMWBinOpXchg}};
  std::string name = call.name;
  if (!remove_prefix(name, "atomic_") && !remove_prefix(name, "atom_")) return nullptr;
  remove_prefix(name, "fetch_");
  const Values& given = call.arguments;
  const std::size_t c11 = call.parameters.find("_Atomic");
  bool relaxed = c11 == std::string::npos;
  if (name.ends_with("_explicit")) {
    name.resize(name.rfind('_'));
    relaxed = given.at(name == "load" || name.starts_with("flag") ? 1
                       : name.starts_with("compare")              ? 3
                                                                  : 2) == ir.int32(0);
  }
  if (!relaxed) ir.call_hook(kFence, ir.none, {});

  if (name == "init") return ir.store(given[1], given[0]);
  if (name == "load") {
    Value load = ir.load(call.result, given[0]);
    LLVMSetVolatile(load, 1);
    return load;
  }
  if (name == "cmpxchg")
    return LLVMBuildExtractValue(ir, compare_and_swap(ir, given[0], given[1], given[2]), 0, "");
  if (name.starts_with("compare_exchange")) {
    Value both = compare_and_swap(ir, given[0], ir.load(LLVMTypeOf(given[2]), given[1]), given[2]);
    ir.store(LLVMBuildExtractValue(ir, both, 0, ""), given[1]);
    return LLVMBuildExtractValue(ir, both, 1, "");
  }
  if (name.starts_with("flag")) {
    Value old = atomic_update(ir, LLVMAtomicRMWBinOpXchg, given[0], ir.int32(name == "flag_clear" ? 0 : 1));
    return ir.compare(LLVMIntNE, old, ir.int32(0));
  }
  const auto found = kOperations.find(name);
  if (found == kOperations.end()) return nullptr;
  LLVMAtomicRMWBinOp how = found->second;
  const char type = c11 != std::string::npos ? call.parameters[c11 + 7] : call.parameters.back();
  if (type == 'j' || type == 'm') {
    if (how == LLVMAtomicRMWBinOpMin) how = LLVMAtomicRMWBinOpUMin;
    if (how == LLVMAtomicRMWBinOpMax) how = LLVMAtomicRMWBinOpUMax;
  }
  return atomic_update(ir, how, given[0], given.size() > 1 ? given[1] : LLVMConstInt(call.result, 1, 0));
}

Value lower_synchronisation(Builder& ir, const BuiltinCall& call) {
  const std::string& name = call.name;
  const Values& given = call.arguments;
  if (name == "barrier" || name == "work_group_barrier" || name == "llvm.nvvm.barrier0")
    return ir.call(kBarrierCall, ir.none, {});
  if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence" ||
      name == "atomic_work_item_fence" || name.starts_with("llvm.nvvm.membar")) {
    return ir.call_hook(kFence, ir.none, {});
  }
  // For the headers of languages with warps. Each takes the mask of lanes first.
  static const std::map<std::string, WarpOperation> kWarpFunctions = {
      {"__accord_sync_warp", WarpOperation::sync},
      {"__accord_shuffle", WarpOperation::shuffle},
      {"__accord_ballot", WarpOperation::ballot}};
  const auto found = kWarpFunctions.find(name);
  if (found == kWarpFunctions.end()) return nullptr;
  warp_operation(ir, found->second, given.at(0), {given.begin() + 1, given.end()});
  return warp_result(ir, 0, call.result == ir.none ? ir.i64 : call.result);
}

// The hook gets the format, and each value in a slot of its own.
Value lower_printf(Builder& ir, const BuiltinCall& call) {
  if (call.name != "printf") return nullptr;
  Value slots = ir.allocate(kWidestAccess * call.arguments.size(), 16);
  std::string sizes;  // of each value's elements
  for (std::size_t i = 1; i < call.arguments.size(); ++i) {
    Type type = LLVMTypeOf(call.arguments[i]);
    ir.store(call.arguments[i], ir.offset(slots, ir.int64(kWidestAccess * (i - 1))));
    sizes += static_cast<char>(ir.size_of(is_vector(type) ? LLVMGetElementType(type) : type));
  }
  return ir.call_hook(kPrint, ir.i32,
                      {call.arguments[0], slots, LLVMBuildGlobalString(ir, sizes.c_str(), "")});
}

// libclc lacks these.
Value lower_others(Builder& ir, const BuiltinCall& call) {
  if (call.name == "prefetch") return ir.int32(0);
  if (call.name == "__accord_trap") return ir.call_hook(kTrap, ir.none, call.arguments);
  if (call.name != "mad_hi" || is_vector(call.result)) return nullptr;
  Value high = ir.call("_Z6mul_hi" + call.parameters.substr(0, 2), call.result,
                       {call.arguments[0], call.arguments[1]});
  return ir.apply(LLVMAdd, high, call.arguments[2]);
}

}  // namespace

void lower_builtins(LLVMModuleRef module) {
  Builder ir(module);
  for (Value function : functions_of(module)) {
    for (Value call : instructions_of(function)) {
      if (opcode_of(call) != LLVMCall) continue;
      Value callee = LLVMGetCalledValue(call);
      ir.before(call);
      if (LLVMIsAInlineAsm(callee) != nullptr) {
        replace(call, lower_ptx(ir, call));
      } else if (LLVMIsAFunction(callee) != nullptr && LLVMIsDeclaration(callee) != 0) {
        const BuiltinCall parsed = builtin_call(call);
        for (const auto lower : {lower_id, lower_synchronisation, lower_atomic, lower_printf, lower_others}) {
          Value value = lower(ir, parsed);
          if (value == nullptr) continue;
          replace(call, value);
          break;
        }
      }
    }
  }
}

}  // namespace accord::mock::exact
