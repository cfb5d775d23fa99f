// Order where a backend may take another path: by size, by priority, by thread, and on a stream grown old.
#include <set>

#include "checks/common.hpp"
#include "harness/late_work.hpp"
#include "harness/waits.hpp"
#include "support/units.hpp"

namespace accord::check {
namespace {

// A few bytes at even steps from the first to the last stand for a range, which may be too long to compare.
class Marks {
 public:
  explicit Marks(std::size_t range) : range_(range), count_(std::min<std::size_t>(range / kWidth, 9)) {}

  std::size_t size() const { return count_ * kWidth; }

  void upload(const Stream& stream, const DeviceMemory& range, const HostMemory& packed) const {
    for (std::size_t i = 0; i < count_; ++i)
      stream.upload(range.part(at(i), kWidth), packed.part(i * kWidth, kWidth));
  }
  // From the last mark, which a command in pieces reaches last.
  void download(const Stream& stream, const HostMemory& packed, const DeviceMemory& range) const {
    for (std::size_t i = count_; i-- > 0;)
      stream.download(packed.part(i * kWidth, kWidth), range.part(at(i), kWidth));
  }
  void put(const HostMemory& range, const Bytes& packed) const {
    for (std::size_t i = 0; i < count_; ++i) std::copy_n(&packed[i * kWidth], kWidth, range.data() + at(i));
  }
  Bytes get(const HostMemory& range) const {
    Bytes packed(size());
    for (std::size_t i = count_; i-- > 0;) std::copy_n(range.data() + at(i), kWidth, &packed[i * kWidth]);
    return packed;
  }

 private:
  static constexpr std::size_t kWidth = 8;
  std::size_t at(std::size_t i) const { return (range_ - kWidth) * i / (count_ - 1) / kWidth * kWidth; }

  std::size_t range_;
  std::size_t count_;
};

// Each command over a whole range, between small copies to and from its marks on the same stream.
class WholeRange {
 public:
  WholeRange(Backend& backend, std::size_t size, Ordering& ordering)
      : backend_(backend),
        marks_(size),
        shared_(backend_, size),
        device_(backend_, size),
        ordering_(ordering) {
    for (const DeviceMemory* memory : {&shared_, &device_}) stream_.zero(*memory);
    stream_.sync();
  }

  void check_each_command() {
    check_write(backend_.name_of(Op::zero), Bytes(marks_.size()),
                [&](const Stream& on) { on.zero(shared_); });
    const Bytes data = pattern(1, marks_.size());
    before_.assign(data);
    marks_.upload(stream_, device_, before_);
    stream_.sync();
    check_write(backend_.name_of(Op::copy), data, [&](const Stream& on) { on.copy(shared_, device_); });
    check(backend_.name_of(Op::copy), [&](Trial& trial, const Stream& on) {
      on.copy(device_, shared_);
      trial.expect(marks_in(device_), before_.bytes());
    });
    for (const HostKind kind : kHostKinds) {
      const HostMemory host(backend_, shared_.size(), kind);
      marks_.put(host, data);
      check_write(fmt::format("{} from {} memory", backend_.name_of(Op::upload), name_of(kind)), data,
                  [&](const Stream& on) { on.upload(shared_, host); });
      check(fmt::format("{} to {} memory", backend_.name_of(Op::download), name_of(kind)),
            [&](Trial& trial, const Stream& on) {
              on.download(host, shared_);
              await_by_event();
              trial.expect(marks_.get(host), before_.bytes());
            });
    }
  }

 private:
  void check(const std::string& name, const std::function<void(Trial&, const Stream&)>& command) {
    const std::string size = support::format_bytes(shared_.size());
    ordering_.expect_ordered(fmt::format("small uploads, then {} of {}", name, size), [&](Trial& trial) {
      before_.assign(trial.fresh(marks_.size()));
      trial.hold(stream_);
      marks_.upload(stream_, shared_, before_);
      command(trial, trial.behind(stream_, other_));
      other_.sync();
    });
  }

  void check_write(const std::string& name, const Bytes& expected,
                   const std::function<void(const Stream&)>& command) {
    check(name, [&](Trial& trial, const Stream& on) {
      command(on);
      trial.expect(marks_in(shared_), expected);
    });
  }

  Bytes marks_in(const DeviceMemory& memory) const {
    marks_.download(stream_, after_, memory);
    await_by_event();
    return after_.bytes();
  }

  void await_by_event() const {
    stream_.record(event_);
    event_.sync();
  }

