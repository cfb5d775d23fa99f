// Gives each value a second one, which says whether unwritten bytes went into it (see abi.hpp). Tiled kernels
// compute with bytes that they then discard, so only a result that decides something or is stored counts.
#pragma once

#include <map>
#include <set>

#include "exact/compiler/ir.hpp"

namespace accord::mock::exact {

class Taints {
 public:
  // `sources` are the instructions that read memory. Only values that depend on one need a taint.
  Taints(Builder& ir, const Values& sources);

  // An integer, or a vector of them for a vector. Null if the value is always clean.
  Value of(Value value) const;
  Value or_clean(Value value) const;
  void set(Value value, Value taint) { taints_[value] = taint; }
  Type type_for(Type type) const;

  // To and from the form that hooks use.
  Value packed(Value value);
  Value unpacked(Value word, Type type);

  // Reports the value if it is tainted.
  void use(Value value);
  // For an instruction that touches no memory. Those that it uses must have come before, unless it is a phi.
  void propagate(Value instruction);
  void complete_phis();

 private:
  Value shaped(Value taint, Type type);
  Value lane_bits(unsigned lanes) const;
  Value computed_from(const Values& operands, Type type);
  Value copied(Value instruction);

  Builder& ir_;
  std::set<Value> dependent_;
  std::map<Value, Value> taints_;
  Values phis_;
};

}  // namespace accord::mock::exact
