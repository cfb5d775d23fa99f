#include "host/kernel_runs.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <set>
#include <utility>

#include "checkers/contents.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

// Null if nothing is to be found out about it.
CommandSummary* checked_summary(const Command& command) {
  return command.checker_state && !summary_of(command).muted ? &summary_of(command) : nullptr;
}

// `reason` is empty for a launch that was checked in full.
void count_launch(const std::string& kernel, const std::string& reason) {
  static auto& texts = *new std::set<std::string>;
  const std::string& name = *texts.insert(reason.empty() ? "" : kernel).first;
  ++machine()
        .journal
        .tally(&*texts.insert(reason).first, &name,
               [&] { return Finding{.id = kLaunchRecord, .message = name, .details = {reason}}; })
        .count;
}

// Whether a race with another command is suspected, or may be when it is too late to look. Only the lazy
// schedule waits with a kernel until nothing that follows can race with it.
bool footprint_needed(const Command& command, const CommandSummary& operation) {
  const Machine& m = machine();
  const auto contested = [](const Access& access) { return history_of(*access.storage).contested; };
  std::uint64_t queues = 0;
  for (const Counters& counters : m.ledger.devices) queues += counters[ACCORD_MOCK_QUEUES];
  return operation.in_doubt || std::ranges::any_of(command.accesses, contested) ||
         (m.settings.schedule != Schedule::lazy && (queues > 1 || !command.queue->in_order));
}

constexpr const char* kPastBudget = "past its budget";

// The budget for the launch, or why it gets none.
std::pair<std::uint64_t, std::string> allowance(const Command& command, const ExactKernel& kernel) {
  const KernelSettings& settings = machine().settings.kernels;
  const CommandSummary* operation = checked_summary(command);
  if (kernel.sole_engine || settings.engine == KernelEngine::exact) return {UINT64_MAX, ""};
  if (settings.engine == KernelEngine::fast) return {0, "--kernels fast"};
  if (operation == nullptr) return {0, command.checker_state ? "findings were paused" : "--no-hazards"};
  // PoCL would let it damage the process.
  if (kernel.strayed || footprint_needed(command, *operation)) return {UINT64_MAX, ""};
  if (kernel.spent >= settings.budget) return {0, kPastBudget};
  return {settings.budget - kernel.spent, ""};
}

// A pool's bytes as they were when the kernel was launched. One that was handed out since may have been then.
exact::ByteSet::Bits vacant_bytes(const StorageHistory& history, std::uint64_t sequence, std::size_t page) {
  const std::byte* start = history.data + page * exact::ByteSet::kPage;
  const Span range = span_of(start, exact::ByteSet::kPage);
  exact::ByteSet vacant;
  vacant.add({0, exact::ByteSet::kPage});
  for (const auto& [segment, piece] : overlapping(history.pieces, range)) {
    if (piece->free_site != nullptr && piece->last_command_before_free < sequence) continue;
    const Span part = segment & range;
    vacant.remove(
        {static_cast<std::size_t>(part.lower() - start), static_cast<std::size_t>(part.upper() - start)});
  }
  return vacant.page(0);
}

void hand_over(CommandSummary& operation, exact::Result& result, ExactKernel& kernel, unsigned dimensions,
               const KernelWords& words) {
  for (const exact::Defect& defect : result.defects) {
    if (defect.kind == exact::Defect::Kind::in_step && std::exchange(kernel.known_to_need_step, true))
      continue;
    machine().journal.report(finding_for(defect, operation, dimensions, words, kernel.source_line));
  }
  for (exact::Touched& touched : result.touched) {
    const auto& storage = *static_cast<const Storage*>(touched.owner);
    operation.footprints.push_back({storage.data, storage.size, std::move(touched)});
  }
}

}  // namespace

const exact::Compiler& kernel_compiler() {
  static const auto& compiler = *[] {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&kernel_compiler), &self);
    return new exact::Compiler(std::filesystem::weakly_canonical(self.dli_fname).parent_path() /
                               exact::kCompilerFile);
  }();
  return compiler;
}

exact::View view_of(const Command& command, const Storage& storage, const std::byte* start, std::size_t size,
                    bool read_only) {
  exact::View view{{&storage, storage.data, storage.size},
                   static_cast<std::size_t>(start - storage.data),
                   size,
                   read_only};
  if (!storage.checker_state) return view;
  StorageHistory& history = history_of(storage);
  if (tracks_writes(&storage)) view.extent.written = &history.defined;
  if (!history.pieces.empty())
    view.extent.vacant = [&history, id = command.id](std::size_t page) {
      return vacant_bytes(history, id, page);
    };
  return view;
}

std::optional<exact::Result> run_exactly(Command& command, ExactKernel& kernel, const KernelWords& words,
                                         const std::function<exact::Launch()>& describe) {
  const KernelRunnerScope scope;
  auto [budget, reason] = allowance(command, kernel);
  if (reason.empty()) {
    if (!kernel.module) kernel.module = kernel.compile();
    reason = kernel.module->description.problem;
    if (!reason.empty() && !kernel.sole_engine && machine().settings.kernels.engine == KernelEngine::exact) {
      machine().journal.report({.id = "KERNEL-NOT-EXACT",
                                .level = Level::warning,
                                .message = "kernel " + *command.kernel + " ran on PoCL: " + reason});
    }
  }
  if (!reason.empty()) {
    count_launch(*command.kernel, reason);
    return std::nullopt;
  }

  exact::Launch launch = describe();
  launch.poison = poison().fresh;
  launch.budget = budget;
  exact::Result result = exact::run(*kernel.module, launch);
  if (result.out_of_step) return std::nullopt;
  kernel.spent = result.finished ? kernel.spent + result.cost : machine().settings.kernels.budget;
  kernel.strayed = kernel.strayed || result.strayed;
  CommandSummary* operation = checked_summary(command);
  if (operation != nullptr) hand_over(*operation, result, kernel, launch.grid.dimensions, words);
  count_launch(*command.kernel, !result.finished       ? kPastBudget
                                : operation == nullptr ? "findings were off"
                                : result.forgetful ? "it writes too much for all races within it to be seen"
                                                   : "");
  if (!result.finished) return std::nullopt;
  if (command.checker_state) summary_of(command).ran_exactly = true;
  // The message of a failed assertion is the last line.
  if (result.trap == exact::kAssertionFailed && result.printed.size() > 1) {
    const std::size_t start = result.printed.rfind('\n', result.printed.size() - 2) + 1;
    std::fputs(&result.printed[start], stderr);
    result.printed.resize(start);
  }
  if (!result.printed.empty()) {
    std::fwrite(result.printed.data(), 1, result.printed.size(), stdout);
    std::fflush(stdout);
  }
  return result;
}

void run_fast(Command& command, const std::function<void()>& run) {
  if (!command.checker_state) return run();
  CommandSummary& operation = summary_of(command);
  operation.ran_fast = true;
  check_wholly_unwritten(machine().journal, command);
  std::vector<const Storage*> followed;
  for (const Access& access : command.accesses) {
    StorageHistory& history = history_of(*access.storage);
    const bool wanted = (operation.in_doubt || history.contested) && can_follow(*access.storage);
    if (wanted && std::ranges::count(followed, access.storage) == 0) followed.push_back(access.storage);
  }
  if (!followed.empty()) start_following(followed);
  run();
  if (!followed.empty()) operation.footprints = stop_following();
  check_overrun(machine().journal, command);
}

}  // namespace accord::mock
