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

 private:
  Builder ir_;
  std::map<Value, int> regions_;
  std::map<Value, Value> computed_;
};

}  // namespace accord::mock::exact
