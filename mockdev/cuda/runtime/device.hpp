// A device with its one context, and which of them each thread uses.
#pragma once

#include <bitset>
#include <map>

#include "core/command.hpp"

namespace accord::mock::cuda {

struct Stream;
using StreamPtr = std::shared_ptr<Stream>;

struct Device {
  // Keeps the first error of a command for good, as CUDA does.
  void fail(int code);
  void require_sound();

  int index = 0;
  int sticky = 0;
  std::uint64_t resets = 0;
  unsigned flags = 0;
  std::array<std::size_t, 3> limits = {1 << 10, 1 << 20, 8 << 20};  // by cudaLimit
  std::bitset<kMaxDevices> peers;                                   // whose memory its kernels may use
  int contexts = 0;  // that the program has created or retained

  StreamPtr legacy;
  std::map<std::uint64_t, StreamPtr>
      busy;            // by id: those, destroyed or not, with work that no wait has covered
  CommandPtr barrier;  // before all later work of the device
};

// These three throw if there is no such device.
Device& device_at(int index);
Device& current_device();
// As any call of the runtime does, which lets the driver's calls go without cuInit and a context.
Device& activate_device();
void require_context();

}  // namespace accord::mock::cuda
