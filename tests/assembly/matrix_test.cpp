#include <accord/acc.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>

#include "rig.hpp"

#include <accord/mock.h>

namespace accord::rig {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// The library keeps its context until finalize, and the mock would call that a leak.
struct Finalize : testing::Environment {
  void TearDown() override { EXPECT_EQ(c_dbcsr_acc_finalize(), 0); }
};
const testing::Environment* const kFinalize = testing::AddGlobalTestEnvironment(new Finalize);

std::string refusal(int code) { return code < 0 ? accord_assembly_error() : "accepted"; }

/// Some nodes are left out, and some appear twice in an element.
std::vector<int> random_mesh(int nodes, int elements, int width) {
  std::mt19937 random(1);
  std::vector<int> mesh(elements * width);
  for (int& node : mesh) node = static_cast<int>(random() % (nodes + 2)) - 2;
  return mesh;
}

// Each element's matrix is read from a buffer, so that the host knows it exactly.
constexpr const char* kGivenMatrices = R"(
  kernel void fill(global const A_scalar* given, global const int* mesh, int by_index, A_PARAMETERS) {
    const int element = A_element(get_global_id(0));
    enum { size = A_NODES * A_BLOCK_SIZE * A_NODES * A_BLOCK_SIZE };
    A_scalar matrix[size];
    int nodes[A_NODES];
    for (int k = 0; k < size; ++k) matrix[k] = given[max(element, 0) * size + k];
  #if A_GROUP_SIZE > 0
    local A_scalar scratch[A_GROUP_SCRATCH];
    A_add_group(scratch, matrix);
    return;
  #endif
    if (element < 0) return;
    for (int k = 0; k < A_NODES; ++k) nodes[k] = mesh[element * A_NODES + k];
    if (by_index) A_add(A_NODES, nodes, A_NODES, nodes, matrix); else A_add_element(element, matrix);
  })";

struct Elements : testing::Test, Device {
  /// The host adds in the order of the colours, which a coloured assembly must match in every bit.
  template <class T>
  void expect_host_sums(int nodes, int width, const std::vector<int>& mesh, int block, int synchronization) {
    options.scalar = sizeof(T) == 8 ? ACCORD_DOUBLE : ACCORD_FLOAT;
    options.block_size = block;
    options.synchronization = synchronization;
    const Matrix matrix = from_elements(nodes, width, mesh);
    const accord_matrix_csr_t csr = csr_of(matrix);
    const int elements = static_cast<int>(mesh.size()) / width, side = width * block;
    std::mt19937 random(2);
    std::vector<T> given(elements * side * side), expected(csr.blocks * block * block);
    for (T& value : given) value = T(random() % 1000) / (synchronization == ACCORD_COLORED ? 7 : 1);
    std::vector<int> colors(elements), order(elements);
    int color_count = 0;
    ok(accord_color_elements(nodes, elements, width, mesh.data(), colors.data(), &color_count));
    EXPECT_EQ(csr.colors, synchronization == ACCORD_COLORED ? color_count : 1);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) { return colors[a] < colors[b]; });
    for (const int element : order) {
      for (int k = 0; k < side * side; ++k) {
        const int r = k / side, c = k % side;
        const int row = mesh[element * width + r / block], column = mesh[element * width + c / block];
        if (row < 0 || column < 0) continue;
        const int* all = csr.column_indices;
        const auto at = std::find(all + csr.row_starts[row], all + csr.blocks, column) - all;
        expected.at((at * block + r % block) * block + c % block) += given[element * side * side + k];
      }
    }
    const Kernel fill = kernel(source_of(matrix) + kGivenMatrices);
    const Buffer matrices = buffer(given), connectivity = buffer(mesh);
    set_buffer(fill, 0, matrices);
    set_buffer(fill, 1, connectivity);
    for (const cl_int by_index : {0, 1, 0}) {
      ok(clSetKernelArg(fill.get(), 2, sizeof by_index, &by_index));
      ok(accord_matrix_begin(matrix.get(), ACCORD_FROM_ZERO));
      ok(accord_matrix_launch(matrix.get(), fill.get(), 3, 1));
      ok(accord_matrix_end(matrix.get(), nullptr, nullptr));
      EXPECT_EQ(values_of<T>(matrix), expected) << "by index: " << by_index;
    }
  }
};

TEST_F(Elements, AtomicDoubles) {
  expect_host_sums<double>(20, 3, random_mesh(20, 2000, 3), 1, ACCORD_ATOMIC);
}

