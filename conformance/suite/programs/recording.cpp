#include "programs/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/icl/interval_set.hpp>
#include <charconv>
#include <filesystem>
#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

using support::InputError;

constexpr std::uint64_t kRecordingFormat = 1;
constexpr std::size_t kMostCalls = 2'000'000;
constexpr std::size_t kMostLiveObjects = 20'000;
constexpr std::uint64_t kLargestBuffer = 16 * kGiB;
// So that no sum with a size overflows.
constexpr std::uint64_t kLargestAddress = UINT64_MAX - (std::uint64_t{1} << 40);
constexpr int kLargestEdge = 1 << 15;

// The words of one line.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(support::trim(line)) {}

  bool ended() const { return rest_.empty(); }

  std::string_view word(const char* what) {
    if (ended()) throw InputError(fmt::format("the line ends before {}", what));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t", word.size())));
    return word;
  }

  std::uint64_t number(const char* what, std::uint64_t most = kLargestAddress) {
    const std::string_view text = word(what);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || value > most)
      throw InputError(fmt::format("{} is \"{}\", and has to be a number up to {}", what,
                                   support::one_line(text.substr(0, 40)), most));
    return value;
  }

  int integer(const char* what, int most = INT32_MAX - 1) { return static_cast<int>(number(what, most)); }

  Shape shape() {
    return {integer("m", kLargestEdge), integer("n", kLargestEdge), integer("k", kLargestEdge)};
  }

 private:
  std::string_view rest_;
};

std::shared_ptr<const KernelWork> read_work(Words& words, Step& step) {
  bool one_shape = step.op == Op::transpose;
  if (step.op == Op::multiply_stack) {
    step.type = static_cast<libsmm_acc_data_t>(words.integer("the type", dbcsr_type_complex_8));
    if (step.type % 2 == 0) throw InputError("the type has to be 1, 3, 5 or 7");
    one_shape = words.number("the flag for one shape", 1) == 1;
  }
  const Shape shape = one_shape ? words.shape() : Shape{};
  if (step.op == Op::transpose && (std::max(shape.m, shape.n) > kKernelLimit || shape.k != 0))
    throw InputError(fmt::format("a transposition has blocks of up to {0} x {0}, and 0 for k", kKernelLimit));
  std::vector<Product> products;
  while (!words.ended()) {
    if (step.op == Op::transpose) {
      products.push_back({shape, 0, 0, words.integer("an offset"), 0});
    } else if (step.op == Op::norms) {
      products.push_back({{words.integer("a count", 1 << 26), 0, 1}, words.integer("an offset"), 0, 0, 0});
    } else {
      products.push_back(
          {one_shape ? shape : words.shape(), words.integer("A"), words.integer("B"), words.integer("C"), 0});
    }
  }
  if (products.empty()) throw InputError("a kernel has no entries");
  return std::make_shared<const KernelWork>(std::move(products), one_shape);
}

// Handles in use, as small numbers that are given out again.
class HandleNumbers {
 public:
  int find(std::uint64_t handle, const char* what, bool makes, bool destroys) {
    if (numbers_.contains(handle) == makes)
      throw InputError(
          fmt::format(fmt::runtime(makes ? "{} {} exists already" : "there is no {} {}"), what, handle));
    if (numbers_.size() > kMostLiveObjects)
      throw InputError(fmt::format("more than {} {}s exist at once", kMostLiveObjects, what));
    if (makes && unused_.empty()) unused_.push_back(static_cast<int>(numbers_.size()));
    if (makes) numbers_[handle] = unused_.back(), unused_.pop_back();
    const int number = numbers_[handle];
    if (destroys) numbers_.erase(handle), unused_.push_back(number);
    return number;
  }

 private:
  std::map<std::uint64_t, int> numbers_;
  std::vector<int> unused_;
};