  Backend& backend_;
  Marks marks_;
  DeviceMemory shared_;
  DeviceMemory device_;
  HostMemory before_{backend_, marks_.size()};
  HostMemory after_{backend_, marks_.size()};
  Ordering& ordering_;
  Event event_{backend_};
  Stream stream_{backend_};
  Stream other_{backend_};
};

// Each kind of wait, between an upload on `earlier` and a download on `later`.
void expect_every_wait_orders(Backend& backend, const std::string& what, Ordering& ordering,
                              const Stream& earlier, const Event& event, const Stream& later) {
  LateUpload upload(backend);
  for (const Wait& wait : every_wait(backend)) {
    ordering.expect_ordered(wait.name + " " + what, [&](Trial& trial) {
      upload.start(trial, earlier);
      wait.record(earlier, event);
      trial.order([&] { wait.call(earlier, event, later); });
      upload.expect_seen_by(trial, later);
    });
  }
}

}  // namespace

using OrderConditions = CheckTest;
CHECKS_OF(OrderConditions);

TEST_P(OrderConditions, SizeDoesNotMatter) {
  COVERS("ORDER-AT-ANY-SIZE", .time_factor = 4, .judges_order = true);
  Ordering ordering(backend);
  // From what a driver copies inline to what is past any staging buffer.
  for (const std::size_t size :
       {std::size_t{16}, 256 * kKiB, 4 * kMiB, past(job().full ? 16 * kMiB : 8 * kMiB) * sizeof(double)})
    WholeRange(backend, size, ordering).check_each_command();
}

TEST_P(OrderConditions, PriorityDoesNotMatter) {
  COVERS("ORDER-ACROSS-PRIORITIES", .time_factor = 2, .judges_order = true);
  int least = 0;
  int greatest = 0;
  api().c_dbcsr_acc_stream_priority_range.must(&least, &greatest);
  const auto stream_with = [&](int priority) { return Stream::with(backend, "priority", priority); };
  Ordering ordering(backend);
  for (const int chosen : std::set{least, greatest, 1}) {
    for (const auto& [first, second] : {std::pair{-1, chosen}, {chosen, -1}}) {
      expect_every_wait_orders(backend, fmt::format("between streams of priority {} and {}", first, second),
                               ordering, stream_with(first), Event(backend), stream_with(second));
    }
  }
}

TEST_P(OrderConditions, AgeDoesNotMatter) {
  COVERS("ORDER-AFTER-LONG-USE", .time_factor = 4, .judges_order = true);
  const DeviceMemory memory(backend, pattern(1));
  const HostMemory host(backend, pattern(2));
  const Stream earlier(backend);
  const Stream later(backend);
  const Event event(backend);
  for (int round = 0; round < kPast16Bits; ++round) {
    earlier.upload(memory.part(0, 8), host.part(0, 8));
    earlier.record(event);
    later.wait(event);
    if (round % 256 == 0) later.sync(), event.done();
  }
  Ordering ordering(backend);
  expect_every_wait_orders(backend, fmt::format("after {} uploads, records and waits", kPast16Bits), ordering,
                           earlier, event, later);
}

TEST_P(OrderConditions, ThreadDoesNotMatter) {
  COVERS("ORDER-ACROSS-THREADS", .time_factor = 2, .judges_order = true);
  LateUpload upload(backend);
  const Stream earlier(backend);
  const Stream later(backend);
  const Event event(backend);
  Ordering ordering(backend);
  // The threads that upload, record, wait and download.
  for (const std::array<int, 4>& on : {std::array{1, 1, 0, 0}, {0, 0, 1, 1}, {1, 2, 2, 3}, {1, 2, 3, 1}}) {
    for (const Wait& wait : every_wait(backend)) {
      const std::string what =
          fmt::format("an upload on thread {}, then {} on thread {}", on[0], wait.name, on[2]);
      ordering.expect_ordered(what, [&](Trial& trial) {
        const auto record = [&] { wait.record(earlier, event); };
        const auto call = [&] { wait.call(earlier, event, later); };
        const auto read = [&] { upload.expect_seen_by(trial, later); };
        // The same wait comes first with nothing to wait for, which a thread must not remember.
        std::vector<Turn> turns = {{on[0], [&] { upload.prepare(trial); }},
                                   {on[1], record},
                                   {on[2], call},
                                   {on[0], [&] { upload.issue(trial, earlier); }},
                                   {on[1], record}};
        // Inside a team, a device synchronize has a requirement of its own.
        if (wait.reach == Wait::Reach::device) {
          take_turns(std::exchange(turns, {}));
          trial.order(call);
        } else {
          turns.push_back({on[2], [&] { trial.order(call); }});
        }
        turns.push_back({on[3], read});
        take_turns(turns);
      });
    }
  }

  LateDownload download(backend);
  for (const Wait& wait : every_wait(backend)) {
    if (wait.reach != Wait::Reach::host) continue;
    ordering.expect_ordered(wait.name + " on all threads at once", [&](Trial& trial) {
      download.start(trial, earlier);
      wait.record(earlier, event);
      in_team([&](int) {
        trial.order([&] { wait.call(earlier, event, later); });
        download.expect_arrived(trial);
      });
    });
  }
}

}  // namespace accord::check
