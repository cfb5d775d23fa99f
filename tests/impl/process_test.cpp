// What shows only from outside a process: settings, backend names, the kernel cache and the exit.
#include <filesystem>
#include <fstream>
#include <thread>

#include "helpers.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::test {
namespace {

using Environment = decltype(support::Invocation::environment);

support::Outcome run_with(std::vector<std::string> words, Environment environment = {}) {
  return support::run(
      {.words = std::move(words), .environment = std::move(environment), .timeout_seconds = 300});
}

/// The output of the client, which checks its own product.
std::string multiply_with(Environment environment, const char* mode = "wait") {
  environment.emplace("ACCORD_VERBOSE", "1");
  const support::Outcome outcome = run_with({CLIENT, mode}, std::move(environment));
  EXPECT_TRUE(outcome.succeeded()) << outcome.cause() << "\n" << outcome.output;
  return outcome.output;
}

TEST(Backends, AreNamedAlikeByTheLibraryAndTheTool) {
  std::string names;
  for (int i = 0; i < accord_backend_count(); ++i) names += accord_backend_name(i) + std::string("\n");
  EXPECT_THAT(names, HasSubstr("opencl_cpu_pocl\n"));
  EXPECT_EQ(run_with({INFO, "--names"}).output, names);
  EXPECT_EQ(accord_backend_name(accord_backend_count()), nullptr);
  EXPECT_EQ(accord_device_name(-1), nullptr);
  EXPECT_THAT(run_with({INFO}).output, HasSubstr(std::string("device 0: ") + accord_device_name(0)));
  EXPECT_EQ(run_with({INFO, "--version"}).output, accord_version() + std::string("\n"));
  EXPECT_EQ(run_with({INFO, "--nmaes"}).exit_code, 2);
}

TEST(Backends, UnknownNamePrintsTheList) {
  const support::Outcome outcome = run_with({INFO}, {{"ACCORD_BACKEND", "cuda"}});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("ACCORD_BACKEND is \"cuda\""), HasSubstr("opencl_cpu_pocl")));
}

TEST(Backends, NoDriverIsSaidInWords) {
  const support::TemporaryFolder empty;
  const Environment environment = {{"OCL_ICD_VENDORS", empty.path()}, {"ACCORD_BACKEND", std::nullopt}};
  const support::Outcome info = run_with({INFO}, environment);
  EXPECT_EQ(info.exit_code, 1);
  EXPECT_THAT(info.output, HasSubstr("no OpenCL device"));
  const support::Outcome client = run_with({CLIENT, "wait"}, environment);
  EXPECT_EQ(client.signal, SIGABRT);
  EXPECT_THAT(client.output, HasSubstr("offloadStreamCreate: there is no OpenCL device"));
}

TEST(Backends, HandlesSurviveASwitchOfDeviceAndDoNotMix) {
  const std::string output = multiply_with({{"POCL_DEVICES", "pthread pthread"}}, "two-devices");
  EXPECT_THAT(output, HasSubstr("is on another device than stream \"second\""));
}

TEST(Settings, BadValueIsNamedWithTheGoodOnes) {
  const support::Outcome outcome = run_with({INFO}, {{"ACCORD_KERNELS", "fast"}});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.output,
              HasSubstr("ACCORD_KERNELS is \"fast\", but must be one of auto, portable, tensor, cpu"));
}

TEST(Settings, IgnoreLetterCaseAndBlanks) {
  EXPECT_THAT(multiply_with({{"ACCORD_KERNELS", " Portable\r\n"},
                             {"ACCORD_BACKEND", "OpenCL_CPU_PoCL "},
                             {"ACCORD_PLAIN", ""}}),
              AllOf(HasSubstr("device 0 of opencl_cpu_pocl"), HasSubstr("portable products: 1\n")));
}

TEST(Settings, VerboseLinesNameTheRank) {
  EXPECT_THAT(
      multiply_with({{"SLURM_PROCID", "3"}}),
      AllOf(HasSubstr("accord: rank 3: device 0"), HasSubstr("accord: rank 3: bytes uploaded: 48\n")));
}

TEST(Settings, ManualHasTheTable) {
  EXPECT_THAT(support::read_text_file(MANUAL, 1 << 20), HasSubstr(run_with({INFO, "--settings"}).output));
}

TEST(Fallback, PathThatDoesNotBuildSaysSo) {
  EXPECT_THAT(multiply_with({{"ACCORD_KERNELS", "tensor"}}),
              AllOf(HasSubstr("using the portable kernel instead"), HasSubstr("needs NVIDIA's compiler"),
                    HasSubstr("portable products: 1\n"), HasSubstr("tensor products: 0\n")));
}

TEST(Cache, SparesTheSecondCompileAndSurvivesDamage) {
  const support::TemporaryFolder folder;
  const Environment environment = {{"ACCORD_CACHE", folder.file("new/folder")}};
  const auto compiled = AllOf(HasSubstr("kernels compiled: 1\n"), HasSubstr("kernels loaded: 0\n"));
  const auto loaded = AllOf(HasSubstr("kernels compiled: 0\n"), HasSubstr("kernels loaded: 1\n"));
  {
    std::vector<std::jthread> ranks(3);
    for (std::jthread& rank : ranks) rank = std::jthread([&] { multiply_with(environment); });
  }
  EXPECT_THAT(multiply_with(environment), loaded);
  const std::vector files(std::filesystem::directory_iterator(folder.file("new/folder")), {});
  ASSERT_EQ(files.size(), 1U);
  const std::filesystem::path file = files[0].path();
  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(-200, std::ios::end) << "damage";
  EXPECT_THAT(multiply_with(environment), compiled);
  EXPECT_THAT(multiply_with(environment), loaded);
  std::filesystem::resize_file(file, 10);
  EXPECT_THAT(multiply_with(environment), compiled);
}

TEST(Cache, FolderThatCannotBeMadeCostsOnlyTime) {
  EXPECT_THAT(multiply_with({{"ACCORD_CACHE", "/dev/null/cache"}}), HasSubstr("kernels compiled: 1\n"));
}

TEST(Exit, IsCleanWhileTheDriverAndTheLibraryCompile) {
  const support::TemporaryFolder empty;
  EXPECT_THAT(multiply_with({{"POCL_CACHE_DIR", empty.path()}, {"ACCORD_CACHE", "off"}}, "leave"),
              HasSubstr("cpu products: 1000001\n"));
}

}  // namespace
}  // namespace accord::test