TEST_F(Elements, AtomicFloatBlocks) {
  expect_host_sums<float>(30, 5, random_mesh(30, 500, 5), 2, ACCORD_ATOMIC);
}

TEST_F(Elements, GroupsOfBlocks) {
  options.group_size = 32;
  expect_host_sums<double>(20, 3, random_mesh(20, 333, 3), 2, ACCORD_ATOMIC);

  const Matrix matrix = from_elements(2, 2, std::vector<int>(40, 1));
  const Kernel fill = kernel(source_of(matrix) + R"(
    kernel void fill(A_PARAMETERS) {
      local double scratch[A_GROUP_SCRATCH];
      const double matrix[16] = {1};
      A_add_group(scratch, matrix);
    })");
  ok(accord_matrix_begin(matrix.get(), ACCORD_FROM_ZERO));
  ok(accord_matrix_launch(matrix.get(), fill.get(), 0, 2));
  EXPECT_THAT(refusal(accord_matrix_end(matrix.get(), nullptr, nullptr)),
              HasSubstr("one work-item for each"));
}

TEST_F(Elements, ColouredBlocksMatchTheHostBitForBit) {
  expect_host_sums<double>(200, 3, random_mesh(200, 900, 3), 3, ACCORD_COLORED);
}

TEST_F(Elements, ARowOfMoreThan255Blocks) {
  std::vector<int> star;
  for (int node = 1; node < 256; ++node) star.insert(star.end(), {node, 0});
  expect_host_sums<float>(256, 2, star, 1, ACCORD_COLORED);
}

TEST_F(Elements, TwoMatricesInOneKernelAndMistakesAboutThem) {
  options.scalar = ACCORD_FLOAT;
  const Matrix a = from_elements(3, 2, {0, 1, 1, 2}), b = from_elements(3, 2, {0, 1, -1, 2});
  const Kernel fill = kernel(source_of(a) + source_of(b, "MAT_B") + R"(
    kernel void fill(MAT_B_PARAMETERS, int shift, A_PARAMETERS) {
      const int element = A_element(get_global_id(0));
      const float matrix[4] = {1, 2, 3, 4};
      if (element < 0) return;
      A_add_element(element + shift, matrix);
      MAT_B_insert_element(element, matrix);
    })");
  cl_uint next = 0;
  ok(accord_matrix_bind(b.get(), fill.get(), 0, &next));
  const auto assemble = [&](const Matrix& matrix, cl_int shift) {
    ok(clSetKernelArg(fill.get(), next, sizeof shift, &shift));
    for (const Matrix& each : {matrix, b}) ok(accord_matrix_begin(each.get(), ACCORD_FROM_CURRENT));
    ok(accord_matrix_launch(matrix.get(), fill.get(), next + 1, 1));
    ok(accord_matrix_end(b.get(), nullptr, nullptr));
    return refusal(accord_matrix_end(matrix.get(), nullptr, nullptr));
  };
  EXPECT_EQ(assemble(a, 0), "accepted");
  EXPECT_THAT(assemble(a, 1), HasSubstr("element 2, node 0 is outside the mesh"));
  EXPECT_THAT(values_of<float>(a), ElementsAre(1, 2, 3, 5, 2, 3, 4));
  EXPECT_THAT(values_of<float>(b), ElementsAre(1, 2, 3, 4, 4));
  const Matrix wider = from_elements(3, 3, {0, 1, 2});
  EXPECT_THAT(assemble(wider, 0), HasSubstr("another kind of matrix"));
  EXPECT_THAT(values_of<float>(wider), Each(0));
  EXPECT_EQ(assemble(from_elements(0, 2, {}), 0), "accepted");
}

TEST(Colours, NeverShareANode) {
  const std::vector<int> mesh = random_mesh(40, 1000, 4);
  std::vector<int> colors(1000);
  int count = 0;
  ok(accord_color_elements(40, 1000, 4, mesh.data(), colors.data(), &count));
  EXPECT_GT(count, 64);
  EXPECT_EQ(std::set<int>(colors.begin(), colors.end()).size(), count);
  std::map<std::pair<int, int>, size_t> owner;
  for (size_t i = 0; i < mesh.size(); ++i) {
    if (mesh[i] < 0) continue;
    EXPECT_EQ(owner.try_emplace({colors[i / 4], mesh[i]}, i / 4).first->second, i / 4);
  }
}

