#include "tiers.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace accord::paged::detail {
namespace {

// Drivers cap one allocation well below what they can pin in all.
constexpr std::size_t kHostChunkBytes = std::size_t{256} << 20;

std::string reason_for(int code) { return std::generic_category().message(code); }

template <class Call>
void move_all(Call call, int descriptor, void* memory, std::size_t offset, std::size_t bytes,
              const char* verb, const std::string& folder) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = call(descriptor, static_cast<char*>(memory) + done, bytes - done, offset + done);
    const int code = count < 0 ? errno : EIO;
    if (count > 0) {
      done += count;
    } else if (code != EINTR) {
      fail(Cause::file, "cannot ", verb, " the file tier in \"", folder, "\": ", reason_for(code));
    }
  }
}

bool has_device() {
  int count = 0;
  check(c_dbcsr_acc_get_ndevices(&count));
  return count > 0;
}

}  // namespace

SpillFile::SpillFile(std::string folder, std::size_t bytes) : folder_(std::move(folder)) {
  if (folder_.empty()) fail(Cause::usage, "a file tier needs a folder");
  struct statvfs disk = {};
  if (statvfs(folder_.c_str(), &disk) == 0 && bytes > disk.f_bavail * disk.f_frsize) {
    fail(Cause::capacity, "the file tier needs ", bytes, " bytes, but \"", folder_, "\" has ",
         disk.f_bavail * disk.f_frsize, " free");
  }
  std::string path = folder_ + "/accord-paged-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail(Cause::file, "cannot make a file in \"", folder_, "\": ", reason_for(errno));
  unlink(path.c_str());
}

SpillFile::~SpillFile() { close(descriptor_); }

void SpillFile::read(void* target, std::size_t offset, std::size_t bytes) const {
  move_all(pread, descriptor_, target, offset, bytes, "read", folder_);
}

void SpillFile::write(void* source, std::size_t offset, std::size_t bytes) const {
  move_all(pwrite, descriptor_, source, offset, bytes, "write", folder_);
}

Tiers::Tiers(const Config& config) : page_bytes_(config.page_bytes) {
  if (page_bytes_ == 0 || page_bytes_ % 4096 != 0) {
    fail(Cause::usage, "page_bytes is ", page_bytes_, ", not a positive multiple of 4096");
  }
  const Per<Tier, std::size_t, 3> bytes = {{config.device_bytes, config.host_bytes, config.file_bytes}};
  for (const Tier tier : {Tier::device, Tier::host, Tier::file}) {
    capacity_[tier] = bytes[tier] / page_bytes_;
    if (capacity_[tier] > 0 || (bytes[tier] == 0 && tier != Tier::host)) continue;
    fail(Cause::capacity, name_of(tier), "_bytes is ", bytes[tier], ", less than a page of ", page_bytes_);
  }
  if (config.device_bytes > 0 && config.file_bytes > 0 && capacity_[Tier::host] < 2) {
    fail(Cause::capacity,
         "the host tier needs two pages: one is kept for pages between the device and the file");
  }
  const std::size_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (config.host_bytes > memory) {
    fail(Cause::capacity, "host_bytes is ", config.host_bytes, ", but the machine has ", memory);
  }
  if (config.file_bytes > 0) file_.emplace(config.folder, config.file_bytes);

  if (config.device_bytes > 0 && has_device()) {
    device_ = new_device_memory(capacity_[Tier::device] * page_bytes_);
  } else {
    capacity_[Tier::device] = 0;
  }
  slots_per_chunk_ = std::max<std::size_t>(kHostChunkBytes / page_bytes_, 1);
  for (std::size_t slot = 0; slot < capacity_[Tier::host]; slot += slots_per_chunk_) {
    const std::size_t slots = std::min(slots_per_chunk_, capacity_[Tier::host] - slot);
    host_chunks_.push_back(new_host_memory(slots * page_bytes_, device_ != nullptr));
  }
}

void* Tiers::address(Tier tier, std::size_t slot) const {
  if (tier == Tier::device) return static_cast<char*>(device_.get()) + slot * page_bytes_;
  return static_cast<char*>(host_chunks_[slot / slots_per_chunk_].get()) +
         slot % slots_per_chunk_ * page_bytes_;
}

}  // namespace accord::paged::detail
