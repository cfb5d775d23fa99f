// Compiled programs on disk. Nothing here throws for the disk's sake: any trouble is only a miss.
#pragma once

#include <string>

namespace accord::impl {

/// The binary stored under a key, or "" if there is none or it is damaged.
std::string load_binary(const std::string& folder, const std::string& key);

/// Safe beside other processes that read or write the same key.
void store_binary(const std::string& folder, const std::string& key, const std::string& binary);

}  // namespace accord::impl
