#include "programs/pairs.hpp"

#include <algorithm>

namespace accord::check {
namespace {

enum Condition { kEarlier, kLater, kOverlap, kWait, kThreads, kSize, kAlignment, kHost, kShape, kType };
enum CaseThreads { kNoTeam, kOneThread, kTwoThreads, kCaseThreads };
// After the kinds of wait: both steps are on one stream.
constexpr int kSameStream = kWaitKinds;
constexpr int kCasesPerProgram = 16;

using Case = PairCases::Case;

// The rarest pair is in one random case of some 200, so none is missing from this many.
constexpr int kCandidates = 6000;
// Of one condition.
constexpr int kMostValues = 64;

bool has_host_operand(Op op) {
  return !operation(op).is_kernel() &&
         std::ranges::count(operation(op).operands, Side::host, &Operand::side) > 0;
}

std::optional<Case> draw_case(Drafter& drafter, const std::vector<Op>& operations) {
  Random& random = drafter.random;
  const Op earlier = random.among(operations), later = random.among(operations);
  const int overlap = random.between(0, kOverlaps - 1);
  const bool kernel = operation(earlier).is_kernel() || operation(later).is_kernel();
  if (kernel != drafter.has_kernels() || operation(earlier).call == nullptr) return std::nullopt;
  if (Drafter::meeting_points(earlier, later, static_cast<Overlap>(overlap)).empty()) return std::nullopt;
  const int types =
      static_cast<int>(std::max(Drafter::types_for(earlier).size(), Drafter::types_for(later).size()));
  return Case{static_cast<int>(earlier),
              static_cast<int>(later),
              overlap,
              operation(earlier).takes_stream() ? random.between(0, kSameStream) : -1,
              random.between(0, kCaseThreads - 1),
              kernel ? -1 : random.between(0, kSizeClasses - 1),
              kernel ? random.among({3, 4}) : random.between(0, kAlignments.size() - 1),
              has_host_operand(earlier) || has_host_operand(later) ? random.between(0, 1) : -1,
              kernel ? random.between(0, kShapeClasses - 1) : -1,
              types > 1 ? random.between(0, types - 1) : -1};
}

// Each as one number.
std::vector<int> pairs_of(const Case& conditions) {
  std::vector<int> pairs;
  for (int i = 0; i < PairCases::kConditions; ++i) {
    for (int j = 0; j < i && conditions[i] >= 0; ++j) {
      if (conditions[j] >= 0)
        pairs.push_back(((i * PairCases::kConditions + j) * kMostValues + conditions[i]) * kMostValues +
                        conditions[j]);
    }
  }
  return pairs;
}

Step draw_step(Drafter& drafter, Op op, const Case& conditions) {
  const std::vector<libsmm_acc_data_t> types = Drafter::types_for(op);
  Traits traits{static_cast<SizeClass>(std::max(conditions[kSize], 0)),
                kAlignments.at(conditions[kAlignment]),
                conditions[kHost] == 1 ? HostKind::pageable : HostKind::pinned,
                types[std::max(conditions[kType], 0) % types.size()]};
  while (operation(op).is_kernel() && (!traits.work || traits.work->entries() == 0))
    traits.work = draw_work(drafter.random, op, traits.type, static_cast<ShapeClass>(conditions[kShape]));
  return drafter.draw(op, traits);
}

// The sources are new and the device idle before each case, and both results are read behind it.
void add_case(Drafter& drafter, const Case& conditions) {
  Step earlier = draw_step(drafter, static_cast<Op>(conditions[kEarlier]), conditions);
  Step later = draw_step(drafter, static_cast<Op>(conditions[kLater]), conditions);
  drafter.make_conflict(earlier, later, static_cast<Overlap>(conditions[kOverlap]));
  for (const Step& step : {later, earlier}) {
    const Operation& row = operation(step.op);
    for (std::size_t i = 0; i < row.operands.size() && !row.is_kernel(); ++i)
      drafter.refresh(step.operands[i], {});
    drafter.prepare(step);
  }
  drafter.add({.op = Op::device_sync});
  earlier.holds = 1;
  later.stream = (earlier.stream + (conditions[kWait] == kSameStream ? 0 : 1)) % drafter.streams;
  later.wait = static_cast<WaitKind>(std::max(conditions[kWait], 0) % kWaitKinds);
  if (conditions[kThreads] != kNoTeam) {
    earlier.thread = drafter.random.between(0, kTeamSize - 1);
    later.thread = (earlier.thread + (conditions[kThreads] == kTwoThreads ? 1 : 0)) % kTeamSize;
  }
  drafter.add(earlier);
  if (later.wait == WaitKind::earlier_record)
    drafter.add({.op = Op::record, .stream = earlier.stream, .event = later.event, .thread = earlier.thread});
  drafter.add(later);
  for (const Step& step : {later, earlier}) drafter.download(step.operands[0], later);
  // The first again, on memory that has changed behind its back.
  earlier.holds = 0;
  drafter.add(earlier);
  drafter.download(earlier.operands[0], earlier);
  drafter.add({.op = Op::device_sync});
}

}  // namespace

// Greedy: in each pass, a case is taken if it has as many new pairs as that pass asks for.
PairCases::PairCases(Drafter drafter) {
  const std::vector<Op> operations = drafter.data_operations();
  std::vector<std::pair<Case, std::vector<int>>> candidates;
  std::vector<bool> covered(kConditions * kConditions * kMostValues * kMostValues);
  while (candidates.size() < kCandidates) {
    if (const std::optional<Case> drawn = draw_case(drafter, operations))
      candidates.emplace_back(*drawn, pairs_of(*drawn));
  }
  for (const int wanted : {20, 14, 10, 7, 5, 4, 3, 2, 1}) {
    for (const auto& [conditions, pairs] : candidates) {
      if (std::ranges::count_if(pairs, [&](int pair) { return !covered[pair]; }) < wanted) continue;
      cases_.push_back(conditions);
      for (const int pair : pairs) covered[pair] = true, possible_.insert(pair);
    }
  }
  // Backends defer and drop neighbours on a stream, so there a kernel meets every operation in every way.
  // conflicts.cpp has those without a kernel.
  std::set<std::array<int, 3>> neighbours;
  for (const auto& [conditions, pairs] : candidates) {
    if (drafter.has_kernels() && conditions[kWait] == kSameStream &&
        neighbours.insert({conditions[kEarlier], conditions[kLater], conditions[kOverlap]}).second)
      cases_.push_back(conditions);
  }
}

int PairCases::programs() const {
  return (static_cast<int>(cases_.size()) + kCasesPerProgram - 1) / kCasesPerProgram;
}

Program PairCases::program(int number, Drafter drafter) const {
  drafter.streams = 3, drafter.events = 2;
  const std::size_t size =
      drafter.has_kernels() ? kLargestDrawnOperand + kKernelSlack : (256 * kKiB << number % 3) + 24;
  for (int buffer = 0; buffer < kKernelBuffers; ++buffer) drafter.add_buffer(Buffer::Kind::device, size);
  for (const Buffer::Kind kind : {Buffer::Kind::pinned, Buffer::Kind::pageable})
    drafter.add_buffer(kind, size), drafter.add_buffer(kind, size);
  drafter.make_objects();
  for (int i = number * kCasesPerProgram;
       i < std::min<int>((number + 1) * kCasesPerProgram, std::ssize(cases_)); ++i)
    add_case(drafter, cases_[i]);
  return std::move(drafter.program);
}

std::size_t PairCases::pairs_in(int programs) const {
  std::set<int> pairs;
  for (int i = 0; i < std::min<int>(programs * kCasesPerProgram, std::ssize(cases_)); ++i) {
    for (const int pair : pairs_of(cases_[i])) pairs.insert(pair);
  }
  return pairs.size();
}

}  // namespace accord::check
