// Runs accord-check as a user does.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::check {

using ::testing::HasSubstr;
using ::testing::Not;

class Tool : public ::testing::Test {
 protected:
  static std::string backend(const std::string& name) {
    return std::string(BACKEND_FOLDER) + "/lib" + name + ".so";
  }

  support::Outcome run(std::vector<std::string> words, const std::string& unruly = "") const {
    words.insert(words.begin(), ACCORD_CHECK);
    return support::run({.words = words, .environment = {{"UNRULY", unruly}}, .output_limit = 1 << 20});
  }

  // Runs it with --json.
  support::Outcome check(std::vector<std::string> words, const std::string& unruly = "") const {
    words.insert(words.end(), {"--json", folder.file("report.json")});
    return run(words, unruly);
  }

  std::string text_of(const std::string& name) const {
    return support::read_text_file(folder.file(name), 1 << 24);
  }
  nlohmann::json report() const { return nlohmann::json::parse(text_of("report.json")); }

  std::string verdict(const std::string& id) const {
    const nlohmann::json rows = report().at("requirements");
    for (const auto& row : rows) {
      if (row.at("id") == id) return row.at("verdict");
    }
    return "absent";
  }

  std::string file_with(const std::string& name, const std::string& text) const {
    support::write_file(folder.file(name), text);
    return folder.file(name);
  }

  support::TemporaryFolder folder;
};

}  // namespace accord::check
