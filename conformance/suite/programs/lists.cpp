#include "programs/lists.hpp"

#include <algorithm>
#include <numeric>

#include "programs/launches.hpp"

namespace accord::check {

Program draw_strides(Drafter drafter, Op multiply) {
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  for (const Shape shape : {Shape{4, 4, 4}, Shape{5, 13, 5}}) {
    for (const int entries : {2, 9, past(256)}) {
      for (int moving = 0; moving < 8; ++moving) {
        std::vector<Product> products(entries);
        const auto offset = [&](int matrix, int entry, int size) {
          return (moving >> matrix & 1) * entry * size;
        };
        for (int i = 0; i < entries; ++i)
          products[i] = {shape, offset(0, i, shape.m * shape.k), offset(1, i, shape.k * shape.n),
                         offset(2, i, shape.m * shape.n), 0};
        add_launch(drafter, multiply, std::make_shared<const KernelWork>(products, true));
        // The same blocks, paired otherwise.
        for (int Product::*field : {&Product::a, &Product::b, &Product::c}) {
          if (moving != 7) break;
          std::swap(products[entries / 2 - 1].*field, products[entries / 2].*field);
          add_launch(drafter, multiply, std::make_shared<const KernelWork>(products, true));
        }
      }
    }
  }
  return std::move(drafter.program);
}

Program draw_lengths(Drafter drafter, Op kernel) {
  Random& random = drafter.random;
  add_kernel_buffers(drafter, kLargestDrawnOperand);
  const auto longest =
      draw_work(random, {kernel,
                         dbcsr_type_real_8,
                         {{kernel == Op::transpose ? 2 : 4, kernel == Op::transpose ? 3 : 4, 4}},
                         kLongestStack});
  add_launch(drafter, kernel, longest);
  // By then a backend has taken the shape for a common one, and given back its room for long lists.
  add_launch(drafter, kernel,
             std::make_shared<const KernelWork>(std::vector{longest->products().front()}, true), kSerial,
             past(4096));
  std::vector<int> lengths(131, kLongestStack);
  std::iota(lengths.begin() + 1, lengths.end(), 1);
  for (int power = 256; power < kLongestStack; power *= 2)
    lengths.insert(lengths.end(), {power, power + 1, power + random.between(2, power)});
  for (const int length : lengths) {
    const std::vector<Product>& all = longest->products();
    add_launch(drafter, kernel,
               std::make_shared<const KernelWork>(
                   std::vector(all.begin(), all.begin() + std::min(length, longest->entries())), true));
  }
  return std::move(drafter.program);
}

Program draw_backlog(Drafter drafter, Op kernel) {
  constexpr int kLaunches = past(4096);
  constexpr std::size_t kRoomOfAList = kKiB;
  Random& random = drafter.random;
  add_kernel_buffers(drafter, 64 * kKiB);
  std::vector<Step> launches;
  for (const int entries : {2, 3, 5, 5, 5, 7, 20}) {
    add_launch(drafter, kernel, draw_work(random, {kernel, dbcsr_type_real_8, {{5, 5, 5}}, entries}));
    Step launch = *std::find_if(drafter.program.steps.rbegin(), drafter.program.steps.rend(),
                                [&](const Step& step) { return step.op == kernel; });
    const std::vector<Operand>& operands = operation(kernel).operands;
    // Each list keeps a place of its own, so that nothing comes between the launches.
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (is_list(operands[i].content) && operands[i].side == Side::device)
        launch.operands[i].offset = (launches.size() * kMaxOperands + i) * kRoomOfAList;
    }
    launches.push_back(launch);
  }
  for (const Step& launch : launches) drafter.prepare(launch);
  for (int count = 0; count < kLaunches; ++count) {
    Step launch = random.among(launches);
    launch.holds = count == 0 ? kLaunches / 25 : 0;
    drafter.add(launch);
  }
  return std::move(drafter.program);
}

}  // namespace accord::check
