#include "support/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace accord::support {
namespace {

std::string junit_body(const JunitCase& test) {
  using enum JunitCase::Outcome;
  if (test.outcome == passed) {
    return test.details.empty() ? ""
                                : fmt::format("<system-out>{}</system-out>", markup_escaped(test.details));
  }
  const char* element = test.outcome == failed ? "failure" : test.outcome == error ? "error" : "skipped";
  return fmt::format("<{0} message=\"{1}\">{2}</{0}>", element, markup_escaped(test.message),
                     markup_escaped(test.details));
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<JunitCase>& cases) {
  const auto count = [&](JunitCase::Outcome outcome) {
    return std::count_if(cases.begin(), cases.end(),
                         [&](const JunitCase& c) { return c.outcome == outcome; });
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      markup_escaped(suite), cases.size(), count(JunitCase::Outcome::failed),
      count(JunitCase::Outcome::error), count(JunitCase::Outcome::skipped));
  for (const JunitCase& test : cases) {
    xml += fmt::format("  <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                       markup_escaped(test.group), markup_escaped(test.name), test.seconds, junit_body(test));
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace accord::support
