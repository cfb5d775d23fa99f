#include <map>
#include <set>

#include "exact/compiler/stages.hpp"

namespace accord::mock::exact {
namespace {

Value lane_address(Builder& ir, Value access, Type vector, Value lane) {
  Value pointer = LLVMGetOperand(access, opcode_of(access) == LLVMStore ? 1 : 0);
  lane = ir.convert(lane, ir.i64);
  return LLVMBuildGEP2(ir, LLVMGetElementType(vector), pointer, &lane, 1, "");
}

// For each lane of a shuffle, the lane of its first or second operand that it takes; otherwise -1.
std::vector<int> lanes_taken(Value shuffle, int operand) {
  const int width = static_cast<int>(lanes_of(LLVMTypeOf(LLVMGetOperand(shuffle, 0))));
  std::vector<int> lanes(LLVMGetNumMaskElements(shuffle));
  for (unsigned i = 0; i < lanes.size(); ++i) {
    const int lane = LLVMGetMaskValue(shuffle, i) - operand * width;
    lanes[i] = lane >= 0 && lane < width ? lane : -1;
  }
  return lanes;
}

// `p->x = v` and `p->xy = v` load the vector, change it and store it back.
void narrow_store(Builder& ir, Value store) {
  Value changed = LLVMGetOperand(store, 0);
  const LLVMOpcode how = opcode_of(changed);
  if (how != LLVMInsertElement && how != LLVMShuffleVector) return;
  Value old = LLVMGetOperand(changed, 0);
  if (opcode_of(old) != LLVMLoad || LLVMGetOperand(old, 0) != LLVMGetOperand(store, 1) ||
      users_of(old).size() != 1) {
    return;
  }
  Type type = LLVMTypeOf(changed);
  ir.before(store);
  if (how == LLVMInsertElement) {
    ir.store(LLVMGetOperand(changed, 1), lane_address(ir, store, type, LLVMGetOperand(changed, 2)));
  } else {
    const std::vector<int> kept = lanes_taken(changed, 0);
    for (int lane = 0; lane < std::ssize(kept); ++lane) {
      if (kept[lane] != -1 && kept[lane] != lane) return;
    }
    for (int lane = 0; lane < std::ssize(kept); ++lane) {
      if (kept[lane] == -1)
        ir.store(LLVMBuildExtractElement(ir, changed, ir.int32(lane), ""),
                 lane_address(ir, store, type, ir.int32(lane)));
    }
  }
  LLVMInstructionEraseFromParent(store);
  replace(old, LLVMGetUndef(type));
}

// `p->x` and `p->xy` load the vector and pick from it.
void narrow_load(Builder& ir, Value load) {
  const Values users = users_of(load);
  if (users.size() != 1 || LLVMGetOperand(users[0], 0) != load) return;
  Type type = LLVMTypeOf(load);
  Type element = LLVMGetElementType(type);
  if (opcode_of(users[0]) == LLVMExtractElement) {
    ir.before(users[0]);
    replace(users[0], ir.load(element, lane_address(ir, load, type, LLVMGetOperand(users[0], 1))));
    LLVMInstructionEraseFromParent(load);
    return;
  }
  if (opcode_of(users[0]) != LLVMShuffleVector) return;
  const std::vector<int> taken = lanes_taken(users[0], 0);
  std::set<int> lanes(taken.begin(), taken.end());
  lanes.erase(-1);
  if (lanes.size() == lanes_of(type)) return;
  ir.before(load);
  Value vector = LLVMGetUndef(type);
  for (const int lane : lanes) {
    Value part = ir.load(element, lane_address(ir, load, type, ir.int32(lane)));
    vector = LLVMBuildInsertElement(ir, vector, part, ir.int32(lane), "");
  }
  replace(load, vector);
}

}  // namespace

void narrow_vector_accesses(LLVMModuleRef module) {
  Builder ir(module);
  for (const LLVMOpcode kind : {LLVMStore, LLVMLoad}) {
    for (Value function : functions_of(module)) {
      Values accesses = instructions_of(function);
      std::erase_if(accesses, [kind](Value access) {
        if (opcode_of(access) != kind) return true;
        const bool store = kind == LLVMStore;
        return !is_vector(LLVMTypeOf(store ? LLVMGetOperand(access, 0) : access)) ||
               LLVMIsAAllocaInst(LLVMGetOperand(access, store ? 1 : 0)) != nullptr;
      });
      for (Value access : accesses) (kind == LLVMStore ? narrow_store : narrow_load)(ir, access);
    }
  }
}

}  // namespace accord::mock::exact
