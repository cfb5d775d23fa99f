#include <bitset>
#include <random>

#include "fixture.hpp"

namespace accord::mock::test {
namespace {

// Random programs with and without races. The oracle keeps the whole happens-before relation, and compares
// every pair of accesses.
class OracleProgram {
 public:
  explicit OracleProgram(unsigned seed) : random_(seed) {
    for (cl_mem& memory : buffers_) memory = rig_.buffer_of(Words(kWords));
    queues_ = {rig_.queue, rig_.new_queue(), rig_.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  }

  // One random step. True if it races with an earlier one.
  bool step() {
    const size_t queue = below(3), kind = below(9);
    if (kind >= 7 && !done_.empty()) {
      host_step(queue, kind == 7);
      return false;
    }
    Step made{queue, kind == 5, seen_, {}, nullptr};
    Events after;
    for (size_t waits = done_.empty() ? 0 : below(3); waits > 0; --waits) {
      const size_t earlier = done_.size() - 1 - below(std::min<size_t>(done_.size(), 4));
      after.push_back(done_[earlier].event);
      include(made.before, earlier);
    }
    const bool after_all = queue != 2 || (kind >= 4 && after.empty());
    for (size_t i = 0; i < done_.size(); ++i) {
      if (done_[i].queue == queue && (after_all || done_[i].barrier)) include(made.before, i);
    }
    enqueue(made, kind, after);
    const bool racy = races(made);
    done_.push_back(made);
    return racy;
  }

  std::uint64_t findings() const { return rig_.mock->findings(); }
  static constexpr size_t kSteps = 60;

 private:
  static constexpr size_t kWords = 24;
  using Set = std::bitset<kSteps>;
  struct Touch {
    size_t memory, start, end;
    bool write;
  };
  struct Step {
    size_t queue;
    bool barrier;
    Set before;
    std::vector<Touch> touches;
    cl_event event;
  };

  size_t below(size_t limit) { return random_() % limit; }
  void include(Set& set, size_t index) const { (set |= done_[index].before).set(index); }

  void host_step(size_t queue, bool finish) {
    const size_t chosen = below(done_.size());
    if (finish) {
      ok(clFinish(queues_[queue]));
    } else if (below(2) == 0) {
      ok(clWaitForEvents(1, &done_[chosen].event));
    } else if (status_of(done_[chosen].event) != CL_COMPLETE) {
      return;
    }
    for (size_t i = 0; i < done_.size(); ++i) {
      if (finish ? done_[i].queue == queue : i == chosen) include(seen_, i);
    }
  }

  void enqueue(Step& made, size_t kind, const Events& after) {
    cl_command_queue on = queues_[made.queue];
    const size_t a = below(2), at = below(kWords), size = 1 + below(std::min<size_t>(kWords - at, 6));
    if (kind == 0) made.event = rig_.fill(on, buffers_[a], 1, size, after, at);
    if (kind == 1) made.event = rig_.upload(on, buffers_[a], host_.data() + at, size, after, at);
    if (kind == 2) made.event = rig_.download(on, buffers_[a], host_.data() + at, size, after, at);
    if (kind == 3) made.event = rig_.copy(on, buffers_[a], buffers_[1 - a], size, after, at);
    if (kind >= 4) made.event = made.barrier ? rig_.barrier(on, after) : rig_.marker(on, after);
    if (kind < 4) made.touches.push_back({a, at, at + size, kind < 2});
    if (kind >= 1 && kind < 4) made.touches.push_back({kind == 3 ? 1 - a : 2, at, at + size, kind != 1});
  }

  bool races(const Step& made) const {
    for (size_t i = 0; i < done_.size(); ++i) {
      for (const Touch& x : made.before[i] ? std::vector<Touch>() : done_[i].touches) {
        for (const Touch& y : made.touches) {
          if (x.memory == y.memory && x.start < y.end && y.start < x.end && (x.write || y.write)) return true;
        }
      }
    }
    return false;
  }

  Words host_ = Words(kWords);
  Rig rig_;
  std::mt19937 random_;
  std::vector<cl_mem> buffers_ = std::vector<cl_mem>(2);
  std::vector<cl_command_queue> queues_;
  std::vector<Step> done_;
  Set seen_;
};

TEST(Oracle, AgreesWithTheDetectorAtEveryStep) {
  int racy = 0;
  int clean = 0;
  for (unsigned seed = 1; seed <= 1000; ++seed) {
    OracleProgram program(seed);
    for (size_t step = 0; step < OracleProgram::kSteps; ++step) {
      const std::uint64_t before = program.findings();
      const bool expected = program.step();
      ASSERT_EQ(program.findings() > before, expected) << "seed " << seed << ", step " << step;
      ++(expected ? racy : clean);
    }
  }
  EXPECT_GT(racy, 1000);
  EXPECT_GT(clean, 10000);
}

}  // namespace
}  // namespace accord::mock::test
