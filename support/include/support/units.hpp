// Quantities as people write them: any letter case, with or without a space. Parsers throw InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace accord::support {

// "5us", "5 µs", "1.5 s", "2 min", "1h". Only 0 needs no unit.
std::uint64_t parse_nanoseconds(std::string_view text);
// "4096", "64 kB", "1GiB". kB to TB are powers of 1000, and KiB to TiB powers of 1024.
std::uint64_t parse_bytes(std::string_view text);
// "12.5 GB/s", "3 TiB/s".
double parse_bytes_per_second(std::string_view text);

std::string format_nanoseconds(std::uint64_t nanoseconds);
std::string format_bytes(std::uint64_t bytes);

}  // namespace accord::support
