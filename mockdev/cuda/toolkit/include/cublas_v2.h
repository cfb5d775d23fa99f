/* Accord's stand-in for BLAS on the device: products of matrices, done by the host's BLAS. */
#pragma once

#include <cuComplex.h>
#include <cuda_runtime.h>

typedef enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;
typedef enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef struct accord_blas_handle* cublasHandle_t;

ACCORD_BEGIN_C
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
#define ACCORD_GEMM(name, T)                                                                                \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b, int m, int n,  \
                      int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, \
                      int ldc)
ACCORD_GEMM(cublasSgemm, float);
ACCORD_GEMM(cublasDgemm, double);
ACCORD_GEMM(cublasCgemm, cuComplex);
ACCORD_GEMM(cublasZgemm, cuDoubleComplex);
#undef ACCORD_GEMM
ACCORD_END_C
