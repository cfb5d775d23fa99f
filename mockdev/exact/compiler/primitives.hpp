// What the engine offers a kernel, as instructions. OpenCL's functions and inline PTX come down to these.
#pragma once

#include "exact/compiler/ir.hpp"

namespace accord::mock::exact {

Value read_id(Builder& ir, int id, Type type);
Value atomic_update(Builder& ir, LLVMAtomicRMWBinOp how, Value pointer, Value operand);
// `mask` has the lanes that take part. result(i) reads what the operation gave.
void warp_operation(Builder& ir, WarpOperation operation, Value mask, const Values& operands);
Value warp_result(Builder& ir, int index, Type type);

// ptx.cpp. Returns the value of a call of inline assembly.
Value lower_ptx(Builder& ir, Value call);

}  // namespace accord::mock::exact
