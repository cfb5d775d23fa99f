// Runs kernels on the exact engine directly, with no API between.
#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "exact/launch.hpp"

namespace accord::mock::exact {

template <class T>
struct Array {
  explicit Array(std::size_t count, bool is_written = true) : values(count) {
    if (is_written) written.add({0, count * sizeof(T)});
  }

  View view() {
    const std::size_t size = values.size() * sizeof(T);
    return {{this, reinterpret_cast<std::byte*>(values.data()), size, &written}, 0, size};
  }

  std::vector<T> values;
  ByteSet written;
};

template <class T>
Operand value_of(T value) {
  return {std::string(reinterpret_cast<const char*>(&value), sizeof value)};
}

inline Operand pointer_to(const View& view) { return {value_of(view.extent.data + view.offset).bytes, view}; }

template <class T>
Operand pointer_to(Array<T>& array) {
  return pointer_to(array.view());
}

inline Grid line_of(std::size_t items, std::size_t group) { return {1, {}, {items, 1, 1}, {group, 1, 1}}; }

inline Module compiled(const std::string& source, const std::string& options = "") {
  Module module = Compiler(KERNEL_COMPILER).compile({{source, options}}, "k");
  if (!module.library) throw std::runtime_error(module.description.problem + "\n" + module.description.log);
  return module;
}

// "race x 4..8 line 3 item 0, line 5 item 1".
inline std::vector<std::string> defects_in(const Result& result) {
  constexpr std::array kNames = {"outside", "vacant",  "read-only", "unwritten",
                                 "race",    "in step", "divergence"};
  std::vector<std::string> texts;
  for (const Defect& defect : result.defects) {
    std::string text = kNames.at(static_cast<std::size_t>(defect.kind));
    if (defect.kind != Defect::Kind::divergence)
      text += " " + defect.name + " " + std::to_string(defect.start) + ".." + std::to_string(defect.end);
    for (const Witness& witness : defect.witnesses) {
      text += &witness == defect.witnesses.data() ? " line " : ", line ";
      text += std::to_string(witness.site.line) + " item " + std::to_string(witness.item[0]);
    }
    texts.push_back(text);
  }
  return texts;
}

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

}  // namespace accord::mock::exact
