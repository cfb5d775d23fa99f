#include "runner/selection.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::check {
namespace {

class OnlyPattern {
 public:
  explicit OnlyPattern(std::string_view text)
      : excludes_(support::trim(text).starts_with('!')),
        word_(support::trim(support::trim(text).substr(excludes_ ? 1 : 0))),
        glob_(support::upper(word_)) {
    std::ranges::replace(glob_, '_', '-');
    std::vector<std::string> valid = topic_names();
    valid.insert(valid.end(), kInterfaceNames.begin(), kInterfaceNames.end());
    for (const Requirement& requirement : contract()) {
      for (const Interface interface : requirement.interfaces) {
        if (matches(requirement, interface)) return;
      }
      valid.push_back(requirement.id);
    }
    throw support::InputError("--only: " + support::unknown_word("requirement", word_, valid) +
                              " A pattern is an interface, a topic, or a whole id with * for any text.");
  }

  bool excludes() const { return excludes_; }

  bool matches(const Requirement& requirement, Interface interface) const {
    return support::same_name(word_, name_of(interface)) ||
           support::same_name(word_, requirement.topic_name) ||
           support::same_name(word_, requirement.topic) ||
           fnmatch(glob_.c_str(), requirement.id.c_str(), 0) == 0;
  }

 private:
  bool excludes_;
  std::string word_;
  std::string glob_;
};

}  // namespace

std::vector<std::string> topic_names() {
  std::vector<std::string> names;
  for (const Requirement& requirement : contract()) {
    if (names.empty() || names.back() != requirement.topic_name) names.push_back(requirement.topic_name);
  }
  return names;
}

std::vector<Selected> select_requirements(const std::vector<std::string>& patterns) {
  const std::vector<OnlyPattern> parsed(patterns.begin(), patterns.end());
  const bool by_default = std::ranges::all_of(parsed, &OnlyPattern::excludes);
  const auto is_chosen = [&](const Requirement& requirement, Interface interface) {
    bool chosen = by_default;
    for (const OnlyPattern& pattern : parsed) {
      if (!pattern.matches(requirement, interface)) continue;
      if (pattern.excludes()) return false;
      chosen = true;
    }
    return chosen;
  };
  std::vector<Selected> selection;
  for (const Requirement& requirement : contract()) {
    Selected selected{&requirement, requirement.interfaces, by_default};
    std::erase_if(selected.interfaces,
                  [&](Interface interface) { return !is_chosen(requirement, interface); });
    if (!selected.interfaces.empty()) selection.push_back(std::move(selected));
  }
  if (selection.empty()) throw support::InputError("--only: the patterns leave no requirement");
  return selection;
}

}  // namespace accord::check
