// Fourier transforms: FFTW does them, as commands that declare each run of elements they touch.
#include <cufft.h>

#include <algorithm>
#include <numeric>

#include "cuda/libraries/host_library.hpp"
#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/memory.hpp"
#include "cuda/runtime/stream.hpp"

namespace accord::mock::cuda {
namespace {

// With more runs than this, the gaps between them count as possibly touched.
constexpr std::size_t kMaxExactRuns = 1 << 14;
// FFTW_ESTIMATE and FFTW_UNALIGNED: planning touches no data, and gives the same results in every run.
constexpr unsigned kPlannerFlags = 1U << 6 | 1U << 1;

// As fftw_iodim64.
struct Axis {
  std::ptrdiff_t size, in_stride, out_stride;
};

struct FftPlan {
  std::vector<Axis> axes;  // the batch, and then the slowest first
  cufftType type;
  cudaStream_t stream = nullptr;
  PossibleLeak leak{"FFT plan", 0};
};

// Their handles are ints, which are too narrow for Handles.
auto& fft_plans() {
  static auto& plans = *new std::map<cufftHandle, FftPlan>;
  return plans;
}

void require_fft(bool condition, cufftResult status, const char* reason) {
  if (!condition) throw LibraryRefusal{{status, reason}};
}

FftPlan& fft_plan(cufftHandle handle) {
  require_fft(fft_plans().contains(handle), CUFFT_INVALID_PLAN, "not a live plan");
  return fft_plans().at(handle);
}

void plan_many(cufftHandle* handle, int rank, const int* sizes, const int* in_extents, int in_stride,
               int in_distance, const int* out_extents, int out_stride, int out_distance, cufftType type,
               int batch) {
  require_fft(handle != nullptr && sizes != nullptr, CUFFT_INVALID_VALUE, "a pointer is null");
  require_fft(type == CUFFT_C2C || type == CUFFT_Z2Z, CUFFT_INVALID_TYPE,
              "the mock has only complex transforms");
  require_fft(rank >= 1 && rank <= 3 && batch >= 1 && *std::min_element(sizes, sizes + rank) >= 1,
              CUFFT_INVALID_SIZE, "a rank or size is out of range");
  const bool packed = in_extents == nullptr || out_extents == nullptr;
  require_fft(packed || std::min({in_stride, out_stride, in_distance + 1, out_distance + 1}) >= 1,
              CUFFT_INVALID_VALUE, "a stride or distance is out of range");
  std::vector<Axis> axes(rank + 1);
  std::ptrdiff_t in = packed ? 1 : in_stride, out = packed ? 1 : out_stride;
  for (int i = rank - 1; i >= 0; --i) {
    axes[i + 1] = {sizes[i], in, out};
    const int in_extent = packed || i == 0 ? sizes[i] : in_extents[i],
              out_extent = packed || i == 0 ? sizes[i] : out_extents[i];
    require_fft(std::min(in_extent, out_extent) >= sizes[i] && !__builtin_mul_overflow(in, in_extent, &in) &&
                    !__builtin_mul_overflow(out, out_extent, &out) &&
                    std::max(in, out) < (PTRDIFF_MAX >> 8) / batch,
                CUFFT_INVALID_SIZE, "an extent is too small, or the whole too large");
  }
  axes[0] = {batch, packed ? in : in_distance, packed ? out : out_distance};
  static cufftHandle made = 0;
  FftPlan& plan = fft_plans()[*handle = ++made];
  plan.axes = std::move(axes);
  plan.type = type;
}

void plan_packed(cufftHandle* handle, std::initializer_list<int> sizes, cufftType type, int batch) {
  plan_many(handle, static_cast<int>(sizes.size()), sizes.begin(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
}

void plan_1d(cufftHandle* handle, int size, cufftType type, int batch) {
  plan_packed(handle, {size}, type, batch);
}
void plan_2d(cufftHandle* handle, int slow, int fast, cufftType type) {
  plan_packed(handle, {slow, fast}, type, 1);
}

void plan_3d(cufftHandle* handle, int slow, int middle, int fast, cufftType type) {
  plan_packed(handle, {slow, middle, fast}, type, 1);
}

void set_fft_stream(cufftHandle handle, cudaStream_t stream) { fft_plan(handle).stream = stream; }

void destroy_plan(cufftHandle handle) {
  fft_plan(handle);
  fft_plans().erase(handle);
}

void declare_elements(Command& command, std::vector<Axis> axes, std::ptrdiff_t Axis::*stride,
                      const std::byte* data, std::size_t element, bool write) {
  std::ranges::sort(axes, {}, stride);
  std::size_t run = 1, span = 1;
  std::vector<std::size_t> starts = {0};
  for (const Axis& axis : axes) span += (axis.size - 1) * (axis.*stride);
  const Buffer& buffer = buffer_holding(data, span * element);
  for (const Axis& axis : axes) {
    if (starts.size() == 1 && std::cmp_equal(axis.*stride, run)) {
      run *= axis.size;
    } else if (starts.size() * axis.size > kMaxExactRuns) {
      command.accesses.push_back(buffer.access(data, span * element, write));
      command.accesses.back().exact = false;
      return;
    } else {
      for (std::size_t i = 0, count = starts.size(); i < count * (axis.size - 1); ++i)
        starts.push_back(starts[i] + axis.*stride);
    }
  }
  for (const std::size_t start : starts)
    command.accesses.push_back(buffer.access(data + start * element, run * element, write));
}

template <cufftType Type>
void transform(cufftHandle handle, std::byte* in, std::byte* out, int direction) {
  constexpr bool kDouble = Type == CUFFT_Z2Z;
  static HostLibrary fftw{kDouble ? "libfftw3.so.3" : "libfftw3f.so.3",
                          kDouble ? "libfftw3-double3" : "libfftw3-single3", true};
  const FftPlan& plan = fft_plan(handle);
  require_fft(plan.type == Type, CUFFT_INVALID_TYPE, "the plan is for another precision");
  require_fft(in != nullptr && out != nullptr && (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE),
              CUFFT_INVALID_VALUE, "a pointer is null, or that is no direction");
  const auto function = [](const char* name) {
    return function_in(fftw, ((kDouble ? "fftw_" : "fftwf_") + std::string(name)).c_str(),
                       CUFFT_SETUP_FAILED);
  };
  using Planner = void*(int, const Axis*, int, const Axis*, void*, void*, int, unsigned);
  static auto* make = reinterpret_cast<Planner*>(function("plan_guru64_dft"));
  static auto* execute = reinterpret_cast<void (*)(void*)>(function("execute"));
  static auto* destroy = reinterpret_cast<void (*)(void*)>(function("destroy_plan"));

  const StreamPtr stream = stream_of(plan.stream);
  const CommandPtr command = make_command(*stream, CommandKind::kernel);
  command->amount = std::accumulate(plan.axes.begin(), plan.axes.end(), std::uint64_t{1},
                                    [](std::uint64_t count, const Axis& axis) { return count * axis.size; });
  declare_elements(*command, plan.axes, &Axis::in_stride, in, kDouble ? 16 : 8, false);
  declare_elements(*command, plan.axes, &Axis::out_stride, out, kDouble ? 16 : 8, true);
  command->effect = [=, axes = plan.axes]() -> int {
    void* made =
        make(static_cast<int>(axes.size()) - 1, &axes[1], 1, axes.data(), in, out, direction, kPlannerFlags);
    if (made == nullptr) return cudaErrorLaunchFailure;
    execute(made);
    destroy(made);
    return 0;
  };
  submit(stream, command);
}

}  // namespace

#define ACCORD_FFT_TWINS(name, function, count) \
  ACCORD_EXPORT(cufft##name, function, count) ACCORD_EXPORT(hipfft##name, function, count)
ACCORD_FFT_TWINS(Plan1d, plan_1d, 4)
ACCORD_FFT_TWINS(Plan2d, plan_2d, 4)
ACCORD_FFT_TWINS(Plan3d, plan_3d, 5)
ACCORD_FFT_TWINS(PlanMany, plan_many, 11)
ACCORD_FFT_TWINS(SetStream, set_fft_stream, 2)
ACCORD_FFT_TWINS(ExecC2C, transform<CUFFT_C2C>, 4)
ACCORD_FFT_TWINS(ExecZ2Z, transform<CUFFT_Z2Z>, 4)
ACCORD_FFT_TWINS(Destroy, destroy_plan, 1)
#undef ACCORD_FFT_TWINS

}  // namespace accord::mock::cuda
