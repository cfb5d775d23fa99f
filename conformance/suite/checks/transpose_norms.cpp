// LIBSMM's two kernels beside the product.
#include <cmath>

#include "checks/common.hpp"
#include "kernels/kernel_order.hpp"
#include "kernels/stack.hpp"

namespace accord::check {
namespace {

// Blocks of one shape with gaps between them. The first two entries of the list and its last are decoys.
class Panel {
 public:
  Panel(Backend& backend, int rows, int columns, int count)
      : backend_(backend), rows_(rows), columns_(columns) {
    Random random(backend_.job().seed);
    for (int i = 0; i < count + kDecoysBefore + 1; ++i) {
      offsets_.push_back(static_cast<int>(values_.size() + random.below(4)));
      values_.resize(offsets_.back() + rows * columns);
    }
    for (double& value : values_) value = static_cast<double>(random.next() >> 11);
    random.shuffle(offsets_);
    data.emplace(backend_, encode(values_, dbcsr_type_real_8), 0);
    list.emplace(backend_, bytes_of(offsets_), 0);
  }

  int count() const { return static_cast<int>(offsets_.size()) - kDecoysBefore - 1; }

  void transpose(const Stream& stream) const { transpose(stream, 0, count()); }
  void transpose(const Stream& stream, int first, int blocks) const {
    backend_.api().libsmm_acc_transpose.must(list->as<int>(), kDecoysBefore + first, blocks, data->as<void>(),
                                             dbcsr_type_real_8, rows_, columns_, kKernelLimit,
                                             stream.handle());
  }

  Bytes expected() const {
    std::vector<Block> blocks(count());
    for (int i = 0; i < count(); ++i) blocks[i] = {offsets_[kDecoysBefore + i], rows_, columns_};
    return encode(transposed(values_, blocks), dbcsr_type_real_8);
  }

  std::optional<DeviceArray> data;
  std::optional<DeviceArray> list;

 private:
  static constexpr int kDecoysBefore = 2;

  Backend& backend_;
  int rows_;
  int columns_;
  Values values_;
  std::vector<int> offsets_;
};

// Blocks of whole numbers whose squares add up exactly in double, and not in float.
class NormBlocks {
 public:
  NormBlocks(Backend& backend, int count, int exponent = 0) : backend_(backend) {
    // Around the sizes of warps and groups, the common blocks, the limit of 80 x 80, and past 16 bits.
    constexpr std::array kSizes = {529, 1,   2,   25,  0,    31,   32,   33,
                                   127, 128, 129, 169, 1025, 6400, 6561, kPast16Bits};
    Random random(backend_.job().seed);
    Values values;
    std::vector<int> offsets;
    std::vector<int> sizes;
    Values sums;
    for (int block = 0; block < count; ++block) {
      values.insert(values.end(), random.below(4), 1e30);
      offsets.push_back(static_cast<int>(values.size()));
      sizes.push_back(block < 32 ? kSizes[block % kSizes.size()] : 1 + block % 40);
      sums.push_back(0);
      for (int i = 0; i < sizes.back(); ++i) {
        values.push_back(std::ldexp(static_cast<double>(random.below(200001)) - 100000, exponent));
        sums.back() += values.back() * values.back();
      }
    }
    sums.insert(sums.end(), 16, -1);
    expected = encode(sums, dbcsr_type_real_4);
    matrix.emplace(backend_, encode(values, dbcsr_type_real_8), 0);
    norms.emplace(backend_, encode(Values(sums.size(), -1), dbcsr_type_real_4), 0);
    offsets_.emplace(backend_, bytes_of(offsets), 0);
    sizes_.emplace(backend_, bytes_of(sizes), 0);
  }

  // Lists the same blocks backwards, in the same arrays.
  void reverse() {
    const std::size_t bytes = sizes_->contents().size();
    const auto reversed = [&](Bytes words) {
      for (std::size_t at = 0; 2 * at + 4 < bytes; at += 4)
        std::swap_ranges(&words[at], &words[at + 4], &words[bytes - at - 4]);
      return words;
    };
    for (const DeviceArray* array : {&*offsets_, &*sizes_}) array->assign(reversed(array->contents()));
    expected = reversed(expected);
  }

