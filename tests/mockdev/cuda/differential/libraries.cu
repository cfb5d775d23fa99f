// BLAS, transforms and compilation at run time.
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <nvrtc.h>

#include "rules.cuh"

namespace {

template <class T>
T* counting(int count) {
  T host[256];
  for (int i = 0; i < count; ++i) host[i] = T(i * i % 11);
  T* array = device_array<T>(count);
  cudaMemcpy(array, host, count * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

cuDoubleComplex* as_complex(double* array) { return reinterpret_cast<cuDoubleComplex*>(array); }

}  // namespace

RULE(products) {
  cublasHandle_t handle = nullptr;
  double *a = counting<double>(40), *c = counting<double>(16);
  const double two = 2, one = 1;
  const cuDoubleComplex i = make_cuDoubleComplex(0, 1), zero = {};
  SHOW(cublasCreate(&handle));
  SHOW(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 2, 4, &two, a, 5, a + 20, 3, &one, c, 4));
  show_array("real", c, 8);
  SHOW(cublasZgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, 2, 2, 3, &i, as_complex(a), 3, as_complex(a + 12), 3,
                   &zero, as_complex(c), 2));
  show_array("complex", c, 8);
  SHOW(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 2, 4, &two, a, 2, a, 4, &one, c, 4));
  SHOW(cublasDgemm(nullptr, CUBLAS_OP_N, CUBLAS_OP_N, 3, 2, 4, &two, a, 3, a, 4, &one, c, 4));
  SHOW(cublasDestroy(handle));
}

RULE(transforms) {
  cufftHandle plan = 0;
  double *in = counting<double>(48), *out = device_array<double>(48);
  SHOW(cufftPlan3d(&plan, 2, 3, 4, CUFFT_Z2Z));
  SHOW(cufftExecZ2Z(plan, as_complex(in), as_complex(out), CUFFT_FORWARD));
  show_array("forward", out, 48);
  SHOW(cufftExecZ2Z(plan, as_complex(out), as_complex(out), CUFFT_INVERSE));
  show_array("back", out, 48);
  SHOW(cufftDestroy(plan));
  int size = 4, extent = 0;
  SHOW(cufftPlanMany(&plan, 1, &size, &extent, 3, 1, &extent, 1, 4, CUFFT_Z2Z, 3));
  SHOW(cufftExecZ2Z(plan, as_complex(in), as_complex(out), CUFFT_FORWARD));
  show_array("strided", out, 24);
  SHOW(cufftPlan1d(&plan, 0, CUFFT_Z2Z, 1));
  SHOW(cufftDestroy(12345));
}

RULE(compiling) {
  const char* header = "#define BASE 100\n";
  const char* header_name = "base.h";
  const char* option = "-DSTEP=3";
  nvrtcProgram program = nullptr;
  SHOW(nvrtcCreateProgram(&program, "no such thing", "bad.cu", 0, nullptr, nullptr));
  SHOW(nvrtcCompileProgram(program, 0, nullptr));
  SHOW(nvrtcDestroyProgram(&program));
  nvrtcCreateProgram(&program,
                     "#include \"base.h\"\n"
                     "__device__ int extra = 7;\n"
                     "template <int N> __global__ void fill(char c, int* out) {\n"
                     "  out[threadIdx.x] = BASE + STEP * N * threadIdx.x + c + extra;\n"
                     "}\n",
                     "fill.cu", 1, &header, &header_name);
  const char* name = nullptr;
  SHOW(nvrtcAddNameExpression(program, "fill<2>"));
  SHOW(nvrtcGetLoweredName(program, "fill<2>", &name));
  SHOW(nvrtcCompileProgram(program, 1, &option));
  SHOW(nvrtcGetLoweredName(program, "fill<3>", &name));
  SHOW(nvrtcGetLoweredName(program, "fill<2>", &name));
  std::printf("%s\n", name);
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::string code(size, '\0');
  nvrtcGetPTX(program, code.data());

  struct {
    char c;
    int* out;
  } packed = {1, device_array<int>(4)};
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  CUdeviceptr variable = 0;
  SHOW(cuModuleLoadDataEx(&module, code.c_str(), 0, nullptr, nullptr));
  SHOW(cuModuleGetFunction(&function, module, "absent"));
  SHOW(cuModuleGetFunction(&function, module, name));
  void* arguments[] = {&packed.c, &packed.out};
  SHOW(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  show_array("filled", packed.out, 4);
  SHOW(cuModuleGetGlobal(&variable, &size, module, "extra"));
  SHOW(cuMemsetD8(variable, 0, size));
  size = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  SHOW(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));
  show_array("filled", packed.out, 4);
  SHOW(cuModuleUnload(module));
}
