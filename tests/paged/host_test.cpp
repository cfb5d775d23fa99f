// What holds with or without a device.
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "fixture.hpp"

namespace accord::paged::rig {
namespace {

TEST(Host, AVectorStartsAsZerosAndOutgrowsTheHostTier) {
  const Pool pool(tiers(2, 4, 10));
  Words x(pool, 9 * kPage + 5);
  EXPECT_THAT(content(x), testing::Each(0));
  const std::vector<cl_uint> expected = number(x);
  EXPECT_EQ(content(x), expected);
  const auto view = x.read({kPage - 2, kPage + 5});
  ASSERT_EQ(view.pieces(), 3);
  EXPECT_THAT(view.piece(0), testing::ElementsAre(kPage - 2, kPage - 1));
  EXPECT_EQ(view.piece(2).size(), 3);
  EXPECT_EQ(view[kPage + 4], 2 * kPage + 2);
  EXPECT_EQ(x.read({x.size()}).pieces(), 0);
}

TEST(Host, TheLeastRecentlyUsedPageLeavesAndTheCountersSayWhy) {
  const Pool pool(tiers(0, 2, 4));
  Words x(pool, 4 * kPage);
  for (const int index : {0, 1, 0, 2}) x.write(pages(index))[0] = 1;
  EXPECT_TRUE(x.is_in(Tier::host, 0));
  EXPECT_FALSE(x.is_in(Tier::host, kPage));
  x.flush();
  x.prefetch(Tier::host, pages(1));
  x.overwrite(pages(0))[0] = 2;
  x.evict(Tier::host);
  EXPECT_EQ(pool.used(Tier::host), 0);
  EXPECT_EQ(pool.report(),
            "file read for prefetch: 1 pages, 4096 bytes\nfile write for flush: 2 pages, 8192 bytes\n"
            "file write for evict: 1 pages, 4096 bytes\nfile write for capacity: 1 pages, 4096 bytes\n"
            "hits: 1\nevictions from the host: 5\n");
}

TEST(Host, APinKeepsItsPage) {
  const Pool pool(tiers(0, 2, 4));
  Words x(pool, 4 * kPage);
  x.pin(Tier::host, pages(0));
  number(x);
  EXPECT_TRUE(x.is_in(Tier::host, 0));
  EXPECT_THAT(refusal(Cause::capacity, [&] { x.read(pages(1, 2)); }), HasSubstr("views and pins hold 1"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.evict(Tier::host); }), HasSubstr("page 0 is pinned"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.unpin(Tier::host); }), HasSubstr("page 1 is not pinned"));
  x.unpin(Tier::host, pages(0));
  x.pin(Tier::host, pages(1, 2));
  x = Words(pool, 0);
  EXPECT_EQ(Words(pool, 4 * kPage).read(pages(0, 2))[0], 0) << "a vector gives back its room and its pins";
}

TEST(Host, WhatCannotWorkIsRefusedAtOnce) {
  const auto pool_of = [](Cause cause, const Config& config) {
    return refusal(cause, [&] { Pool{config}; });
  };
  EXPECT_THAT(pool_of(Cause::usage, {.page_bytes = 1000}), HasSubstr("multiple of 4096"));
  EXPECT_THAT(pool_of(Cause::capacity, tiers(2, 0)), HasSubstr("host_bytes is 0"));
  EXPECT_THAT(pool_of(Cause::capacity, {4096, 100, 4096}), HasSubstr("device_bytes is 100"));
  EXPECT_THAT(pool_of(Cause::capacity, tiers(2, 1, 4)), HasSubstr("needs two pages"));
  EXPECT_THAT(pool_of(Cause::capacity, tiers(0, 1ul << 48)), HasSubstr("the machine has"));
  EXPECT_THAT(pool_of(Cause::capacity, tiers(0, 1, 1ul << 50)), HasSubstr("the file tier needs"));
  EXPECT_THAT(pool_of(Cause::usage, {4096, 0, 4096, 4096}), HasSubstr("needs a folder"));
  EXPECT_THAT(pool_of(Cause::file, {4096, 0, 4096, 4096, "no such folder"}), HasSubstr("\"no such folder\""));

  const Pool pool(tiers(0, 3));
  Words x(pool, 2 * kPage);
  EXPECT_THAT(refusal(Cause::capacity, [&] { Words(pool, kPage + 1); }), HasSubstr("1 of 3 left"));
  EXPECT_THAT(refusal(Cause::capacity, [&] { Words(pool, SIZE_MAX); }), HasSubstr("1 of 3 left"));
  EXPECT_THAT(refusal(Cause::usage, [&] { Vector<std::array<int, 3>>(pool, 1); }), HasSubstr("12 bytes"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.read({2, SIZE_MAX - 1}); }), HasSubstr("pass the end"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.read({2 * kPage + 1}); }), HasSubstr("starts at 2049"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.read().piece(2); }), HasSubstr("no piece 2"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.evict(Tier::host); }), HasSubstr("no tier is below"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.prefetch(Tier::file); }), HasSubstr("flush writes the file"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.copy(x, {0, 10}, 9); }), HasSubstr("overlap"));
}

TEST(Host, AFullDiskLosesNothing) {
  const Pool pool(tiers(0, 2, 6));
  Words x(pool, 6 * kPage);
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  const rlimit full = {kPageBytes + 100, unlimited.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string while_writing = refusal(Cause::file, [&] { number(x); });
  const std::string while_flushing = refusal(Cause::file, [&] { x.flush(); });
  setrlimit(RLIMIT_FSIZE, &unlimited);
  EXPECT_THAT(while_writing, HasSubstr("cannot write the file tier"));
  EXPECT_EQ(while_flushing, while_writing);
  EXPECT_EQ(pool.failures(), 2);
  std::vector<cl_uint> expected(6 * kPage);
  std::iota(expected.begin(), expected.begin() + 3 * kPage, 0);
  EXPECT_EQ(content(x), expected);
}

TEST(Host, ThreadsShareAPool) {
  const Pool pool(tiers(0, 3, 12));
  Words x(pool, 12 * kPage);
  const auto work = [&](std::size_t offset) {
    for (std::size_t i = 0; i < 240; ++i) ++x.write({i % 12 * kPage + offset, 1})[0];
  };
  std::thread first(work, 0), second(work, 1);
  first.join();
  second.join();
  const std::vector<cl_uint> all = content(x);
  EXPECT_EQ(std::count(all.begin(), all.end(), 20), 24);
}

TEST(NoDevice, ThePoolHasNoDeviceTier) {
  const Pool pool(tiers(4, 4));
  EXPECT_EQ(pool.capacity(Tier::device), 0);
  EXPECT_THAT(refusal(Cause::usage, [&] { Words(pool, 1).read_on(nullptr); }), HasSubstr("no device tier"));
}

}  // namespace
}  // namespace accord::paged::rig
