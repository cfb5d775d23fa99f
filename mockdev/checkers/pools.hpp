// Buffers of which a pool hands out pieces, as its annotations tell.
#pragma once

#include "checkers/shadow.hpp"
#include "core/journal.hpp"

namespace accord::mock {

// Makes the bytes a new allocation, as far as commands that are still pending allow.
void hand_out_piece(Storage& storage, Span range, Shadow& shadow, const char* call);
void take_back_piece(const Storage& storage, const std::byte* start, std::uint64_t last_command,
                     const char* call);
// Reports accesses to bytes that are not handed out.
void check_pieces(Journal& journal, const Command& command);

}  // namespace accord::mock
