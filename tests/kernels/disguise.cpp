// Stands between libaccord and a test driver, and makes the device pass for an AMD MI250X: by its name, its
// compiler's macro, and imitations of the two built-in functions. PLANT names an error to put in those.
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <string>

namespace {

// The places of v_mfma_f64_16x16x4_f64's operands, as AMD's Matrix Instruction Calculator gives them for CDNA
// 2 and CDNA 3: A[i][k] is in lane 16 * k + i, B[k][j] in lane 16 * k + j, and D[i][j] in lane 16 * (i % 4) +
// j, in the register pair i / 4. The instruction for floats differs in D, which makes a likely mistake to
// plant.
constexpr const char* kImitations = R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define __gfx90a__ 1

#ifdef PLANT_LAYOUT_OF_FLOATS
#define LANE_OF_D(i, j) (16 * (i / 4) + j)
#define PAIR_OF_D(i) (i % 4)
#else
#define LANE_OF_D(i, j) (16 * (i % 4) + j)
#define PAIR_OF_D(i) (i / 4)
#endif

double4 imitate_mfma(local double* lanes, double a, double b, double4 c) {
  const int lane = get_local_id(0), j = lane % 16;
  barrier(CLK_LOCAL_MEM_FENCE);
  lanes[lane] = a, lanes[64 + lane] = b;
  barrier(CLK_LOCAL_MEM_FENCE);
  double d[4] = {c.x, c.y, c.z, c.w};
  for (int i = 0; i < 16; ++i) {
    if (LANE_OF_D(i, j) != lane) continue;
    for (int k = 0; k < 4; ++k) d[PAIR_OF_D(i)] += lanes[16 * k + i] * lanes[64 + 16 * k + j];
  }
  return (double4)(d[0], d[1], d[2], d[3]);
}
#define __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, c, cbsz, abid, blgp) imitate_mfma(slabs->lanes, a, b, c)

void imitate_add(volatile global double* target, double value) {
#if defined(PLANT_LOST_ADD) || (defined(PLANT_LOST_ADD_IN_OWN_KERNEL) && defined(M))
  return;
#endif
  for (long guess = 0, seen;; guess = seen) {
    seen = atom_cmpxchg((volatile global long*)target, guess, as_long(as_double(guess) + value));
    if (seen == guess) return;
  }
}
#define __builtin_amdgcn_global_atomic_fadd_f64 imitate_add
)";

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" __attribute__((visibility("default"))) cl_int clGetDeviceInfo(cl_device_id device,
                                                                         cl_device_info name, size_t size,
                                                                         void* value, size_t* returned) {
  constexpr char kName[] = "gfx90a:sramecc+:xnack-";
  if (name == CL_DEVICE_NAME) {
    if (returned != nullptr) *returned = sizeof kName;
    if (value != nullptr && size < sizeof kName) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, kName, sizeof kName);
    return CL_SUCCESS;
  }
  const cl_int code =
      next_definition<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, name, size, value, returned);
  if (name == CL_DEVICE_TYPE && value != nullptr) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  return code;
}

extern "C" __attribute__((visibility("default"))) cl_program clCreateProgramWithSource(
    cl_context context, cl_uint /*count*/, const char** strings, const size_t* /*lengths*/, cl_int* code) {
  std::string source = strings[0];
  if (const size_t end = source.find("} Slabs;"); end != std::string::npos) {
    // Only a kernel can declare the local memory through which the lanes exchange their operands.
    source.insert(end, "double lanes[128];");
    source.insert(0, kImitations);
    if (const char* plant = std::getenv("PLANT")) source.insert(0, "#define PLANT_" + std::string(plant));
  }
  const char* text = source.c_str();
  return next_definition<decltype(clCreateProgramWithSource)>("clCreateProgramWithSource")(context, 1, &text,
                                                                                           nullptr, code);
}
