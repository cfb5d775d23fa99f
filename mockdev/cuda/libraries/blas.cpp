// Products of matrices: the host's BLAS does them, as commands that declare each column they touch.
#include <cublas_v2.h>

#include <algorithm>
#include <complex>

#include "cuda/libraries/host_library.hpp"
#include "cuda/runtime/entry.hpp"
#include "cuda/runtime/memory.hpp"
#include "cuda/runtime/stream.hpp"

namespace accord::mock::cuda {
namespace {

struct BlasHandle {
  PossibleLeak leak{"BLAS handle", 0};
  cudaStream_t stream = nullptr;
};

auto& blas_handles() {
  static auto& handles = *new Handles<BlasHandle, cublasHandle_t>("a BLAS handle", [] {
    throw LibraryRefusal{{CUBLAS_STATUS_NOT_INITIALIZED, "not a live handle"}};
  });
  return handles;
}

void create_blas(cublasHandle_t* handle) {
  cublasHandle_t& place = result(handle);
  place = blas_handles().add(std::make_shared<BlasHandle>());
}

void destroy_blas(cublasHandle_t handle) { blas_handles().remove(handle); }
void set_blas_stream(cublasHandle_t handle, cudaStream_t stream) {
  blas_handles().at(handle)->stream = stream;
}
void get_blas_stream(cublasHandle_t handle, cudaStream_t* stream) {
  result(stream) = blas_handles().at(handle)->stream;
}

template <class T>
void declare_matrix(Command& command, const T* data, std::size_t rows, std::size_t columns,
                    std::size_t leading, bool write) {
  const Buffer& buffer = buffer_holding(data, ((columns - 1) * leading + rows) * sizeof(T));
  if (rows == leading) rows *= std::exchange(columns, 1);
  for (std::size_t j = 0; j < columns; ++j)
    command.accesses.push_back(buffer.access(data + j * leading, rows * sizeof(T), write));
}

template <class T, char Letter>
void multiply(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b, int m, int n, int k,
              const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
  using Gemm = void(const char*, const char*, const int*, const int*, const int*, const T*, const T*,
                    const int*, const T*, const int*, const T*, T*, const int*, std::size_t, std::size_t);
  static HostLibrary blas{"libblas.so.3", "a BLAS, such as libopenblas0", false};
  const StreamPtr stream = stream_of(blas_handles().at(handle)->stream);
  require_value(static_cast<unsigned>(on_a) <= CUBLAS_OP_C && static_cast<unsigned>(on_b) <= CUBLAS_OP_C,
                "not an operation");
  const auto [a_rows, a_columns] = on_a == CUBLAS_OP_N ? std::pair(m, k) : std::pair(k, m);
  const auto [b_rows, b_columns] = on_b == CUBLAS_OP_N ? std::pair(k, n) : std::pair(n, k);
  require_value(std::min({m, n, k}) >= 0 && lda >= std::max(a_rows, 1) && ldb >= std::max(b_rows, 1) &&
                    ldc >= std::max(m, 1),
                "a size is negative, or a leading dimension too small");
  require_value(alpha != nullptr && beta != nullptr, "a factor is missing");
  if (m == 0 || n == 0) return;
  static auto* gemm = reinterpret_cast<Gemm*>(
      function_in(blas, (Letter + std::string("gemm_")).c_str(), CUBLAS_STATUS_NOT_SUPPORTED));

  const CommandPtr command = make_command(*stream, CommandKind::kernel);
  command->amount = static_cast<std::uint64_t>(m) * n;
  const int depth = *alpha == T() ? 0 : k;
  if (depth > 0) {
    declare_matrix(*command, a, a_rows, a_columns, lda, false);
    declare_matrix(*command, b, b_rows, b_columns, ldb, false);
  }
  if (*beta != T()) declare_matrix(*command, c, m, n, ldc, false);
  declare_matrix(*command, c, m, n, ldc, true);
  command->effect = [=, factor = *alpha, kept = *beta] {
    gemm(&"NTC"[on_a], &"NTC"[on_b], &m, &n, &depth, &factor, a, &lda, b, &ldb, &kept, c, &ldc, 1, 1);
    return 0;
  };
  submit(stream, command);
}

constexpr auto kSgemm = multiply<float, 's'>;
constexpr auto kDgemm = multiply<double, 'd'>;
constexpr auto kCgemm = multiply<std::complex<float>, 'c'>;
constexpr auto kZgemm = multiply<std::complex<double>, 'z'>;

}  // namespace

#define ACCORD_BLAS_TWINS(name, function, count) \
  ACCORD_EXPORT(cublas##name, function, count) ACCORD_EXPORT(hipblas##name, function, count)
ACCORD_BLAS_TWINS(Create, create_blas, 1)
ACCORD_BLAS_TWINS(Destroy, destroy_blas, 1)
ACCORD_BLAS_TWINS(SetStream, set_blas_stream, 2)
ACCORD_BLAS_TWINS(GetStream, get_blas_stream, 2)
ACCORD_BLAS_TWINS(Sgemm, kSgemm, 14)
ACCORD_BLAS_TWINS(Dgemm, kDgemm, 14)
ACCORD_BLAS_TWINS(Cgemm, kCgemm, 14)
ACCORD_BLAS_TWINS(Zgemm, kZgemm, 14)
#undef ACCORD_BLAS_TWINS

}  // namespace accord::mock::cuda
