#include "host/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "host/library_calls.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

struct Narrowing {
  std::uint64_t storage;
  std::byte* data;
  std::size_t size;
};

// Without a destructor, since libraries make calls after a thread's objects have ended.
struct ThreadAnnotations {
  int own_waits;
  std::span<std::byte> staged;
  std::array<Narrowing, 16> narrowings;
  std::size_t narrowing_count;
};

thread_local ThreadAnnotations annotated{};

// The copy is the library's affair. The caller's bytes are what may race.
void substitute_staged_source(Command& command, std::span<std::byte> source) {
  for (Access& access : command.accesses) {
    if (!access.write) access.size = 0;
  }
  const std::shared_ptr<Storage> storage = machine().memory.find(source.data());
  command.accesses.push_back({.data = source.data(),
                              .size = source.size(),
                              .by_pointer = true,
                              .staged = true,
                              .storage = storage.get(),
                              .owner = storage});
}

void narrow_accesses(Command& command, std::span<const Narrowing> narrowings) {
  for (Access& access : command.accesses) {
    const Storage& storage = *access.storage;
    std::byte* start = storage.data;
    std::byte* end = storage.data + storage.extent;
    // Of several for one buffer, the hull counts.
    bool narrowed = false;
    for (const Narrowing& narrowing : narrowings) {
      if (narrowing.storage != storage.id) continue;
      start = narrowed ? std::min(start, narrowing.data) : narrowing.data;
      end = narrowed ? std::max(end, narrowing.data + narrowing.size) : narrowing.data + narrowing.size;
      narrowed = true;
    }
    start = std::max(start, access.data);
    end = std::min(end, access.data + access.size);
    if (start >= end) continue;
    access.data = start;
    access.size = end - start;
  }
}

}  // namespace

int enter_annotated_call(const char* name, std::size_t bytes) {
  return enter_library_call(name, bytes) ? 1 : 0;
}

void leave_annotated_call() {
  leave_library_call();
  // The enqueue that they were meant for has failed.
  annotated.staged = {};
  annotated.narrowing_count = 0;
}

void begin_own_waits() { ++annotated.own_waits; }

void end_own_waits() {
  if (annotated.own_waits == 0) return report_bad_annotation("no own waits have begun");
  --annotated.own_waits;
}

Waiter current_waiter() { return annotated.own_waits > 0 ? Waiter::library : Waiter::caller; }

void stage_next_upload(const void* source, std::size_t size) {
  annotated.staged = {static_cast<std::byte*>(const_cast<void*>(source)), size};
  for (Observer* observer : machine().observers) observer->staging(annotated.staged.data(), size);
}

void narrow_next_launch(const Storage& storage, std::byte* data, std::size_t size) {
  if (annotated.narrowing_count == annotated.narrowings.size())
    return report_bad_annotation("too many for one launch");
  annotated.narrowings.at(annotated.narrowing_count++) = {storage.id, data, size};
}

void apply_annotations(Command& command) {
  if (command.kind == CommandKind::upload && command.unmaps == 0 && !annotated.staged.empty()) {
    substitute_staged_source(command, std::exchange(annotated.staged, {}));
  }
  if (command.kind == CommandKind::kernel) {
    narrow_accesses(command,
                    std::span(annotated.narrowings).first(std::exchange(annotated.narrowing_count, 0)));
  }
}

void report_bad_annotation(const char* problem) {
  machine().journal.report({.id = "BAD-ANNOTATION",
                            .message = fmt::format("{}: {}", current_call(), problem),
                            .cure = "accord/annotations.h says what each annotation takes.",
                            .steps = {host_step("call")}});
}

}  // namespace accord::mock
