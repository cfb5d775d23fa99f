// The files of accord-record, as programs. docs/check/recordings.md has the format.
#pragma once

#include <string_view>

#include "programs/program.hpp"

namespace accord::check {

inline constexpr std::size_t kMostRecordingBytes = kGiB;

// The calls of each runtime. Their handles never mix, so each is a program of its own.
struct Recording {
  Program offload;
  Program acc;

  // Without the kernels, unless the interface has them.
  Program program_for(Interface interface) const;
};

// Both throw InputError, with the name and the line.
Recording parse_recording(std::string_view text, const std::string& name);
Recording load_recording(const std::string& path);

}  // namespace accord::check
