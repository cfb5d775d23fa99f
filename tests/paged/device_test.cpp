#include <accord/acc.h>

#include "fixture.hpp"

#include <accord/mock.h>

namespace accord::paged::rig {
namespace {

/// The library keeps its context until finalize, and the mock would call that a leak.
struct Finalize : testing::Environment {
  void TearDown() override { EXPECT_EQ(c_dbcsr_acc_finalize(), 0); }
};
const testing::Environment* const kFinalize = testing::AddGlobalTestEnvironment(new Finalize);

TEST_F(Device, AKernelReachesAcrossScatteredPages) {
  const Pool pool(tiers(7, 2, 12));
  Words x(pool, 6 * kPage), y(pool, 6 * kPage);
  const std::vector<cl_uint> numbers = number(x);
  std::vector<cl_uint> expected = number(y);
  for (const int index : {3, 1, 2}) x.prefetch(Tier::device, pages(index));
  const Range from = {kPage + 7, 2 * kPage + 100}, to = {50, from.count};
  kernels.reverse(stream, x.read_on(stream, from), y.overwrite_on(stream, to));
  std::reverse_copy(&numbers[from.first], &numbers[from.first + from.count], &expected[to.first]);
  EXPECT_EQ(content(y), expected);
  EXPECT_EQ(pool.moved(Route::upload, Reason::prefetch).pages, 3);
  EXPECT_EQ(pool.moved(Route::upload, Reason::view).pages, 2) << "the page in the middle is overwritten";
  EXPECT_EQ(pool.moved(Route::download).bytes, 3 * kPageBytes);
}

TEST_F(Device, OnlyChangedPagesComeBack) {
  const Pool pool(tiers(2, 4));
  Words x(pool, 4 * kPage);
  number(x);
  offloadMemsetAsync(x.write_on(stream, pages(0)).piece(0).data, 0, 8, stream);
  for (const int index : {1, 2, 3}) x.read_on(stream, pages(index));
  EXPECT_EQ(pool.evictions(Tier::device), 2);
  EXPECT_EQ(pool.moved(Route::download, Reason::capacity).pages, 1);
  EXPECT_THAT(x.read({0, 3}).piece(0), testing::ElementsAre(0, 0, 2));
}

TEST_F(Device, AnOverwriteThatAnExceptionEndsKeepsTheOldValues) {
  const Pool pool(tiers(2, 8));
  Words x(pool, 4 * kPage), y(pool, 4 * kPage);
  const std::vector<cl_uint> expected = number(y);
  const auto too_much = [&] {
    const auto target = y.overwrite_on(stream, pages(0, 2));
    x.read_on(stream, pages(0));
  };
  EXPECT_THAT(refusal(Cause::capacity, too_much), HasSubstr("device tier"));
  EXPECT_EQ(content(y), expected);
}

TEST_F(Device, ConflictsAreRefused) {
  const Pool pool(tiers(2, 4));
  Words x(pool, 4 * kPage);
  const std::vector<cl_uint> expected = number(x);
  {
    const auto writer = x.write_on(stream, pages(1));
    EXPECT_THAT(refusal(Cause::usage, [&] { x.read(); }), HasSubstr("page 1 is in an open view that writes"));
    EXPECT_THAT(refusal(Cause::usage, [&] { x.read_on(other, pages(1)); }), HasSubstr("on a stream"));
    EXPECT_THAT(refusal(Cause::usage, [&] { x.flush(); }), HasSubstr("view that writes"));
    EXPECT_THAT(refusal(Cause::usage, [&] { x.prefetch(Tier::host); }), HasSubstr("view that writes"));
    EXPECT_THAT(refusal(Cause::capacity, [&] { x.overwrite_on(stream, pages(2, 2)); }),
                HasSubstr("can hold 2"));
    EXPECT_THAT(refusal(Cause::device, [&] { writer.bind(kernels.named("add").get(), 1); }),
                HasSubstr("at argument 1"));
  }
  const auto reader = x.read(pages(0));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.overwrite_on(stream, pages(0)); }),
              HasSubstr("reads on the host"));
  EXPECT_THAT(refusal(Cause::usage, [&] { x.read_on(nullptr, pages(0)); }), HasSubstr("stream is NULL"));
  EXPECT_THAT(refusal(Cause::capacity, [] { Pool{tiers(1ul << 40, 1)}; }), HasSubstr("dev_mem_allocate"));
  EXPECT_EQ(content(x), expected);
}

/// Random operations on two vectors, mirrored in plain ones. An operation that throws is left out of the
/// mirror.
struct Random : Device {
  std::uint64_t run(
      const Config& config, int steps, const std::function<void()>& before_checking = [] {}) {
    const Pool pool(config);
    Words vectors[] = {{pool, kSize}, {pool, kSize}};
    std::vector<cl_uint> mirrors[] = {number(vectors[0]), std::vector<cl_uint>(kSize)};
    for (int i = 0; i < steps; ++i) {
      const std::size_t a = random() % 2;
      try {
        step(vectors[a], mirrors[a], vectors[1 - a], mirrors[1 - a], config.file_bytes > 0);
      } catch (const Error& error) {
        EXPECT_EQ(error.cause, Cause::device) << error.what();
        ++errors;
      }
    }
    before_checking();
    for (const int i : {0, 1}) {
      // A transfer that failed unseen is reported once, by the call that first needs it.
      errors += refusal(Cause::device, [&] { vectors[i].evict(Tier::device); }) != "accepted";
      errors += refusal(Cause::device, [&] { vectors[i].evict(Tier::device); }) != "accepted";
      EXPECT_EQ(content(vectors[i]), mirrors[i]);
    }
    return pool.failures();
  }

