#include <accord/testing/mock_backend.hpp>

// The code under test: it settles for less when memory is short.
size_t allocate_up_to(size_t bytes, void** memory) {
  while (bytes > 0 && c_dbcsr_acc_dev_mem_allocate(memory, bytes) != 0) bytes /= 2;
  return bytes;
}

TEST(Pool, HalvesARefusedRequest) {
  accord::testing::MockBackend backend;  // calls go on to libaccord unless the test says otherwise
  ON_CALL(backend, c_dbcsr_acc_dev_mem_allocate(testing::_, testing::Gt(1024)))
      .WillByDefault(testing::Return(-1));

  void* memory = nullptr;
  EXPECT_EQ(allocate_up_to(4096, &memory), 1024);
  EXPECT_NE(memory, nullptr);
  EXPECT_EQ(c_dbcsr_acc_dev_mem_deallocate(memory), 0);
}