/// A 3 by 4 pattern with an empty row, on a context and queue that libaccord knows nothing of.
struct OwnQueue : testing::Test, Device {
  OwnQueue() {
    context = own.context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    own.queue = clCreateCommandQueue(context, id, 0, nullptr);
    own.scalar = ACCORD_FLOAT;
    ok(make({0, 2, 2, 3}, {0, 3, 1}));
    fill = kernel(source_of(matrix) + R"(
      kernel void fill(int4 what, A_PARAMETERS) {
        const int rows[2] = {-1, what.x}, columns[2] = {what.y, -7};
        const float values[4] = {100, 100, what.z, 100};
        if (what.w) A_insert(2, rows, 2, columns, values); else A_add(2, rows, 2, columns, values);
      })");
    ok(accord_matrix_bind(matrix.get(), fill.get(), 1, nullptr));
  }
  ~OwnQueue() override {
    clFinish(own.queue);
    clReleaseCommandQueue(own.queue);
    clReleaseContext(context);
  }

  int make(const std::vector<int>& starts, const std::vector<int>& columns) {
    accord_matrix* made = nullptr;
    const int code = accord_matrix_from_pattern(&own, 3, 4, starts.data(), columns.data(), &made);
    if (made != nullptr) matrix.reset(made, accord_matrix_destroy);
    return code;
  }
  void enqueue(cl_int4 what) const {
    const size_t items = 2;
    ok(clSetKernelArg(fill.get(), 0, sizeof what, &what));
    ok(clEnqueueNDRangeKernel(own.queue, fill.get(), 1, nullptr, &items, &items, 0, nullptr, nullptr));
  }
  /// Two work-items each add or insert the value.
  std::string assemble(int row, int column, int value, int start = ACCORD_FROM_CURRENT, bool insert = false) {
    ok(accord_matrix_begin(matrix.get(), start));
    enqueue({{row, column, value, insert}});
    return refusal(accord_matrix_end(matrix.get(), &bad_row, &bad_column));
  }

  accord_matrix_options_t own{};
  Matrix matrix;
  Kernel fill;
  int bad_row = 0, bad_column = 0;
};

TEST_F(OwnQueue, AddsInsertsAndSkipsNegativeIndices) {
  EXPECT_EQ(assemble(0, 3, 5), "accepted");
  EXPECT_EQ(bad_row, -1);
  assemble(2, 1, 1);
  EXPECT_THAT(values_of<float>(matrix), ElementsAre(0, 10, 2));
  assemble(0, 3, 7, ACCORD_FROM_CURRENT, true);
  EXPECT_THAT(values_of<float>(matrix), ElementsAre(0, 7, 2));
  assemble(0, 0, 4, ACCORD_FROM_ZERO);
  float on_device[3];
  ok(clEnqueueReadBuffer(own.queue, csr_of(matrix).device_values, CL_TRUE, 0, 12, on_device, 0, nullptr,
                         nullptr));
  EXPECT_THAT(on_device, ElementsAre(8, 0, 0));
}

TEST_F(OwnQueue, AnEntryOutsideThePatternIsNamedAndChangesNothing) {
  assemble(0, 3, 5);
  for (const std::pair<int, int>& place : {std::pair{0, 1}, {1, 1}, {2, 0}, {2, 9}, {3, 0}, {INT32_MAX, 0}}) {
    EXPECT_THAT(assemble(place.first, place.second, 1, ACCORD_FROM_ZERO),
                HasSubstr("row " + std::to_string(place.first) + ", column " + std::to_string(place.second)));
    EXPECT_EQ(std::pair(bad_row, bad_column), place);
    EXPECT_THAT(values_of<float>(matrix), ElementsAre(0, 10, 0));
  }
  EXPECT_EQ(assemble(0, 0, 1), "accepted");
}

TEST_F(OwnQueue, CallsOutOfOrderAreRefused) {
  accord_matrix* const m = matrix.get();
  enqueue({{0, 0, 1, 0}});
  EXPECT_THAT(values_of<float>(matrix), Each(0));
  EXPECT_THAT(assemble(0, 0, 1), HasSubstr("before accord_matrix_begin"));
  EXPECT_THAT(refusal(accord_matrix_end(m, nullptr, nullptr)), HasSubstr("no assembly is open"));
  EXPECT_THAT(refusal(accord_matrix_launch(m, fill.get(), 1, 1)), HasSubstr("no assembly is open"));
  EXPECT_THAT(refusal(accord_matrix_download(m, nullptr, 8)), HasSubstr("12 bytes, not 8"));
  EXPECT_THAT(refusal(accord_matrix_bind(m, fill.get(), 0, nullptr)), HasSubstr("may start elsewhere"));
  EXPECT_THAT(refusal(accord_matrix_begin(m, 2)), HasSubstr("start is 2"));
  ok(accord_matrix_begin(m, ACCORD_FROM_ZERO));
  EXPECT_THAT(refusal(accord_matrix_begin(m, ACCORD_FROM_ZERO)), HasSubstr("open already"));
  EXPECT_THAT(refusal(accord_matrix_launch(m, fill.get(), 1, 1)), HasSubstr("has no elements"));
  EXPECT_THAT(refusal(accord_matrix_end(m, nullptr, nullptr)), HasSubstr("has no elements"));
}