  void step(Words& x, std::vector<cl_uint>& mirror, const Words& y, const std::vector<cl_uint>& y_mirror,
            bool has_file) {
    const std::size_t count = 1 + random() % (2 * kPage);
    const Range range = {random() % (kSize - count + 1), count},
                from = {random() % (kSize - count + 1), count};
    void* const on = random() % 2 == 0 ? stream.handle : other.handle;
    const Tier tier = random() % 2 == 0 ? Tier::device : Tier::host;
    const std::span<cl_uint> part(&mirror[range.first], count);
    const std::span<const cl_uint> source(&y_mirror[from.first], count);
    const cl_uint value = random();
    switch (random() % 10) {
      case 0: {
        const auto view = x.read(range);
        for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(view[i], part[i]);
        return;
      }
      case 1: {
        const auto view = tier == Tier::host ? x.overwrite(range) : x.write(range);
        for (std::size_t i = 0; i < count; ++i) view[i] = part[i] = value + i;
        return;
      }
      case 2:
        kernels.add(on, x.write_on(on, range), value);
        for (cl_uint& word : part) word += value;
        return;
      case 3:
        kernels.reverse(on, y.read_on(on, from), x.overwrite_on(on, range));
        std::reverse_copy(source.begin(), source.end(), part.begin());
        return;
      case 4:
        // A copy that fails is done in part, so it is repeated.
        while (refusal(Cause::device, [&] {
                 x.copy(y, from, range.first, tier == Tier::host ? nullptr : on);
               }) != "accepted") {
          ASSERT_LT(++errors, 10000);
        }
        std::copy(source.begin(), source.end(), part.begin());
        return;
      case 5:
        return x.prefetch(tier, range);
      case 6:
        return x.evict(has_file ? tier : Tier::device, range);
      case 7:
        return tier == Tier::host ? x.flush(range) : x.write_back(range);
      case 8:
        x.pin(tier, range);
        EXPECT_TRUE(x.is_in(tier, range.first));
        return x.unpin(tier, range);
      default:
        x.read_on(on, range);
    }
  }

  static constexpr std::size_t kSize = 7 * kPage + 13;
  std::mt19937 random{1};
  int errors = 0;
};

TEST_F(Random, OperationsMatchAPlainVector) {
  EXPECT_EQ(run(tiers(6, 4, 16), 600), 0);
  EXPECT_EQ(run(tiers(6, 16), 600), 0);
  EXPECT_EQ(errors, 0);
}

using OnMock = Random;

TEST_F(OnMock, FailedTransfersLoseNothing) {
  const accord_mock_control* mock = accord_mock_find();
  ASSERT_NE(mock, nullptr);
  for (const std::string fault :
       {"command:on=upload,", "command:on=download,", "clEnqueueWriteBuffer:", "clEnqueueReadBuffer:"}) {
    SCOPED_TRACE(fault);
    errors = 0;
    ASSERT_EQ(mock->arm_fault((fault + "probability=0.1").c_str(), nullptr, 0), 0);
    EXPECT_GT(run(tiers(6, 4, 16), 300, mock->disarm_faults), 0);
    EXPECT_GT(errors, 0);
  }
}

TEST_F(OnMock, AFailedKernelIsReportedAndThePoolGoesOn) {
  const Pool pool(tiers(1, 2));
  Words x(pool, 2 * kPage);
  const std::vector<cl_uint> expected = number(x);
  ASSERT_EQ(accord_mock_find()->arm_fault("command:on=kernel", nullptr, 0), 0);
  kernels.add(stream, x.write_on(stream, pages(0)), 1);
  EXPECT_THAT(refusal(Cause::device, [&] { x.read(); }), HasSubstr("failed on the device"));
  EXPECT_EQ(content(x), expected);
  EXPECT_NE(c_dbcsr_acc_stream_sync(stream), 0);
  c_dbcsr_acc_clear_errors();
}

TEST_F(OnMock, StreamingKeepsTheLinkBusy) {
  const accord_mock_control* mock = accord_mock_find();
  const std::size_t bytes = 1 << 20;
  const Pool pool({bytes, 8 * bytes, 32 * bytes});
  Vector<char> x(pool, 32 * bytes);
  x.write();
  const auto uploading = [&] { return mock->counter(0, ACCORD_MOCK_UPLOAD_BUSY_NS); };
  const std::uint64_t start = mock->now_ns(), before = uploading();
  for (std::size_t at = 0; at < x.size(); at += bytes) {
    x.prefetch(Tier::device, {at, std::min(3 * bytes, x.size() - at)});
    x.read_on(stream, {at, bytes});
  }
  EXPECT_GT(uploading() - before, 0.85 * (mock->now_ns() - start));
}

TEST(TwoDevices, AStreamOfTheOtherIsRefused) {
  Words x(Pool(tiers(1, 1)), kPage);
  ASSERT_EQ(libxstream_device_set_active(1), 0);
  const Stream foreign;
  EXPECT_THAT(refusal(Cause::usage, [&] { x.read_on(foreign); }), HasSubstr("another device"));
}

}  // namespace
}  // namespace accord::paged::rig