  int calculate(const Stream& stream) const {
    return backend_.api().c_calculate_norms(
        matrix->as<double>(), static_cast<int>(sizes_->contents().size() / sizeof(int)), offsets_->as<int>(),
        sizes_->as<int>(), norms->as<float>(), stream.handle());
  }

  Bytes expected;
  std::optional<DeviceArray> matrix;
  std::optional<DeviceArray> norms;

 private:
  Backend& backend_;
  std::optional<DeviceArray> offsets_;
  std::optional<DeviceArray> sizes_;
};

}  // namespace

using TransposeNorms = CheckTest;
CHECKS_OF(TransposeNorms);

TEST_P(TransposeNorms, BlocksAreTransposed) {
  COVERS("SMM-TRANSPOSES-BLOCKS", .time_factor = 6);
  backend.start_kernels();
  std::vector<std::array<int, 3>> panels = {{1, 1, 3},   {1, 7, 3},    {5, 5, 1},          {13, 5, 3000},
                                            {5, 13, 33}, {23, 23, 70}, {33, 32, 9},        {80, 3, 5},
                                            {79, 80, 5}, {80, 80, 3},  {2, 3, kPast16Bits}};
  for (int rows = 2; job().full && rows <= kKernelLimit; rows += 3)
    panels.push_back({rows, 1 + rows * 37 % kKernelLimit, 20});
  const Stream stream(backend);
  for (const auto& [rows, columns, count] : panels) {
    const Panel panel(backend, rows, columns, count);
    panel.transpose(stream);
    stream.sync();
    EXPECT_THAT(panel.data->bytes(), HasBytes(panel.expected()))
        << fmt::format("libsmm_acc_transpose of {} blocks of {}x{}", count, rows, columns);
  }
}

TEST_P(TransposeNorms, TransposeKeepsItsPlace) {
  COVERS("SMM-TRANSPOSE-IN-STREAM-ORDER", .time_factor = 3, .judges_order = true);
  backend.start_kernels();
  // Square, so that an odd number of transpositions gives what one does.
  const Panel panel(backend, 13, 13, 1000);
  panel.transpose(Stream(backend));
  const auto transpose = [&](const Stream& stream) {
    // An even number of calls out of place would cancel, so the first and the last have a block of their own.
    panel.transpose(stream, 0, 1);
    for (int repeat = 0; repeat < 7; ++repeat) panel.transpose(stream, 1, panel.count() - 2);
    panel.transpose(stream, panel.count() - 1, 1);
  };
  const KernelUnderTest kernel{"transpositions", *panel.data, *panel.data, panel.expected(), transpose};
  expect_kernel_between_copies(kernel);
  expect_waits_cover_kernel(kernel);
}

TEST_P(TransposeNorms, NormsAreSumsOfSquares) {
  COVERS("SMM-NORMS-RIGHT", .time_factor = 3, .judges_order = true);
  backend.start_kernels();
  for (const int count : {1, 13, 17, 1000, kPast16Bits}) {
    const NormBlocks blocks(backend, count);
    if (blocks.calculate(Stream(backend)) == -1)
      not_applicable(fmt::format("c_calculate_norms returned -1 for {} block(s)", count));
    ASSERT_THAT(blocks.norms->bytes(), HasBytes(blocks.expected)) << "the norms of " << count << " blocks";
  }
  // Norms that a float can hardly hold, and ones past its range.
  for (const int exponent : {-85, -60, 45}) {
    const NormBlocks blocks(backend, 15, exponent);
    blocks.calculate(Stream(backend));
    ASSERT_THAT(blocks.norms->bytes(), HasBytes(blocks.expected))
        << "the norms of values scaled by 2^" << exponent;
  }
  NormBlocks blocks(backend, 1000);
  blocks.calculate(Stream(backend));
  blocks.reverse();
  const KernelUnderTest kernel{"the norms", *blocks.matrix, *blocks.norms, blocks.expected,
                               [&](const Stream& stream) { blocks.calculate(stream); }};
  expect_kernel_between_copies(kernel);
  expect_waits_cover_kernel(kernel);
}

TEST_P(TransposeNorms, NormsAreOffered) {
  COVERS("SMM-NORMS-OFFERED", .time_factor = 3);
  backend.start_kernels();
  const NormBlocks blocks(backend, 5);
  const int code = blocks.calculate(Stream(backend));
  EXPECT_THAT(code, Eq(0)) << "c_calculate_norms";
}

}  // namespace accord::check
