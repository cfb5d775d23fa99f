// Sends every access that may leave the work-item's own memory through a hook.
#include <llvm-c/DebugInfo.h>

#include <algorithm>

#include "exact/compiler/provenance.hpp"
#include "exact/compiler/stages.hpp"
#include "exact/compiler/taints.hpp"

namespace accord::mock::exact {
namespace {

// Each instruction comes after those that it uses, phis apart.
Values in_order_of_use(Value function) {
  std::vector<LLVMBasicBlockRef> finished;
  std::set<LLVMBasicBlockRef> seen = {LLVMGetEntryBasicBlock(function)};
  for (std::vector<std::pair<LLVMBasicBlockRef, unsigned>> path = {{*seen.begin(), 0}}; !path.empty();) {
    auto& [block, next] = path.back();
    Value last = LLVMGetBasicBlockTerminator(block);
    if (next == LLVMGetNumSuccessors(last)) {
      finished.push_back(block);
      path.pop_back();
    } else if (LLVMBasicBlockRef successor = LLVMGetSuccessor(last, next++); seen.insert(successor).second) {
      path.emplace_back(successor, 0);
    }
  }
  Values all;
  std::reverse(finished.begin(), finished.end());
  for (LLVMBasicBlockRef block : finished) {
    for (Value i = LLVMGetFirstInstruction(block); i != nullptr; i = LLVMGetNextInstruction(i))
      all.push_back(i);
  }
  return all;
}

bool reads_memory(Value instruction) {
  const LLVMOpcode how = opcode_of(instruction);
  return how == LLVMLoad || how == LLVMAtomicRMW || how == LLVMAtomicCmpXchg;
}

// The loads from which a compare-and-swap loop takes its first guess. A stale one only costs a round.
std::set<Value> first_guesses(const Values& instructions) {
  std::set<Value> seen;
  Values open;
  for (Value instruction : instructions) {
    if (opcode_of(instruction) == LLVMAtomicCmpXchg) open.push_back(LLVMGetOperand(instruction, 1));
  }
  while (!open.empty()) {
    Value value = open.back();
    open.pop_back();
    const LLVMOpcode how = opcode_of(value);
    if (!seen.insert(value).second || (how != LLVMPHI && how != LLVMBitCast && how != LLVMSelect)) continue;
    for (int i = 0; i < LLVMGetNumOperands(value); ++i) open.push_back(LLVMGetOperand(value, i));
  }
  return seen;
}

class Instrumenter {
 public:
  Instrumenter(LLVMModuleRef module, std::map<Value, int> regions, Description& description)
      : ir_(module), provenance_(module, std::move(regions)), description_(description) {
    shadows_[LLVMGetNamedGlobal(module, kOperandsSymbol)] = 8 * kOperandCount;
  }

  void run(Value function) {
    const Values arrays = make_room_for_taints(function);
    const Values instructions = in_order_of_use(function);
    Values sources = instructions;
    std::erase_if(sources, [this](Value i) {
      return !reads_memory(i) ||
             (is_private(LLVMGetOperand(i, 0)) && shadow_distance(LLVMGetOperand(i, 0)) == 0);
    });
    Taints taints(ir_, sources);
    taints_ = &taints;
    guesses_ = first_guesses(instructions);
    ir_.before(instructions.front());
    slot_ = ir_.allocate(kWidestAccess, 16);
    for (Value instruction : instructions) visit(instruction);
    taints.complete_phis();
    for (Value array : arrays) {
      ir_.before(LLVMGetNextInstruction(array));
      LLVMBuildMemSet(ir_, shadow_of(array), LLVMConstNull(ir_.i8), ir_.int64(shadows_[array]), 16);
    }
    for (Value instruction : std::exchange(replaced_, {})) LLVMInstructionEraseFromParent(instruction);
    description_.written_regions.assign(written_.begin(), written_.end());
    description_.region_count = provenance_.region_count();
  }

