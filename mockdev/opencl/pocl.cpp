#include "opencl/pocl.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <new>

#include "host/machine.hpp"

namespace accord::mock {
namespace {

// Kernels keep the private variables of a whole work-group on the stack.
constexpr std::size_t kStackNeeded = 6 << 20;
constexpr std::size_t kStackGiven = 64 << 20;

// PoCL and LLVM install handlers for the whole process; one of them makes the program's 7 / 0 go on.
// LLVM also gives the thread a signal stack, which AddressSanitizer later tries to unmap as its own.
class KeepSignalHandlers {
 public:
  explicit KeepSignalHandlers(bool wanted) : count_(wanted ? static_cast<int>(saved_.size()) : 0) {
    for (int number = 1; number < count_; ++number) sigaction(number, nullptr, &saved_[number]);
    if (wanted) sigaltstack(nullptr, &stack_);
  }
  ~KeepSignalHandlers() {
    for (int number = 1; number < count_; ++number) {
      struct sigaction now {};
      sigaction(number, nullptr, &now);
      if (now.sa_handler != saved_[number].sa_handler) sigaction(number, &saved_[number], nullptr);
    }
    if (count_ > 0) sigaltstack(&stack_, nullptr);
  }
  KeepSignalHandlers(const KeepSignalHandlers&) = delete;
  KeepSignalHandlers& operator=(const KeepSignalHandlers&) = delete;

 private:
  std::array<struct sigaction, 32> saved_;
  stack_t stack_{};
  int count_;
};

std::size_t stack_left() {
  thread_local const std::uintptr_t bottom = [] {
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINTPTR_MAX;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<std::uintptr_t>(lowest);
  }();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here > bottom ? here - bottom : 0;
}

void run_on_large_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackGiven);
  pthread_t thread;
  const auto body = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  const int error = pthread_create(&thread, &attributes, body, &work);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
}

void* open_pocl_library() {
  if (const char* chosen = std::getenv("ACCORD_MOCK_POCL")) return dlopen(chosen, RTLD_NOW | RTLD_LOCAL);
  std::string registered;
  std::getline(std::ifstream("/etc/OpenCL/vendors/pocl.icd"), registered);
  void* library = registered.empty() ? nullptr : dlopen(registered.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? library : dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
}

std::string connect_pocl(Pocl& p) {
  // One thread, so that atomic sums come out in one order. accord-mock has set this already.
  const char* devices = std::getenv("POCL_DEVICES");
  if (devices == nullptr || std::string_view(devices) != "basic") setenv("POCL_DEVICES", "basic", 1);
  void* library = open_pocl_library();
  if (library == nullptr) return dlerror();
  const auto lookup =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  const auto platforms = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(
      lookup != nullptr ? lookup("clIcdGetPlatformIDsKHR") : nullptr);
  cl_platform_id platform = nullptr;
  if (platforms == nullptr || platforms(1, &platform, nullptr) != CL_SUCCESS) return "it is no OpenCL driver";
  p.cl = *reinterpret_cast<const cl_icd_dispatch**>(platform);
  if (p.cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &p.device, nullptr) != CL_SUCCESS) {
    return "it has no device";
  }
  std::array<char, 512> name{};
  p.cl->clGetDeviceInfo(p.device, CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
  const std::string_view device_name = name.data();
  if (!device_name.starts_with("basic") && !device_name.starts_with("cpu-minimal")) {
    return "the process has already started it with several threads";
  }
  p.context = p.cl->clCreateContext(nullptr, 1, &p.device, nullptr, nullptr, nullptr);
  if (p.context != nullptr) p.queue = p.cl->clCreateCommandQueue(p.context, p.device, 0, nullptr);
  return p.queue != nullptr ? "" : "it gives no context or queue";
}

}  // namespace

const Pocl& pocl() {
  static const Pocl& instance = *[] {
    auto* p = new Pocl;
    with_pocl(true, [p] { p->problem = connect_pocl(*p); });
    return p;
  }();
  return instance;
}

void with_pocl(bool compiles, const std::function<void()>& work) {
  const KeepSignalHandlers handlers(compiles);
  std::exception_ptr thrown;
  const auto shielded = [&] {
    // Kernels must not inherit the program's traps or rounding mode, nor raise its flags.
    std::fenv_t environment;
    std::fegetenv(&environment);
    std::fesetenv(FE_DFL_ENV);
    const KernelRunnerScope scope;
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    std::fesetenv(&environment);
  };
  if (stack_left() >= kStackNeeded) {
    shielded();
  } else {
    run_on_large_stack(shielded);
  }
  // Registered after LLVM's latest static objects, and so run before their destructors.
  if (compiles) machine().watch_for_exit();
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace accord::mock
