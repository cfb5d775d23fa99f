#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::mock::test {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Runs accord-mock and keeps what it reported.
class Tool : public testing::Test {
 protected:
  int mock(Strings words) {
    std::remove(folder.file("report.json").c_str());
    words.insert(words.begin(), {ACCORD_MOCK, "--json", folder.file("report.json")});
    outcome = support::run({.words = words, .timeout_seconds = 300, .output_limit = 1 << 20});
    return outcome.exit_code;
  }

  int client(const char* name, Strings options = {}) {
    options.insert(options.end(), {"--", MOCK_CLIENT, name});
    return mock(options);
  }

  std::string text_of(const char* name) const { return support::read_text_file(folder.file(name), 1 << 26); }
  Json report() const { return Json::parse(text_of("report.json")); }

  Strings findings() const {
    Strings ids;
    const Json all = report();
    for (const Json& finding : all["findings"]) ids.push_back(finding["id"]);
    return ids;
  }

  std::string scenario(const std::string& text, const char* name = "scenario.toml") const {
    support::write_file(folder.file(name), text);
    return folder.file(name);
  }

  support::TemporaryFolder folder;
  support::Outcome outcome;
};

}  // namespace accord::mock::test
