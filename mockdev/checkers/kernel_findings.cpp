#include "checkers/kernel_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

using exact::Action;
using exact::Defect;
using exact::Witness;

constexpr std::size_t kLongestQuote = 100;

bool changes_memory(Action action) { return action != Action::read && action != Action::peek; }

const char* role_of(Action action) {
  constexpr std::array kRoles = {"read", "write", "read", "atomic", "atomic", "wait", "return"};
  return kRoles.at(static_cast<std::size_t>(action));
}

std::string id_text(const exact::Triple& id, unsigned dimensions) {
  return dimensions == 1 ? std::to_string(id[0])
                         : fmt::format("({})", fmt::join(id.data(), id.data() + dimensions, ", "));
}

// The message, and the step that tells where the memory comes from.
Finding about_bytes(const Defect& defect, const KernelWords& words) {
  const exact::View& view = defect.view;
  const auto* storage = static_cast<const Storage*>(view.extent.owner);
  const std::string bytes = fmt::format("bytes {}..{}", defect.start, defect.end - 1);
  Finding finding;
  if (storage != nullptr) {
    const auto address = [&](std::int64_t offset) {
      return reinterpret_cast<const std::byte*>(
          reinterpret_cast<std::uintptr_t>(storage->data + view.offset) + offset);
    };
    finding = finding_about("", &history_of(*storage), address(defect.start), address(defect.end), {});
    if (view.size != storage->size && defect.kind == Defect::Kind::outside) {
      finding.message = fmt::format("{} of a sub-buffer ({} at offset {}) of {}", bytes,
                                    support::format_bytes(view.size), view.offset, storage->name());
    }
    if (!defect.name.empty()) finding.message += ", argument " + defect.name;
  } else if (view.size != 0) {
    finding.message =
        fmt::format("{} of {} ({} of {})", bytes, defect.name, support::format_bytes(view.size),
                    defect.space == exact::Space::local ? words.local_memory : words.constant_memory);
  } else if (!defect.name.empty() && defect.start > INT32_MAX) {
    finding.message = fmt::format("argument {}, which points to no memory of this device", defect.name);
  } else if (!defect.name.empty()) {
    finding.message = fmt::format("{} of argument {}, which is null", bytes, defect.name);
  } else {
    finding.message = fmt::format("{} bytes at an address that is in no buffer", defect.end - defect.start);
  }
  return finding;
}

void judge_defect(Finding& finding, const Defect& defect, const KernelWords& words) {
  const bool writes = changes_memory(defect.witnesses.back().site.action);
  const bool local = defect.space == exact::Space::local;
  switch (defect.kind) {
    case Defect::Kind::outside:
    case Defect::Kind::vacant:
      finding.id = writes ? "KERNEL-WRITES-PAST-END" : "KERNEL-READS-PAST-END";
      finding.cure =
          defect.view.size == 0 ? "Pass the kernel a buffer for this pointer, or have it test the pointer."
          : defect.start < 0    ? "They lie before the buffer. Check the kernel's index for a negative value."
          : defect.kind == Defect::Kind::vacant
              ? "Their pool has not handed them out. Check the kernel's bounds against the size that was "
                "asked for."
              : "They lie behind the buffer. Check the kernel's bounds against the size of the launch.";
      return;
    case Defect::Kind::read_only:
      finding.id = "KERNEL-WRITES-READ-ONLY";
      finding.cure =
          "Kernels may only read this memory. Create it for reading and writing, or write elsewhere.";
      return;
    case Defect::Kind::unwritten:
      finding.id = "READ-UNWRITTEN";
      finding.level = Level::warning;
      finding.cure =
          fmt::format("Nothing has written them, and new {} holds anything. {} them first.",
                      local ? words.local_memory : "device memory", local ? "Set" : "Fill or upload");
      return;
    case Defect::Kind::race:
      finding.id = "KERNEL-RACE";
      finding.cure =
          defect.witnesses[0].group == defect.witnesses[1].group
              ? "Nothing orders them. Put a barrier between them, or make both atomic."
              : fmt::format("No barrier orders two {}s. Make both atomic, or use two launches.", words.group);
      return;
    case Defect::Kind::in_step:
      finding.id = "KERNEL-RACE";
      finding.level = Level::warning;
      finding.cure =
          "They are in one warp, and right only if its lanes move in step, as they did here. That is not "
          "promised: put __syncwarp() between them.";
      return;
    case Defect::Kind::divergence:
      finding = {.id = "KERNEL-BARRIER-NOT-REACHED",
                 .message = fmt::format("not every {} reaches the barrier at which one waits", words.item),
                 .cure = "A GPU may hang here, or go on too early. Move the barrier out of the condition."};
  }
}

}  // namespace

Finding finding_for(const Defect& defect, const CommandSummary& launch, unsigned dimensions,
                    const KernelWords& words, const std::function<std::string(unsigned)>& source_line) {
  Finding finding = about_bytes(defect, words);
  judge_defect(finding, defect, words);
  std::vector<Finding::Step> steps;
  for (const Witness& witness : defect.witnesses) {
    const exact::Site& site = witness.site;
    Finding::Step& step = steps.emplace_back(Finding::Step{
        role_of(site.action),
        fmt::format("kernel {}, {} {} in {} {}", *launch.kernel, words.item,
                    id_text(witness.item, dimensions), words.group, id_text(witness.group, dimensions)),
        "",
        {}});
    if (site.line == 0) continue;
    step.frames = {source_frame(*launch.kernel, site.file.empty() ? "<source>" : site.file,
                                static_cast<int>(site.line))};
    if (!site.file.empty() || !source_line) continue;
    const std::string text(support::trim(source_line(site.line)));
    const std::string quote = fmt::format("line {}: {}", site.line, text);
    if (!text.empty() && text.size() <= kLongestQuote &&
        (finding.details.empty() || finding.details.back() != quote))
      finding.details.push_back(quote);
  }
  steps.push_back(launch.step("launch"));
  finding.steps.insert(finding.steps.begin(), steps.begin(), steps.end());
  return finding;
}

}  // namespace accord::mock