 private:
  // A private array that stays in memory has its taints behind it.
  Values make_room_for_taints(Value function) {
    Values arrays;
    for (Value instruction : instructions_of(function)) {
      if (callee_of(instruction).starts_with("llvm.lifetime")) LLVMInstructionEraseFromParent(instruction);
    }
    for (Value old : instructions_of(function)) {
      if (opcode_of(old) != LLVMAlloca) continue;
      if (LLVMIsAConstantInt(LLVMGetOperand(old, 0)) == nullptr)
        throw Unsupported("an array's size is not constant");
      const std::size_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(old, 0));
      const std::size_t size = (count * ir_.room_for(LLVMGetAllocatedType(old)) + 15) / 16 * 16;
      ir_.before(old);
      Value doubled = ir_.allocate(2 * size, std::max(LLVMGetAlignment(old), 16U));
      arrays.push_back(doubled);
      replace(old, doubled);
      shadows_[doubled] = size;
      description_.private_memory += 2 * size + LLVMGetAlignment(doubled);
    }
    return arrays;
  }

  bool is_private(Value pointer) const {
    const std::set<Value> roots = provenance_.roots(pointer);
    return std::all_of(roots.begin(), roots.end(), [this](Value root) {
      if (LLVMIsAArgument(root) != nullptr) return provenance_.region_of_root(root) == kPrivateRegion;
      return opcode_of(root) == LLVMAlloca ||
             (LLVMIsAGlobalVariable(root) != nullptr && provenance_.region_of_root(root) == kUnknownRegion);
    });
  }

  // 0 if its taints are not kept.
  std::size_t shadow_distance(Value pointer) const {
    const std::set<Value> roots = provenance_.roots(pointer);
    const auto found = roots.size() == 1 ? shadows_.find(*roots.begin()) : shadows_.end();
    return found != shadows_.end() ? found->second : 0;
  }

  Value shadow_of(Value pointer) {
    const std::size_t distance = shadow_distance(pointer);
    return distance != 0 ? ir_.offset(pointer, ir_.int64(distance)) : LLVMConstNull(ir_.pointer);
  }

  // Integers as wide as the elements. Null where a taint has no room, and is dropped.
  Type shadow_type(Type type) const {
    Type element = is_vector(type) ? LLVMGetElementType(type) : type;
    const LLVMTypeKind kind = LLVMGetTypeKind(element);
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || ir_.size_of(element) % 4 != 0)
      return nullptr;
    Type integer = LLVMIntType(8 * ir_.size_of(element));
    return is_vector(type) ? LLVMVectorType(integer, lanes_of(type)) : integer;
  }

  Value region(Value pointer, bool writes) {
    if (is_private(pointer)) return ir_.int32(kPrivateRegion);
    if (writes) {
      for (Value root : provenance_.roots(pointer)) written_.insert(provenance_.region_of_root(root));
    }
    taints_->use(pointer);
    return provenance_.region(pointer);
  }

  Value site(Value instruction, Action action, Type type = nullptr) {
    unsigned length = 0;
    const char* file = LLVMGetDebugLocFilename(instruction, &length);
    Site made{action, length > 0 ? std::string(file, length) : "", LLVMGetDebugLocLine(instruction)};
    if (made.file == "<source>") made.file.clear();
    if (type != nullptr) {
      made.size = ir_.size_of(type);
      made.lanes = lanes_of(type);
      if (made.size > kWidestAccess || made.lanes > 32) throw Unsupported("it accesses too wide a value");
    }
    // Two barriers on one line are still two.
    const auto [place, fresh] = numbers_.emplace(made, description_.sites.size());
    if (fresh || action == Action::barrier) {
      place->second = description_.sites.size();
      description_.sites.push_back(made);
    }
    if (description_.sites.size() > UINT16_MAX) throw Unsupported("it has too many lines");
    return ir_.int32(place->second);
  }

  // Points the instruction at what the hook returns.
  void redirect(Value access, Hook hook, Action action, Type type) {
    Value pointer = LLVMGetOperand(access, 0);
    std::array<Type, 2> parts = {ir_.pointer, ir_.i64};
    Value both =
        ir_.call_hook(hook, LLVMStructType(parts.data(), parts.size(), 0),
                      {region(pointer, action >= Action::update), site(access, action, type), pointer});
    LLVMSetOperand(access, 0, ir_.convert(LLVMBuildExtractValue(ir_, both, 0, ""), LLVMTypeOf(pointer)));
    taints_->set(access, taints_->unpacked(LLVMBuildExtractValue(ir_, both, 1, ""), type));
  }

