// The compilers and the toolchain files, from a prefix that has been moved.
#include <filesystem>

#include "tool/fixture.hpp"

namespace accord::mock::test {
namespace {

namespace fs = std::filesystem;

class CudaToolkit : public Tool {
 protected:
  bool command(const Strings& words) {
    outcome = support::run({.words = words, .timeout_seconds = 300});
    return outcome.succeeded();
  }

  bool compile(Strings words, const std::string& source) {
    support::write_file(folder.file("main.cu"), source);
    words.insert(words.begin(), PREFIX "/bin/accord-cudacc");
    words.insert(words.end(), {folder.file("main.cu"), "-o", folder.file("main")});
    return command(words);
  }

  void expect_project_runs(const std::string& language, const std::string& toolchain) {
    const fs::path moved = folder.file("moved prefix"), build = folder.file("build");
    for (const char* part :
         {"share/accord", LIBRARY_FOLDER "/accord", LIBRARY_FOLDER "/libaccord_mock_driver.so"}) {
      fs::create_directories((moved / part).parent_path());
      fs::copy(fs::path(PREFIX) / part, moved / part,
               fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    }
    ASSERT_TRUE(command({CMAKE, "-S", fs::path(SOURCES) / "project", "-B", build, "-DLANGUAGE=" + language,
                         "-DCMAKE_TOOLCHAIN_FILE=" + (moved / "share/accord" / toolchain).string()}))
        << outcome.output;
    ASSERT_TRUE(command({CMAKE, "--build", build})) << outcome.output;
    EXPECT_EQ(mock({"--fail-on", "warning", "--", build / "program"}), 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("42"));
  }
};

TEST_F(CudaToolkit, BuildsACudaProject) { expect_project_runs("CUDA", "cuda.cmake"); }
TEST_F(CudaToolkit, BuildsAHipProject) { expect_project_runs("HIP", "hip.cmake"); }

TEST_F(CudaToolkit, TakesNvccsOptions) {
  support::write_file(folder.file("options"), "-DFROM_FILE=\"1 + 1\"");
  const std::string source = R"(
    __global__ void set(int* out) {
    #ifdef __CUDA_ARCH__
      *out = __CUDA_ARCH__ + FROM_FILE + FROM_HOST;
    #endif
    }
    int main() {
      int *out, *other;
      cudaStream_t stream;
      cudaMallocManaged(&out, 4), cudaMalloc(&other, 4), cudaStreamCreate(&stream);
      set<<<1, 1>>>(out);
      // Stream 0 is this thread's own, so nothing orders these two.
      cudaMemset(other, 0, 4), cudaMemsetAsync(other, 1, 4, stream);
      cudaStreamSynchronize(0);
      printf("set %d\n", *out);
    })";
  ASSERT_TRUE(compile(
      {"-gencode", "arch=compute_80,code=sm_80", "-Xcompiler", "-fPIC,-DFROM_HOST=10", "--std=c++14", "-O2",
       "-lineinfo", "--use_fast_math", "-Xptxas=-v", "--default-stream", "per-thread", "-Werror",
       "all-warnings", "--options-file", folder.file("options"), "-include", "stdio.h", "-lcublas"},
      source))
      << outcome.output;
  EXPECT_EQ(mock({"--", folder.file("main")}), 3);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("set 812"), HasSubstr("\"per-thread\"")));
}

TEST_F(CudaToolkit, NamesWhatIsAbsent) {
  EXPECT_FALSE(compile({"-c"}, "int main() { return cudaGraphLaunch(0, 0); }"));
  EXPECT_THAT(outcome.output, HasSubstr("cudaGraphLaunch"));
  EXPECT_FALSE(command({PREFIX "/bin/accord-hipcc", "-o"}));
  EXPECT_THAT(outcome.output, HasSubstr("-o needs a value"));
}

TEST_F(CudaToolkit, SaysHowToRebuildARealToolkitsProgram) {
  // One that was linked with the real runtime never reaches the mock.
  EXPECT_EQ(mock({"--", "true"}), 3);
  EXPECT_THAT(outcome.output, HasSubstr("accord-cudacc"));
  ASSERT_TRUE(compile({}, R"(#include <cuda.h>
    int main() {
      CUmodule module;
      cudaFree(0);
      return cuModuleLoadData(&module, ".version 8.0") != CUDA_ERROR_NO_BINARY_FOR_GPU;
    })"))
      << outcome.output;
  EXPECT_EQ(mock({"--", folder.file("main")}), 3);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("real toolkit"), HasSubstr("share/accord/cuda.cmake")));
}

}  // namespace
}  // namespace accord::mock::test
