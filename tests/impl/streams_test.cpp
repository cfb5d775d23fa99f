// Streams under loads that no check of the contract reaches.
#include <malloc.h>
#include <pthread.h>

#include <deque>
#include <functional>

#include "helpers.hpp"

namespace accord::test {
namespace {

/// The least heap in use during the last third of the rounds, less the most during the first.
long long heap_growth(const std::function<void()>& round) {
  // A third is longer than a plain run's time between polls.
  const int third = plain_run() ? 10000 : 3000;
  size_t early = 0, late = SIZE_MAX;
  for (int i = 0; i < 3 * third; ++i) {
    round();
    if (i % 100 != 0) continue;
    if (i < third) early = std::max(early, mallinfo2().uordblks);
    if (i >= 2 * third) late = std::min(late, mallinfo2().uordblks);
  }
  return static_cast<long long>(late) - static_cast<long long>(early);
}

// A stream that kept its entries would grow by more than 100 bytes a round.
constexpr long long kToleratedGrowth = 200000;

TEST(Streams, OneThatOnlyWaitsStaysSmall) {
  const Stream producer, consumer;
  const Event event;
  EXPECT_LT(heap_growth([&] {
              ASSERT_EQ(c_dbcsr_acc_event_record(event, producer), 0);
              ASSERT_EQ(c_dbcsr_acc_stream_wait_event(consumer, event), 0);
              ASSERT_EQ(c_dbcsr_acc_stream_sync(producer), 0);
            }),
            kToleratedGrowth);
  EXPECT_EQ(c_dbcsr_acc_stream_sync(consumer), 0);
}

void run_on_small_stack(std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Streams, AChainOfAnyLengthNeedsLittleStack) {
  const DeviceArray<int> data({0});
  const Event event;
  std::deque<Stream> chain;
  constexpr int kLinks = 3000;
  for (int i = 1; i <= kLinks; ++i) {
    const Stream& stream = chain.emplace_back();
    ASSERT_EQ(c_dbcsr_acc_stream_wait_event(stream, event), 0);
    ASSERT_EQ(c_dbcsr_acc_memcpy_h2d(&i, data.get(), sizeof i, stream), 0);
    ASSERT_EQ(c_dbcsr_acc_event_record(event, stream), 0);
  }
  while (chain.size() > kLinks / 2) chain.pop_back();  // Destroyed streams are links too.
  run_on_small_stack([&] {
    EXPECT_EQ(c_dbcsr_acc_event_synchronize(event), 0);
    chain.clear();
  });
  EXPECT_THAT(data.read(), testing::ElementsAre(kLinks));
}

TEST(Streams, UploadWaitsForTheDownloadOfAnyOfItsBytes) {
  const Stream stream;
  for (const size_t size : {1, 5, 64, 4097}) {
    for (const size_t at : {size_t{0}, size - 1}) {
      const DeviceArray<char> sevens(std::vector<char>(size, 7)), result({0});
      std::vector<char> host(size), elsewhere(size);
      ASSERT_EQ(c_dbcsr_acc_memcpy_d2h(sevens.get(), elsewhere.data(), 1, stream), 0);
      ASSERT_EQ(c_dbcsr_acc_memcpy_d2h(sevens.get(), host.data(), size, stream), 0);
      ASSERT_EQ(c_dbcsr_acc_memcpy_h2d(&host[at], result.get(), 1, stream), 0);
      EXPECT_THAT(result.read(stream), testing::ElementsAre(7)) << "byte " << at << " of " << size;
    }
  }
}

}  // namespace
}  // namespace accord::test
