// DBM's batches, grouped by their blocks of C. CMakeLists.txt runs these with kernels that need not be
// earned.
#include "products.hpp"

namespace accord::test {
namespace {

// As DBM lists them: for each inner index, all blocks of C. These have two shapes.
Products<double> batch_of(int blocks, int tasks) {
  Products<double> products({{16, 16, 1}, {12, 20, 2}}, 20);
  products.transposed_up_to = INT_MAX;
  const std::array kinds = {products.tasks.front(), *std::ranges::find(products.tasks, 12, &dbm_task_t::m)};
  products.c.assign(static_cast<size_t>(blocks) * 256, 1);
  products.a.resize(products.a.size() + 7, 2);
  products.tasks.resize(tasks);
  for (int i = 0; i < tasks; ++i) {
    products.tasks[i] = kinds.at(i % blocks % 2);
    products.tasks[i].offset_a += i / blocks % 7;
    products.tasks[i].offset_c = i % blocks * 256;
  }
  return products;
}

TEST(Grouping, KeepsEveryTaskOfBatchesThatFollowEachOther) {
  const CounterWatch grouped("grouped products");
  offloadStream_t stream = nullptr;
  offloadStreamCreate(&stream);
  // The second has the other table, the third needs more memory, and in the fourth blocks share keys.
  int total = 0;
  for (const auto& [blocks, size] : {std::pair{3, 12001}, {700, 12288}, {50, 19000}, {4200, 30000}}) {
    Products<double> products = batch_of(blocks, size);
    // So that a sample cannot miss that blocks repeat.
    if (blocks > 4096) std::fill_n(products.tasks.begin(), 1000, products.tasks.front());
    if (blocks > 4096) std::shuffle(products.tasks.begin(), products.tasks.end(), std::minstd_rand(1));
    const DeviceArray<dbm_task_t> tasks(products.tasks, 1);
    const DeviceArray<double> a(products.a), b(products.b), c(products.c);
    dbm_multiply_gpu_launch_kernel(stream, 2, size, products.tasks.data(), tasks.get(), a.get(), b.get(),
                                   c.get());
    EXPECT_TRUE(c.read() == products.expected(2)) << blocks << " blocks";
    EXPECT_EQ(grouped.rise(), total += size) << blocks << " blocks";
  }
  offloadStreamDestroy(stream);
}

TEST(Grouping, LeavesBatchesAloneThatItWouldSlowDown) {
  const CounterWatch grouped("grouped products");
  // No block repeats, one block has all the tasks, and there are few tasks.
  for (const auto& [blocks, size] : {std::pair{12000, 12000}, {1, 12000}, {10, 1000}}) {
    const Products<double> products = batch_of(blocks, size);
    EXPECT_TRUE(launched(products, 1) == products.expected(1)) << blocks << " blocks";
  }
  EXPECT_EQ(grouped.rise(), 0);
}

}  // namespace
}  // namespace accord::test
