#include "launcher/evidence.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

// Null if the file is missing or cut short.
template <class Mapped>
std::unique_ptr<Mapped> read_mapped(const std::string& path) {
  try {
    const std::string bytes = support::read_file(path, sizeof(Mapped));
    if (bytes.size() != sizeof(Mapped)) return nullptr;
    auto mapped = std::make_unique<Mapped>();
    std::memcpy(static_cast<void*>(mapped.get()), bytes.data(), bytes.size());
    return mapped;
  } catch (const support::InputError&) {
    return nullptr;
  }
}

// Throws InputError if a part of it is missing.
std::string read_log(const std::string& folder, std::uint32_t number, const Ledger& ledger, LogKind kind) {
  const auto index = static_cast<std::size_t>(kind);
  const Log& log = ledger.logs.at(index);
  const std::string path = record_file(folder, number, kLogNames.at(index));
  std::error_code ignored;
  std::string bytes = std::filesystem::exists(path, ignored) ? support::read_file(path, SIZE_MAX) : "";
  const std::size_t in_tail = log.length % log.tail.size();
  if (bytes.size() < log.length - in_tail)
    throw support::InputError(fmt::format("its {} could not be saved", kLogNames.at(index)));
  // A process that was killed while it saved a tail has more in the file, and may have reused the tail since.
  if (bytes.size() < log.length) bytes.replace(log.length - in_tail, in_tail, log.tail.data(), in_tail);
  bytes.resize(log.length);
  return bytes;
}

void read_process(const std::string& folder, std::uint32_t number, Evidence& evidence) {
  auto ledger = read_mapped<Ledger>(record_file(folder, number));
  if (!ledger || ledger->process_id == 0) {
    evidence.gaps.push_back(fmt::format("process {} left no record", number));
    return;
  }
  Process& process = evidence.processes.emplace_back();
  process.ledger = std::move(ledger);
  const auto read = [&](LogKind kind, auto keep) {
    try {
      keep(read_log(folder, number, *process.ledger, kind));
    } catch (const support::InputError& error) {
      evidence.gaps.push_back(fmt::format("process {}, {}: {}", number, process.program(), error.what()));
    }
  };
  read(LogKind::findings, [&](const std::string& bytes) { process.findings = decode_findings(bytes); });
  read(LogKind::survey, [&](const std::string& bytes) { process.survey = decode_findings(bytes); });
  read(LogKind::tallies, [&](const std::string& bytes) {
    std::size_t index = process.ledger->first_tally;
    for (Finding& finding : decode_findings(bytes)) {
      if (index >= process.ledger->tallies.size()) throw support::InputError("its ledger is damaged");
      const Tally& tally = process.ledger->tallies[index++];
      if (tally.count > 0) process.unended.emplace_back(std::move(finding), tally);
    }
  });
  read(LogKind::trace, [&](std::string bytes) { process.trace = std::move(bytes); });
}

}  // namespace

std::string Process::program() const {
  return support::one_line({ledger->program.data(), strnlen(ledger->program.data(), ledger->program.size())});
}

Evidence read_evidence(const std::string& folder) {
  Evidence evidence;
  const auto roster = read_mapped<Roster>(folder + "/" + kRosterFile);
  if (!roster) evidence.gaps.emplace_back("a process could not start its record, or the record was removed");
  std::error_code ignored;
  for (std::uint32_t number = 1;
       roster ? number <= roster->processes : std::filesystem::exists(record_file(folder, number), ignored);
       ++number) {
    read_process(folder, number, evidence);
  }
  if (roster && roster->error != 0) {
    evidence.gaps.push_back(fmt::format("writing under {} failed: {}",
                                        std::filesystem::path(folder).parent_path().string(),
                                        std::strerror(roster->error)));
  }
  return evidence;
}

}  // namespace accord::mock
