// Decides which occasions the armed faults strike.
#pragma once

#include <vector>

#include "config/record.hpp"

namespace accord::mock {

struct Occasion {
  FaultKind kind;
  std::size_t subject = 0;
  std::uint64_t bytes = 0;
  int device = 0;
  // Of a command; 0 otherwise.
  std::uint64_t queue = 0;
  std::uint64_t number = 0;
};

class Faults {
 public:
  Faults(std::uint64_t seed, Ledger& ledger) : seed_(seed), ledger_(ledger) {}

  // Throws InputError.
  void arm(std::string_view text, FaultRecord::Origin origin);
  void disarm(FaultRecord::Origin origin);
  std::uint64_t fired(FaultRecord::Origin origin) const;

  // The first fault that fires, or null. Every fault that matches counts the occasion.
  const FaultSpec* strike(const Occasion& occasion) { return armed_.empty() ? nullptr : search(occasion); }
  // Whether a fault of this kind may still fire.
  bool waiting(FaultKind kind) const;

 private:
  struct Armed {
    FaultSpec spec;
    std::size_t slot;
  };

  const FaultSpec* search(const Occasion& occasion);

  std::uint64_t seed_;
  Ledger& ledger_;
  std::vector<Armed> armed_;
};

}  // namespace accord::mock
