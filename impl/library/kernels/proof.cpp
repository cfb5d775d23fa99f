#include "kernels/proof.hpp"

#include <algorithm>
#include <random>
#include <vector>

namespace accord::impl {
namespace {

/// Cuts the runs of a sample's C blocks, so that several workers add to each.
constexpr int kSampleChunk = 3;
constexpr double kSampleAlpha = -2;

/// Products of small whole numbers, whose sums are exact in any order.
template <class Real>
struct Sample {
  Workload work;
  std::vector<int> stack;
  std::vector<Real> a, b, c;

  /// Each shape has two blocks of C. The more products there are, the more often updates of those collide.
  void add(Shape shape) {
    const int products = static_cast<int>(std::clamp(4000LL / shape.m / shape.n / shape.k, 5LL, 40LL));
    // An element between blocks shows a write past the end of one.
    const int targets[] = {append(c, shape.m * shape.n + 1), append(c, shape.m * shape.n + 1)};
    for (int i = 0; i < products; ++i, ++work.count) {
      const int left = append(a, shape.m * shape.k), right = append(b, shape.n * shape.k);
      const int target = targets[i / 4 % 2];
      if (work.uniform) {
        stack.insert(stack.end(), {left + 1, right + 1, target + 1});
      } else {
        stack.insert(stack.end(), {shape.m, shape.n, shape.k, left, right, target});
      }
    }
  }

 private:
  int append(std::vector<Real>& values, int elements) {
    const int width = work.type.complex ? 2 : 1, offset = static_cast<int>(values.size()) / width;
    for (int i = 0; i < elements * width; ++i) values.push_back(static_cast<Real>(random_() % 15) - 7);
    return offset;
  }

  std::minstd_rand random_;
};

template <class T>
cl::Buffer buffer_of(const Context& context, std::vector<T>& values) {
  return create<cl::Buffer>("clCreateBuffer", clCreateBuffer, context.handle(),
                            cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR}, values.size() * sizeof(T),
                            static_cast<void*>(values.data()));
}

template <class Real>
std::vector<Real> result_of(const Context& context, const cl::CommandQueue& queue, const Variant& variant,
                            Kernel& kernel, Sample<Real>& sample) {
  const cl::Buffer stack = buffer_of(context, sample.stack), a = buffer_of(context, sample.a),
                   b = buffer_of(context, sample.b), c = buffer_of(context, sample.c);
  Launch launch = plan_launch(context.info(), variant, sample.work, kernel.max_group_size());
  launch.chunk = kSampleChunk;
  cl::Event launched;
  check(enqueue_products(kernel, queue.get(), &launched(), launch, sample.work,
                         {stack.get(), a.get(), b.get(), c.get(), {}}, kSampleAlpha),
        "clEnqueueNDRangeKernel");
  std::vector<Real> result(sample.c.size());
  check(clEnqueueReadBuffer(queue.get(), c.get(), CL_TRUE, 0, result.size() * sizeof(Real), result.data(), 1,
                            &launched(), nullptr),
        "clEnqueueReadBuffer");
  return result;
}

template <class Real>
std::vector<Sample<Real>> samples_for(const Variant& variant) {
  std::vector<Sample<Real>> samples;
  const auto add = [&](Shape planned, bool uniform, int transposed_up_to, const std::vector<Shape>& shapes) {
    Sample<Real>& sample = samples.emplace_back();
    sample.work = {variant.type, 0, planned, uniform, transposed_up_to};
    for (const Shape& shape : shapes) sample.add(shape);
  };
  if (variant.shape.m > 0) {
    const int transposed_up_to = variant.b_transposed ? std::max(variant.shape.n, variant.shape.k) : 0;
    add(variant.shape, true, transposed_up_to, {variant.shape});
    return samples;
  }
  // A full tile, a block with more tiles than were planned for and B as it is, and blocks with hardly any.
  const Shape full = {variant.tile_rows, variant.tile_columns, 18}, larger = {full.m + 3, full.n + 1, 3};
  add({larger.m, full.n, full.k}, false, full.n, {larger, {1, 1, 1}, {2, 3, 19}});
  add(full, false, std::max(full.n, full.k), {full});
  add({5, 7, 6}, true, 7, {{5, 7, 6}});
  return samples;
}

template <class Real>
void prove_with(Context& context, const Variant& variant, Kernel& kernel) {
  const DeviceInfo& device = context.info();
  const Variant simple = general_variant(device, KernelPath::simple, variant.type);
  Kernel& measure = context.kernels().slot(simple).require([&] { return recipe_of(device, simple); });
  const cl::CommandQueue queue = context.new_queue();
  for (Sample<Real>& sample : samples_for<Real>(variant)) {
    const std::vector<Real> expected = result_of(context, queue, simple, measure, sample);
    const std::vector<Real> found = result_of(context, queue, variant, kernel, sample);
    const auto [wrong, right] = std::ranges::mismatch(found, expected);
    if (wrong == found.end()) continue;
    const Shape& shape = sample.work.shape;
    throw Error(CL_INVALID_PROGRAM_EXECUTABLE,
                text("the ", path_name(variant.path), " kernel failed its trial on ", device.name,
                     " (driver ", device.driver_version, "): with blocks of ", shape.m, "x", shape.n, "x",
                     shape.k, " it gave ", *wrong, " where the simple kernel gives ", *right));
  }
}

}  // namespace

void prove(Context& context, const Variant& variant, Kernel& kernel) {
  if (variant.type.real_bytes == sizeof(double)) return prove_with<double>(context, variant, kernel);
  prove_with<float>(context, variant, kernel);
}

}  // namespace accord::impl