// Turns the calls of one runtime into steps.
class RecordedCalls {
 public:
  void add(Step step, Words& words) {
    const Operation& row = operation(step.op);
    if (row.takes_stream())
      step.stream = streams_.find(words.number("the stream"), "stream", step.op == Op::create_stream,
                                  step.op == Op::destroy_stream);
    if (row.takes_event())
      step.event = events_.find(words.number("the event"), "event", step.op == Op::create_event,
                                step.op == Op::destroy_event);
    std::vector<std::uint64_t> addresses;
    for (const Operand& operand : row.operands) {
      if (!row.is_kernel() || operand.side == Side::device) addresses.push_back(words.number("an address"));
    }
    if (row.is_kernel()) step.work = read_work(words, step);
    const std::size_t size =
        row.operands.empty() || row.is_kernel() || row.frees() ? 0 : words.number("the size", kLargestBuffer);
    if (!words.ended()) throw InputError("the line has too many words");
    step.value = step.op == Op::multiply_batch   ? 1
                 : step.op == Op::multiply_stack ? 0
                 : row.moves_data()              ? static_cast<int>(program_.steps.size() % 255 + 1)
                                                 : 0;
    if (row.allocates() || row.frees()) return add_allocation(step, addresses[0], size);
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      const Operand& operand = row.operands[i];
      step.operands[i] = place_of(
          addresses[i], row.is_kernel() ? step.work->bytes_of(operand.content, step.type) : size, operand);
    }
    require_valid(step);
    if (row.is_copy() && row.operands[1].side == Side::host) add_source(step);
    if (row.is_kernel()) name_lists(step);
    program_.steps.push_back(step);
  }

  // Ordinary host memory becomes a buffer for each stretch that the calls reach.
  Program finish(const std::string& name) {
    std::map<std::uint64_t, int> buffers;
    for (const auto& stretch : pageable_) {
      const std::uint64_t start = stretch.lower() / 16 * 16;
      if (stretch.upper() - start > kLargestBuffer)
        throw InputError("a stretch of host memory is larger than " + support::format_bytes(kLargestBuffer));
      buffers[stretch.lower()] = static_cast<int>(program_.buffers.size());
      program_.buffers.push_back({Buffer::Kind::pageable, stretch.upper() - start});
    }
    for (Step& step : program_.steps) {
      for (Step::Place& place : step.operands) {
        if (place.buffer != kPageable) continue;
        const auto [lower, buffer] = *std::prev(buffers.upper_bound(place.offset));
        place = {buffer, place.offset - lower / 16 * 16, place.size};
      }
    }
    program_.name = name;
    return std::move(program_);
  }

 private:
  static constexpr int kPageable = -1;

  void add_allocation(Step& step, std::uint64_t address, std::size_t size) {
    const Operation& row = operation(step.op);
    std::map<std::uint64_t, int>& live = live_[static_cast<int>(row.operands[0].side)];
    if (live.contains(address) != row.frees())
      throw InputError(fmt::format(
          fmt::runtime(row.frees() ? "there is no memory at {}" : "the memory at {} exists already"),
          address));
    if (live.size() > kMostLiveObjects)
      throw InputError(fmt::format("more than {} allocations exist at once", kMostLiveObjects));
    if (row.allocates()) {
      live[address] = static_cast<int>(program_.buffers.size());
      program_.buffers.push_back({step.op == Op::allocate ? Buffer::Kind::device : Buffer::Kind::pinned,
                                  std::max<std::size_t>(size, 1)});
    }
    step.operands[0].buffer = live[address];
    if (row.frees()) uploads_.erase(live.extract(address).mapped());
    program_.steps.push_back(step);
  }

  Step::Place place_of(std::uint64_t address, std::size_t size, const Operand& operand) {
    const std::map<std::uint64_t, int>& live = live_[static_cast<int>(operand.side)];
    if (const auto after = live.upper_bound(address); after != live.begin()) {
      const auto [start, buffer] = *std::prev(after);
      if (address - start + size <= program_.buffers[buffer].size) return {buffer, address - start, size};
    }
    if (operand.side == Side::device)
      throw InputError(fmt::format("no allocation has the {} bytes at {}", size, address));
    pageable_.add(
        boost::icl::interval<std::uint64_t>::right_open(address, address + std::max<std::size_t>(size, 1)));
    return {kPageable, address, size};
  }

  static void require_valid(const Step& step) {
    const Operation& row = operation(step.op);
    for (std::size_t i = 0; i < row.operands.size() && row.operands[i].side == Side::device; ++i) {
      const std::size_t alignment = !row.is_kernel()                     ? 1
                                    : is_matrix(row.operands[i].content) ? size_of(step.type)
                                                                         : sizeof(int);
      if (step.operands[i].offset % alignment != 0) throw InputError("an operand of a kernel is not aligned");
      for (std::size_t j = 0; j < i; ++j) {
        const bool shared_inputs = j > 0 && is_matrix(row.operands[i].content);
        if (row.operands[j].side == Side::device && !shared_inputs &&
            step.operands[i].overlaps(step.operands[j]))
          throw InputError("two operands overlap");
      }
    }
  }

  // The host's writes are not recorded, so one comes before each upload. It has numbers until a kernel turns
  // out to take it for a list.
  void add_source(const Step& upload) {
    const Step::Place from = upload.operands[1];
    const bool numbers = from.offset % sizeof(double) == 0 && from.size % sizeof(double) == 0;
    uploads_[upload.operands[0].buffer][upload.operands[0].offset] = program_.steps.size();
    program_.steps.push_back({.op = numbers ? Op::host_numbers : Op::host_write,
                              .operands = {from},
                              .value = static_cast<int>(program_.steps.size()),
                              .thread = upload.thread,
                              .only_for_model = true});
  }

  void name_lists(const Step& kernel) {
    const std::vector<Operand>& operands = operation(kernel.op).operands;
    for (std::size_t i = 0; i < operands.size() && operands[i].side == Side::device; ++i) {
      const Step::Place list = kernel.operands[i];
      std::map<std::size_t, std::size_t>& uploads = uploads_[list.buffer];
      const auto after = uploads.upper_bound(list.offset);
      if (!is_list(operands[i].content) || after == uploads.begin()) continue;
      Step& source = program_.steps[std::prev(after)->second];
      const std::size_t within = list.offset - std::prev(after)->first;
      if (source.op == Op::host_list || within + list.size > source.operands[0].size) continue;
      source.op = Op::host_list, source.work = kernel.work, source.content = operands[i].content,
      source.only_for_model = false;
      source.operands[0] = {source.operands[0].buffer, source.operands[0].offset + within, list.size};
    }
  }

  Program program_;
  HandleNumbers streams_, events_;
  std::array<std::map<std::uint64_t, int>, 2> live_;
  boost::icl::interval_set<std::uint64_t> pageable_;
  // By device buffer and offset: the step that wrote the source of the latest upload there.
  std::map<int, std::map<std::size_t, std::size_t>> uploads_;
};

