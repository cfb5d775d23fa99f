// Values on a command line. Errors are InputErrors that start with `name`, the option's.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace accord::support {

// Always decimal: "010" is ten, and "0x10" is refused.
std::uint64_t parse_integer(std::string_view name, std::string_view text, std::uint64_t least,
                            std::uint64_t most);
// Decimal and finite.
double parse_number(std::string_view name, std::string_view text, double least, double most);
// A time of 0 or more, in seconds unless it has a unit: "2.5", "500 ms", "2min".
double parse_seconds(std::string_view name, std::string_view text);

// Refuses `--json ""` and `--json=`, which come from an unset variable. CLI11 would take the first for no
// option at all, and give the second the next word.
void refuse_empty_values(std::span<char* const> words);

struct FileOption {
  std::string name;
  std::string path;  // empty if the option was not given
};

// Fails now if a report could not be written later, or would replace another report or an input.
void require_report_files(const std::vector<FileOption>& reports, const std::vector<FileOption>& inputs = {});

}  // namespace accord::support