TEST_F(OwnQueue, BadInputIsNamed) {
  EXPECT_THAT(refusal(make({1, 2, 2, 3}, {0, 3, 1})), HasSubstr("row_starts[0] is 1"));
  EXPECT_THAT(refusal(make({0, 9, 2, 3}, {0, 3, 1})), HasSubstr("row 1 ends before it starts"));
  EXPECT_THAT(refusal(make({0, 2, 2, 3}, {0, 4, 1})), HasSubstr("row 0 has column 4"));
  EXPECT_THAT(refusal(make({0, 2, 2, 3}, {3, 3, 1})), HasSubstr("do not ascend"));
  const char* source = nullptr;
  EXPECT_THAT(refusal(accord_matrix_source(matrix.get(), "a b", &source)), HasSubstr("\"a b\" is not"));
  EXPECT_THAT(refusal(accord_matrix_source(nullptr, "A", &source)), HasSubstr("matrix is NULL"));
  const int mesh[] = {0, 5};
  accord_matrix* made = nullptr;
  const auto with = [&](const auto& change, int nodes = 6) {
    accord_matrix_options_t changed = own;
    change(changed);
    return refusal(accord_matrix_from_elements(&changed, nodes, 1, 2, mesh, &made));
  };
  EXPECT_THAT(with([](auto&) {}, 5), HasSubstr("element 0 has node 5"));
  EXPECT_THAT(with([](auto& o) { o.scalar = 2; }), HasSubstr("scalar is 2"));
  EXPECT_THAT(with([](auto& o) { o.block_size = -1; }), HasSubstr("block_size is -1"));
  EXPECT_THAT(with([](auto& o) { o.synchronization = 2; }), HasSubstr("synchronization is 2"));
  EXPECT_THAT(with([](auto& o) { o.group_size = 3; }), HasSubstr("group_size is 3"));
  EXPECT_THAT(with([](auto& o) { o.group_size = o.synchronization = 1; }), HasSubstr("needs ACCORD_ATOMIC"));
  EXPECT_THAT(with([](auto& o) { o.group_size = 64, o.block_size = 64; }), HasSubstr("lower group_size"));
  EXPECT_THAT(with([](auto& o) { o.queue = nullptr; }), HasSubstr("exactly one of"));
  EXPECT_THAT(with([](auto& o) { accord_opencl_context(&o.context, nullptr); }),
              HasSubstr("another context"));
  options.scalar = ACCORD_FLOAT;
  const Matrix on_stream = from_elements(6, 2, {0, 5});
  EXPECT_THAT(refusal(accord_matrix_bind(on_stream.get(), fill.get(), 1, nullptr)),
              HasSubstr("another context"));
}

using OnMock = OwnQueue;

TEST_F(OnMock, AFailedCommandLeavesTheValues) {
  const accord_mock_control* mock = accord_mock_find();
  ASSERT_NE(mock, nullptr);
  assemble(0, 3, 5);
  for (const char* fault : {"command:on=kernel", "command:on=copy", "command:on=download", "clFinish"}) {
    ASSERT_EQ(mock->arm_fault(fault, nullptr, 0), 0);
    EXPECT_THAT(assemble(0, 0, 1), HasSubstr("the work on the queue failed")) << fault;
    EXPECT_THAT(values_of<float>(matrix), ElementsAre(0, 10, 0));
  }
  EXPECT_EQ(assemble(0, 0, 1), "accepted");
  EXPECT_THAT(values_of<float>(matrix), ElementsAre(2, 10, 0));
  ASSERT_EQ(mock->arm_fault("oom:nth=5", nullptr, 0), 0);
  EXPECT_THAT(refusal(make({0, 2, 2, 3}, {0, 3, 1})), HasSubstr("allocating 12 bytes"));
}

using WithoutDoubles = OwnQueue;

TEST_F(WithoutDoubles, TheErrorNamesTheWayOut) {
  own.scalar = ACCORD_DOUBLE;
  EXPECT_THAT(refusal(make({0, 2, 2, 3}, {0, 3, 1})), HasSubstr("use ACCORD_FLOAT"));
}

}  // namespace
}  // namespace accord::rig