  void visit_load(Value load) {
    Value pointer = LLVMGetOperand(load, 0);
    Type type = LLVMTypeOf(load);
    if (is_private(pointer)) {
      if (shadow_distance(pointer) == 0 || shadow_type(type) == nullptr) return;
      Value wide = ir_.load(shadow_type(type), shadow_of(pointer));
      return taints_->set(load, LLVMBuildIntCast2(ir_, wide, taints_->type_for(type), 0, ""));
    }
    const std::size_t size = ir_.size_of(type);
    if (LLVMGetVolatile(load) != 0 || LLVMGetOrdering(load) != LLVMAtomicOrderingNotAtomic ||
        guesses_.contains(load)) {
      redirect(load, kAtomic, Action::peek, type);
    } else {
      redirect(load, size == 4 ? kLoad4 : size == 8 ? kLoad8 : kLoad, Action::read, type);
    }
    LLVMSetOrdering(load, LLVMAtomicOrderingNotAtomic);
    LLVMSetAlignment(load, 1);
  }

  void visit_store(Value store) {
    Value value = LLVMGetOperand(store, 0);
    Value pointer = LLVMGetOperand(store, 1);
    Type type = LLVMTypeOf(value);
    if (is_private(pointer)) {
      if (shadow_distance(pointer) == 0) return;
      Type wide = shadow_type(type);
      ir_.store(wide != nullptr ? LLVMBuildIntCast2(ir_, taints_->or_clean(value), wide, 0, "")
                                : LLVMConstNull(type),
                shadow_of(pointer));
      return;
    }
    const std::size_t size = ir_.size_of(type);
    const bool atomic = LLVMGetOrdering(store) != LLVMAtomicOrderingNotAtomic;
    if (atomic) {
      Value exchange =
          LLVMBuildAtomicRMW(ir_, LLVMAtomicRMWBinOpXchg, pointer, value, LLVMAtomicOrderingMonotonic, 1);
      ir_.before(exchange);
      redirect(exchange, kAtomic, Action::exchange, type);
    } else {
      ir_.store(value, slot_, 16);
      ir_.call_hook(
          size == 4   ? kStore4
          : size == 8 ? kStore8
                      : kStore,
          ir_.none,
          {region(pointer, true), site(store, Action::write, type), pointer, slot_, taints_->packed(value)});
    }
    replaced_.push_back(store);
  }

  void visit_atomic(Value atomic) {
    if (is_private(LLVMGetOperand(atomic, 0))) return;
    Value operand = LLVMGetOperand(atomic, LLVMGetNumOperands(atomic) - 1);
    taints_->use(operand);
    const bool blind =
        opcode_of(atomic) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpXchg;
    redirect(atomic, kAtomic, blind ? Action::exchange : Action::update, LLVMTypeOf(operand));
  }

  // memcpy, memmove and memset, which stand for the assignment of a structure.
  void visit_transfer(Value call, bool fills) {
    Value target = LLVMGetOperand(call, 0);
    Value source = LLVMGetOperand(call, 1);
    Value size = ir_.convert(LLVMGetOperand(call, 2), ir_.i64);
    if (is_private(target) && (fills || is_private(source))) {
      if (shadow_distance(target) == 0) return;
      if (fills || shadow_distance(source) == 0) {
        LLVMBuildMemSet(ir_, shadow_of(target), LLVMConstNull(ir_.i8), size, 1);
      } else {
        LLVMBuildMemMove(ir_, shadow_of(target), 1, shadow_of(source), 1, size);
      }
      return;
    }
    Values arguments = {size, region(target, true), site(call, Action::write), target};
    if (fills) {
      arguments.push_back(ir_.convert(source, ir_.i32));
    } else {
      arguments.insert(arguments.end(), {region(source, false), site(call, Action::read), source,
                                         shadow_of(is_private(target) ? target : source)});
    }
    ir_.call_hook(fills ? kFill : kCopy, ir_.none, arguments);
    replaced_.push_back(call);
  }