Op recorded_operation(std::string_view name, Interface runtime) {
  const Interface with_kernels = runtime == Interface::acc ? Interface::libsmm : Interface::dbm;
  std::vector<std::string> names;
  for (const Operation& row : all_operations()) {
    const bool recorded = row.takes_stream() || row.takes_event() || row.is_copy() ||
                          row.op == Op::sync_memset || row.op == Op::device_sync ||
                          ((row.allocates() || row.frees()) && row.op != Op::allocate_pageable &&
                           row.op != Op::release_pageable);
    if (!recorded || !row.offered_by(with_kernels)) continue;
    if (name == row.name) return row.op;
    names.emplace_back(row.name);
  }
  throw InputError(support::unknown_word("operation", name.substr(0, 40), names));
}

void read_heading(Words words) {
  if (words.ended() || words.word("") != "accord-recording")
    throw InputError("this is not a recording of accord-record");
  if (const std::uint64_t format = words.number("the format"); format != kRecordingFormat)
    throw InputError(
        fmt::format("it has format {}, and this release reads format {}", format, kRecordingFormat));
}

}  // namespace

Program Recording::program_for(Interface interface) const {
  Program program = runtime_of(interface) == Interface::acc ? acc : offload;
  for (Step& step : program.steps) {
    if (step.op == Op::poll && !operation(Op::poll).drawn_for(interface, false)) step.op = Op::event_sync;
    if (step.op == Op::host_numbers || step.op == Op::host_list)
      step.op = operation(step.op).offered_by(interface) ? step.op : Op::host_write;
  }
  std::erase_if(program.steps, [&](const Step& step) { return !operation(step.op).offered_by(interface); });
  return program;
}

Recording parse_recording(std::string_view text, const std::string& name) {
  RecordedCalls offload, acc;
  std::size_t line = 0, calls = 0;
  const auto next_line = [&] {
    const std::string_view first = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), first.size() + 1));
    return ++line, Words(first);
  };
  try {
    read_heading(next_line());
    while (!text.empty()) {
      Words words = next_line();
      if (words.ended()) continue;
      const std::string_view first = words.word("");
      if (first == "end") {
        if (const std::uint64_t count = words.number("the count of calls"); count != calls)
          throw InputError(fmt::format("it should have {} calls, and has {}", count, calls));
        if (!support::trim(text).empty()) throw InputError("there is more after the end");
        const std::string title = support::one_line(std::filesystem::path(name).filename().string());
        return {offload.finish(title), acc.finish(title)};
      }
      if (++calls > kMostCalls) throw InputError(fmt::format("there are more than {} calls", kMostCalls));
      const auto runtime =
          static_cast<Interface>(support::choose_word("interface", first.substr(0, 40), {"offload", "acc"}));
      const int thread = words.integer("the thread") % kTeamSize;
      (runtime == Interface::acc ? acc : offload)
          .add({.op = recorded_operation(words.word("the operation"), runtime), .thread = thread}, words);
    }
    throw InputError("the file is cut off: it has no end line");
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", support::one_line(name), line, error.what()));
  }
}

Recording load_recording(const std::string& path) {
  return parse_recording(support::read_text_file(path, kMostRecordingBytes), path);
}

}  // namespace accord::check
