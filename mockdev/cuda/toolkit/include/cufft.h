/* Accord's stand-in for Fourier transforms on the device: complex to complex, done by FFTW. */
#pragma once

#include <cuComplex.h>
#include <cuda_runtime.h>

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED
} cufftResult;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_Z2Z = 0x69 } cufftType;
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef int cufftHandle;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

ACCORD_BEGIN_C
cufftResult cufftPlan1d(cufftHandle* plan, int size, cufftType type, int batch);
cufftResult cufftPlan2d(cufftHandle* plan, int slow, int fast, cufftType type);
cufftResult cufftPlan3d(cufftHandle* plan, int slow, int middle, int fast, cufftType type);
cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* sizes, int* in_extents, int in_stride,
                          int in_distance, int* out_extents, int out_stride, int out_distance, cufftType type,
                          int batch);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction);
cufftResult cufftDestroy(cufftHandle plan);
ACCORD_END_C