  // A GPU gives some value where the host would stop with SIGFPE.
  void guard_division(Value division) {
    Value dividend = LLVMGetOperand(division, 0);
    Value divisor = LLVMGetOperand(division, 1);
    Type type = LLVMTypeOf(divisor);
    Value minus_one = LLVMConstAllOnes(type);
    Value bad = ir_.compare(LLVMIntEQ, divisor, LLVMConstNull(type));
    if (opcode_of(division) == LLVMSDiv || opcode_of(division) == LLVMSRem) {
      Value own_negative = ir_.compare(LLVMIntEQ, dividend, LLVMBuildNeg(ir_, dividend, ""));
      bad = ir_.apply(LLVMOr, bad,
                      ir_.apply(LLVMAnd, own_negative, ir_.compare(LLVMIntEQ, divisor, minus_one)));
    }
    LLVMSetOperand(division, 1, ir_.select(bad, LLVMConstNeg(minus_one), divisor));
  }

  void visit(Value instruction) {
    const LLVMOpcode how = opcode_of(instruction);
    const std::string callee = callee_of(instruction);
    ir_.before(instruction);
    if (how == LLVMLoad) return visit_load(instruction);
    if (how == LLVMStore) return visit_store(instruction);
    if (reads_memory(instruction)) return visit_atomic(instruction);
    if (callee.starts_with("llvm.mem")) return visit_transfer(instruction, callee.starts_with("llvm.memset"));
    if (callee == kBarrierCall || callee == kWarpCall) {
      Values arguments = arguments_of(instruction);
      arguments.insert(arguments.begin(), site(instruction, Action::barrier));
      ir_.call_hook(callee == kBarrierCall ? kBarrier : kWarp, ir_.none, arguments);
      return replaced_.push_back(instruction);
    }
    taints_->propagate(instruction);
    if (how == LLVMSDiv || how == LLVMSRem || how == LLVMUDiv || how == LLVMURem) guard_division(instruction);
  }

  Builder ir_;
  Provenance provenance_;
  Description& description_;
  std::map<Value, std::size_t> shadows_;  // how far behind each private object its taints lie
  std::map<Site, std::size_t> numbers_;
  std::set<int> written_;

  Taints* taints_ = nullptr;
  std::set<Value> guesses_;
  Value slot_ = nullptr;  // where a store's hook finds the value
  Values replaced_;
};

// Numbers the regions, and exports the variables' addresses.
std::map<Value, int> number_regions(LLVMModuleRef module, Value kernel, Description& description) {
  const Builder ir(module);
  std::map<Value, int> regions;
  int number = kUnknownRegion;
  for (const Signature::Parameter& parameter : description.kernels.front().parameters) {
    Value value = LLVMGetParam(kernel, number++);
    regions[value] = parameter.space == Space::own ? kPrivateRegion : number;
  }
  Values addresses;
  for (Value variable : variables_of(module)) {
    const Space space = space_of(variable);
    const std::string name = name_of(variable);
    if (space == Space::own) continue;
    // Each kernel is a module of its own.
    if (space == Space::global && LLVMIsGlobalConstant(variable) == 0)
      throw Unsupported("it shares the variable " + name + " with other kernels");
    if (LLVMIsDeclaration(variable) != 0) throw Unsupported("it lacks the variable " + name);
    regions[variable] = ++number;
    addresses.push_back(LLVMConstPointerCast(variable, ir.pointer));
    description.variables.push_back({name.substr(name.find('.') + 1),
                                     space == Space::local ? space : Space::constant,
                                     ir.room_for(LLVMGlobalGetValueType(variable))});
  }
  Value table = LLVMAddGlobal(module, LLVMArrayType(ir.pointer, addresses.size()), kVariablesSymbol);
  LLVMSetInitializer(table, LLVMConstArray(ir.pointer, addresses.data(), addresses.size()));
  return regions;
}

}  // namespace

void instrument(LLVMModuleRef module, const Values& functions, Description& description) {
  Instrumenter instrumenter(module, number_regions(module, functions.front(), description), description);
  for (Value function : functions) instrumenter.run(function);
}

}  // namespace accord::mock::exact
