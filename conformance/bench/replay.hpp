// The time of a recording on each backend. accord-check replays it, and checks the results first.
#pragma once

#include "results.hpp"
#include "worker.hpp"

namespace accord::bench {

Row replay_row(const std::string& path);

/// Throws InputError if the recording or a backend cannot be used.
Line measure_replay(const Row& row, const std::vector<WorkerSetup>& setups, int rounds);

}  // namespace accord::bench
