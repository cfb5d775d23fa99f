// Failures that a vendor knows about and has given a reason for.
#pragma once

#include <string>
#include <vector>

#include "runner/report.hpp"

namespace accord::check {

class Waivers {
 public:
  Waivers() = default;
  // Throws InputError with the file and the line.
  explicit Waivers(const std::string& path);

  // Waives the row's failures that a waiver covers. Returns a problem for each waiver whose checks all
  // passed.
  std::vector<std::string> apply(Row& row) const;

 private:
  struct Waiver {
    std::string id;
    std::vector<Interface> interfaces;  // empty for all
    std::string reason;
    std::string place;

    bool covers(Interface interface) const;
  };

  std::vector<Waiver> waivers_;
};

}  // namespace accord::check
