#include "cuda/calls.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <string>

namespace accord::mock::cuda {
namespace {

#define ACCORD_ERROR(name, hip, driver, text) \
  ErrorNames { cudaError##name, "cudaError" #name, "hipError" #hip, driver, text }
#define ACCORD_SAME(name, driver, text) ACCORD_ERROR(name, name, driver, text)
constexpr std::array kErrors = {
    ErrorNames{cudaSuccess, "cudaSuccess", "hipSuccess", "CUDA_SUCCESS", "no error"},
    ACCORD_SAME(InvalidValue, "CUDA_ERROR_INVALID_VALUE", "invalid argument"),
    ACCORD_ERROR(MemoryAllocation, OutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"),
    ACCORD_ERROR(InitializationError, NotInitialized, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"),
    ACCORD_SAME(InvalidConfiguration, nullptr, "invalid configuration argument"),
    ACCORD_SAME(InvalidPitchValue, nullptr, "invalid pitch argument"),
    ACCORD_SAME(InvalidSymbol, nullptr, "invalid device symbol"),
    ACCORD_SAME(InvalidMemcpyDirection, nullptr, "invalid copy direction"),
    ACCORD_SAME(InsufficientDriver, nullptr, "the driver is too old"),
    ACCORD_SAME(InvalidDeviceFunction, nullptr, "invalid device function"),
    ACCORD_SAME(NoDevice, "CUDA_ERROR_NO_DEVICE", "there is no device"),
    ACCORD_SAME(InvalidDevice, "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal"),
    ACCORD_ERROR(InvalidKernelImage, InvalidImage, "CUDA_ERROR_INVALID_IMAGE", "invalid kernel image"),
    ACCORD_ERROR(DeviceUninitialized, InvalidContext, "CUDA_ERROR_INVALID_CONTEXT", "invalid device context"),
    ACCORD_ERROR(NoKernelImageForDevice, NoBinaryForGpu, "CUDA_ERROR_NO_BINARY_FOR_GPU",
                 "no kernel image suits the device"),
    ACCORD_ERROR(ECCUncorrectable, ECCNotCorrectable, "CUDA_ERROR_ECC_UNCORRECTABLE",
                 "uncorrectable ECC error"),
    ACCORD_SAME(UnsupportedLimit, nullptr, "the device has no such limit"),
    ACCORD_SAME(PeerAccessUnsupported, nullptr, "the devices are not peers"),
    ACCORD_SAME(FileNotFound, "CUDA_ERROR_FILE_NOT_FOUND", "file not found"),
    ACCORD_ERROR(InvalidResourceHandle, InvalidHandle, "CUDA_ERROR_INVALID_HANDLE",
                 "invalid resource handle"),
    ACCORD_ERROR(SymbolNotFound, NotFound, "CUDA_ERROR_NOT_FOUND", "named symbol not found"),
    ACCORD_SAME(NotReady, "CUDA_ERROR_NOT_READY", "device not ready"),
    ACCORD_SAME(IllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS", "an illegal memory access was encountered"),
    ACCORD_SAME(LaunchOutOfResources, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
                "too many resources for a launch"),
    ACCORD_ERROR(LaunchTimeout, LaunchTimeOut, "CUDA_ERROR_LAUNCH_TIMEOUT", "the launch timed out"),
    ACCORD_SAME(PeerAccessAlreadyEnabled, nullptr, "peer access is already enabled"),
    ACCORD_SAME(PeerAccessNotEnabled, nullptr, "peer access has not been enabled"),
    ACCORD_SAME(Assert, "CUDA_ERROR_ASSERT", "device-side assert triggered"),
    ACCORD_SAME(HostMemoryAlreadyRegistered, nullptr, "the memory is already registered"),
    ACCORD_SAME(HostMemoryNotRegistered, nullptr, "the memory is not registered"),
    ACCORD_SAME(LaunchFailure, "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"),
    ACCORD_SAME(NotPermitted, "CUDA_ERROR_NOT_PERMITTED", "operation not permitted"),
    ACCORD_SAME(NotSupported, "CUDA_ERROR_NOT_SUPPORTED", "operation not supported"),
    ACCORD_SAME(Unknown, "CUDA_ERROR_UNKNOWN", "unknown error"),
};
#undef ACCORD_SAME
#undef ACCORD_ERROR

constexpr std::array kStickyErrors = {cudaErrorLaunchFailure, cudaErrorIllegalAddress,
                                      cudaErrorECCUncorrectable, cudaErrorLaunchTimeout, cudaErrorAssert};

// Calls that fail alike. Each name is "CUDA's", or "CUDA's/HIP's" where HIP's is not the same with its
// prefix.
struct CallGroup {
  int usual_failure;  // 0 if no fault can fail them
  CallTraits traits;
  const char* names;
};

constexpr CallTraits sized(int position) { return {.size_argument = position}; }
constexpr CallTraits kStandalone = {.standalone = true};
constexpr CallTraits kReleases = {.releases = true};

constexpr auto kCallGroups = std::to_array<CallGroup>({
    {0, kStandalone,
     "cudaRuntimeGetVersion cudaDriverGetVersion cuDriverGetVersion/ cuGetErrorName/ cuGetErrorString/ "
     "cudaProfilerStart cudaProfilerStop nvrtcVersion nvrtcDestroyProgram nvrtcGetLoweredName "
     "nvrtcGetProgramLogSize nvrtcGetProgramLog nvrtcGetPTXSize/hiprtcGetCodeSize nvrtcGetPTX/hiprtcGetCode "
     "nvrtcGetCUBINSize/hiprtcGetBitcodeSize nvrtcGetCUBIN/hiprtcGetBitcode"},
    {cudaErrorNoDevice, kStandalone, "cudaGetDeviceCount cuInit cuDeviceGetCount/"},
    {cudaErrorUnknown, kStandalone,
     "cudaGetDevice cudaSetDevice cudaGetDeviceProperties cudaDeviceGetAttribute cudaDeviceReset cuDeviceGet "
     "cuDeviceGetName cuDeviceTotalMem cuDeviceGetAttribute/ cuDevicePrimaryCtxRetain/ "
     "cuDevicePrimaryCtxRelease/ "
     "cuCtxCreate/ cuCtxDestroy/ cuCtxSetCurrent/ cuCtxGetCurrent/ cuCtxGetDevice/"},
    {cudaErrorUnknown,
     {},
     "cudaSetDeviceFlags cudaGetDeviceFlags cudaDeviceSetLimit cudaDeviceGetLimit cudaDeviceSetCacheConfig "
     "cudaDeviceGetStreamPriorityRange cudaDeviceCanAccessPeer cudaDeviceEnablePeerAccess "
     "cudaDeviceDisablePeerAccess cudaStreamGetFlags cudaStreamGetPriority cudaStreamWaitEvent "
     "cudaStreamAddCallback cudaLaunchHostFunc cudaEventRecord cudaEventElapsedTime cudaHostGetDevicePointer "
     "cudaMemGetInfo cudaPointerGetAttributes cudaMemPrefetchAsync cudaStreamAttachMemAsync "
     "cudaGetSymbolAddress "
     "cudaGetSymbolSize cudaFuncGetAttributes cudaFuncSetAttribute cudaFuncSetCacheConfig "
     "cudaOccupancyMaxActiveBlocksPerMultiprocessor cuStreamWaitEvent/ cuEventRecord/ cuEventElapsedTime/ "
     "cuMemGetInfo/ cuModuleGetFunction cuModuleGetGlobal cuFuncSetAttribute/ cuFuncSetSharedMemConfig/"},
    {cudaErrorUnknown, kReleases,
     "cudaStreamDestroy cudaEventDestroy cudaFree cudaFreeHost/hipHostFree cudaFreeAsync cudaHostUnregister "
     "cuStreamDestroy/ cuEventDestroy/ cuMemFree/ cuMemFreeHost/ cuModuleUnload"},
    {cudaErrorMemoryAllocation,
     {},
     "cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaEventCreate "
     "cudaEventCreateWithFlags cudaMallocPitch cuStreamCreate/ cuEventCreate/ cuModuleLoad cuModuleLoadData "
     "cuModuleLoadDataEx"},
    {cudaErrorMemoryAllocation, sized(1),
     "cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc/hipHostMalloc cudaMallocAsync "
     "cudaHostRegister "
     "cuMemAlloc/ cuMemAllocHost/"},
    {cudaErrorLaunchFailure,
     {},
     "cudaDeviceSynchronize cudaStreamSynchronize cudaStreamQuery cudaEventQuery cudaEventSynchronize "
     "cudaMemcpy2D cudaMemcpy2DAsync cudaMemset2D cudaMemset2DAsync cuCtxSynchronize/ cuStreamSynchronize/ "
     "cuStreamQuery/ cuEventQuery/ cuEventSynchronize/"},
    {cudaErrorLaunchFailure, sized(2),
     "cudaMemcpy cudaMemcpyAsync cudaMemset cudaMemsetAsync cudaMemcpyToSymbol cudaMemcpyFromSymbol "
     "cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync cuMemcpyHtoD cuMemcpyDtoH cuMemcpyDtoD "
     "cuMemcpyHtoDAsync/ "
     "cuMemcpyDtoHAsync/ cuMemsetD8/"},
    {cudaErrorLaunchFailure, sized(4), "cudaMemcpyPeer cudaMemcpyPeerAsync"},
    {cudaErrorLaunchOutOfResources, {}, "cudaLaunchKernel cuLaunchKernel/hipModuleLaunchKernel"},
    {NVRTC_ERROR_OUT_OF_MEMORY, kStandalone, "nvrtcCreateProgram nvrtcAddNameExpression nvrtcCompileProgram"},
    {CUBLAS_STATUS_ALLOC_FAILED, {}, "cublasCreate"},
    {CUBLAS_STATUS_EXECUTION_FAILED, {}, "cublasSgemm cublasDgemm cublasCgemm cublasZgemm"},
    {0, kStandalone, "cublasDestroy cublasSetStream cublasGetStream cufftSetStream cufftDestroy"},
    {CUFFT_ALLOC_FAILED, {}, "cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany"},
    {CUFFT_EXEC_FAILED, {}, "cufftExecC2C cufftExecZ2Z"},
});

struct Prefix {
  std::string_view cuda, hip;
  Family family;
};
constexpr auto kPrefixes = std::to_array<Prefix>({{"cuda", "hip", Family::runtime},
                                                  {"cublas", "hipblas", Family::blas},
                                                  {"cufft", "hipfft", Family::fft},
                                                  {"nvrtc", "hiprtc", Family::compiler},
                                                  {"cu", "hip", Family::driver}});

void add_error(std::vector<ErrorCode>& errors, int code, const CallTraits& traits) {
  const ErrorNames& names = *names_of(code);
  const char* name = traits.hip ? names.hip : traits.family == Family::driver ? names.driver : names.runtime;
  if (name != nullptr && std::ranges::count(errors, code, &ErrorCode::code) == 0)
    errors.push_back({code, name});
}

std::vector<ErrorCode> failures_of(int usual, const CallTraits& traits) {
  if (usual == 0) return {};
#define ACCORD_STATUS(cuda, other, name)                    \
  {                                                         \
    { cuda##name, traits.hip ? #other #name : #cuda #name } \
  }
  if (traits.family == Family::compiler) return ACCORD_STATUS(NVRTC, HIPRTC, _ERROR_OUT_OF_MEMORY);
  if (traits.family == Family::blas) {
    if (usual == CUBLAS_STATUS_ALLOC_FAILED) return ACCORD_STATUS(CUBLAS, HIPBLAS, _STATUS_ALLOC_FAILED);
    return ACCORD_STATUS(CUBLAS, HIPBLAS, _STATUS_EXECUTION_FAILED);
  }
  if (traits.family == Family::fft) {
    if (usual == CUFFT_ALLOC_FAILED) return ACCORD_STATUS(CUFFT, HIPFFT, _ALLOC_FAILED);
    return ACCORD_STATUS(CUFFT, HIPFFT, _EXEC_FAILED);
  }
#undef ACCORD_STATUS
  std::vector<ErrorCode> errors;
  add_error(errors, usual, traits);
  add_error(errors, cudaErrorUnknown, traits);
  if (usual == cudaErrorNoDevice) add_error(errors, cudaErrorInsufficientDriver, traits);
  // Almost any call may bring the news of an earlier kernel's failure.
  for (const int code : kStickyErrors) {
    if (!traits.standalone) add_error(errors, code, traits);
  }
  return errors;
}

struct Catalogue {
  Catalogue() {
    for (const CallGroup& group : kCallGroups) {
      std::istringstream words(group.names);
      for (std::string word; words >> word;) add_both(word, group);
    }
    for (const bool hip : {false, true}) {
      std::vector<ErrorCode> errors;
      for (const int code : kStickyErrors) add_error(errors, code, {.hip = hip});
      table.command_failures.insert(table.command_failures.end(), errors.begin(), errors.end());
    }
  }

  void add_both(const std::string& word, const CallGroup& group) {
    const Prefix& prefix =
        *std::ranges::find_if(kPrefixes, [&](const Prefix& p) { return word.starts_with(p.cuda); });
    const std::size_t slash = word.find('/');
    CallTraits made = group.traits;
    made.family = prefix.family;
    add(word.substr(0, slash), made, group.usual_failure);
    made.hip = true;
    if (made.family == Family::driver) made.family = Family::runtime;
    const std::string twin = slash != std::string::npos
                                 ? word.substr(slash + 1)
                                 : std::string(prefix.hip) + word.substr(prefix.cuda.size());
    if (!twin.empty()) add(twin, made, group.usual_failure);
  }

  void add(const std::string& name, const CallTraits& made, int usual) {
    const char* kept = traits.emplace(name, made).first->first.c_str();
    table.calls.push_back({kept, failures_of(usual, made), usual, made.size_argument >= 0});
  }

  std::map<std::string, CallTraits, std::less<>> traits;
  CallTable table;
};

// Never destroyed, since programs make calls from their own exit handlers.
const Catalogue& catalogue() {
  static const Catalogue& made = *new Catalogue;
  return made;
}

}  // namespace

CallTable call_table() { return catalogue().table; }

const CallTraits& traits_of(std::string_view call) { return catalogue().traits.at(std::string(call)); }

const ErrorNames* names_of(int code) {
  const auto* found = std::ranges::find(kErrors, code, &ErrorNames::code);
  return found != kErrors.end() ? found : nullptr;
}

bool is_sticky(int code) { return std::ranges::count(kStickyErrors, code) > 0; }

}  // namespace accord::mock::cuda
