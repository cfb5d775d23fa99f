// Follows a pointer back to the parameter or variable that it came from.
#pragma once

#include <map>
#include <set>

#include "exact/compiler/ir.hpp"

namespace accord::mock::exact {

class Provenance {
 public:
  // `regions` has the number of each parameter and variable that is checked.
  Provenance(LLVMModuleRef module, std::map<Value, int> regions)
      : ir_(module), regions_(std::move(regions)) {}

  // Every value that it may have come from.
  std::set<Value> roots(Value pointer) const;
  // kUnknownRegion for a root that is none.
  int region_of_root(Value root) const;
  // The region's number at run time.
  Value region(Value pointer);
  // Of the numbers that region() may have given so far.
  int region_count() const { return 1 + static_cast<int>(regions_.size()) + unknown_roots_; }

 private:
  Builder ir_;
  std::map<Value, int> regions_;
  std::map<Value, Value> computed_;
  int unknown_roots_ = 0;
};

}  // namespace accord::mock::exact
