// A stack of products with small whole numbers for data, so that every order of summation gives one result.
#pragma once

#include <accord/dbm.h>
#include <accord/libsmm.h>

#include <complex>
#include <random>

#include "helpers.hpp"

namespace accord::test {

struct Shape {
  int m, n, k;
};

template <class T>
constexpr libsmm_acc_data_t kTypeCode = std::is_same_v<T, float>                 ? dbcsr_type_real_4
                                        : std::is_same_v<T, double>              ? dbcsr_type_real_8
                                        : std::is_same_v<T, std::complex<float>> ? dbcsr_type_complex_4
                                                                                 : dbcsr_type_complex_8;

template <class T>
struct Products {
  std::vector<dbm_task_t> tasks;
  std::vector<T> a, b, c;
  int transposed_up_to = 80;

  /// Each shape has two blocks of each matrix. Runs of entries hit one C block, and come back to it later.
  Products(const std::vector<Shape>& shapes, int size) {
    std::vector<dbm_task_t> blocks;
    for (const Shape& s : shapes) {
      for (int copy = 0; copy < 2; ++copy) {
        // One element between C blocks shows a write past the end of a block.
        blocks.push_back(
            {s.m, s.n, s.k, append(a, s.m * s.k), append(b, s.n * s.k), append(c, s.m * s.n + 1)});
      }
    }
    for (size_t run = 0; static_cast<int>(tasks.size()) < size; ++run) {
      const size_t target = run % blocks.size(), pair = target / 2 * 2;
      for (size_t left = 1 + random_() % 5; left > 0 && static_cast<int>(tasks.size()) < size; --left) {
        tasks.push_back(blocks[target]);
        tasks.back().offset_a = blocks[pair + random_() % 2].offset_a;
        tasks.back().offset_b = blocks[pair + random_() % 2].offset_b;
      }
    }
  }

  std::vector<T> expected(T alpha = 1) const {
    std::vector<T> sum = c;
    for (const dbm_task_t& t : tasks) {
      const bool transposed = t.n <= transposed_up_to && t.k <= transposed_up_to;
      for (int j = 0; j < t.n; ++j) {
        for (int l = 0; l < t.k; ++l) {
          const T right = alpha * b[t.offset_b + (transposed ? j + l * t.n : l + j * t.k)];
          for (int i = 0; i < t.m; ++i) sum[t.offset_c + i + j * t.m] += a[t.offset_a + i + l * t.m] * right;
        }
      }
    }
    return sum;
  }

  /// C after libsmm_acc_process, read on the stream given for C.
  std::vector<T> processed(bool uniform, void* stack_stream, void* c_stream) const {
    std::vector<int> host, device;
    Shape most{0, 0, 0};
    for (const dbm_task_t& t : tasks) {
      host.insert(host.end(), {t.m, t.n, t.k, t.offset_a + 1, t.offset_b + 1, t.offset_c + 1, 0});
      device.insert(device.end(), {t.offset_a + 1, t.offset_b + 1, t.offset_c + 1});
      most = {std::max(most.m, t.m), std::max(most.n, t.n), std::max(most.k, t.k)};
    }
    const DeviceArray<int> stack(device, 1);
    const DeviceArray<T> left(a, 1), right(b, 3), sum(c, 5);
    EXPECT_EQ(libsmm_acc_process(host.data(), stack.get(), static_cast<int>(tasks.size()), kTypeCode<T>,
                                 left.get(), right.get(), sum.get(), most.m, most.n, most.k, transposed_up_to,
                                 uniform, stack_stream, c_stream),
              0);
    std::fill(host.begin(), host.end(), -1);
    return sum.read(c_stream);
  }

  std::vector<T> processed(bool uniform = true) const {
    const Stream stream;
    return processed(uniform, stream, stream);
  }

 private:
  int append(std::vector<T>& values, int size) {
    const auto number = [&] { return static_cast<float>(random_() % 7) - 3; };
    for (int i = 0; i < size; ++i) {
      if constexpr (std::is_floating_point_v<T>) {
        values.push_back(number());
      } else {
        values.push_back(T{number(), number()});
      }
    }
    return static_cast<int>(values.size()) - size;
  }

  std::minstd_rand random_{1};
};

/// C after dbm_multiply_gpu_launch_kernel.
inline std::vector<double> launched(const Products<double>& products, double alpha,
                                    bool with_host_tasks = true) {
  offloadStream_t stream = nullptr;
  offloadStreamCreate(&stream);
  const DeviceArray<dbm_task_t> tasks(products.tasks, 1);
  const DeviceArray<double> a(products.a), b(products.b), c(products.c);
  dbm_multiply_gpu_launch_kernel(stream, alpha, static_cast<int>(products.tasks.size()),
                                 with_host_tasks ? products.tasks.data() : nullptr, tasks.get(), a.get(),
                                 b.get(), c.get());
  offloadStreamDestroy(stream);
  return c.read();
}

}  // namespace accord::test
