#pragma once

#include <string>
#include <vector>

namespace accord::support {

struct JunitCase {
  enum class Outcome { passed, failed, error, skipped };

  std::string group;
  std::string name;
  Outcome outcome = Outcome::passed;
  std::string message;  // one line
  std::string details;  // the failure's body, or a passed case's output
  double seconds = 0;
};

// A JUnit XML document with one suite.
std::string junit_xml(const std::string& suite, const std::vector<JunitCase>& cases);

}  // namespace accord::support
