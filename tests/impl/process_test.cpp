// What shows only from outside a process: settings, backend names, the kernel cache and the exit.
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "client.hpp"

namespace accord::test {
namespace {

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

TEST(Settings, SwitchesAreDecimalNumbersOrWords) {
  for (const char* on : {"1", "01", "On", "true", "YES"}) {
    EXPECT_THAT(run_with({CLIENT, "parts"}, {{"ACCORD_VERBOSE", on}}).output, HasSubstr("bytes uploaded"))
        << on;
  }
  for (const char* off : {"0", "00", "off", "False"}) {
    EXPECT_EQ(run_with({CLIENT, "parts"}, {{"ACCORD_VERBOSE", off}}).output, "0 0\n") << off;
  }
  for (const char* bad : {"010", "0x1", "2", "-1", "0on"}) {
    EXPECT_EQ(run_with({INFO}, {{"ACCORD_PLAIN", bad}}).exit_code, 2) << bad;
  }
}

// Recycling, the cache and polling have tests of their own.
TEST(Settings, PlainCompilesInTheCallAndLaunchesAsUsual) {
  const auto calls_with = [](const char* plain) {
    const support::TemporaryFolder folder;
    run_with({MOCK, "--json", folder.file("report"), "--", CLIENT, "wait"},
             {{"ACCORD_PLAIN", plain}, {"ACCORD_CACHE", "off"}, {"ACCORD_BACKEND", std::nullopt}});
    return nlohmann::json::parse(std::ifstream(folder.file("report"))).at("calls");
  };
  const nlohmann::json usual = calls_with("0");
  EXPECT_EQ(usual.at("clEnqueueNDRangeKernel"), 1);
  EXPECT_EQ(calls_with("1"), usual);
  EXPECT_THAT(multiply_with({{"ACCORD_PLAIN", "1"}}, "leave"), HasSubstr("specialized products: 1000001\n"));
}

TEST(Settings, PlaceGridsAndPlaneWavesApart) {
  EXPECT_EQ(run_with({CLIENT, "parts"}, {{"ACCORD_GRID", "Device"}}).output, "1 0\n");
  EXPECT_EQ(run_with({CLIENT, "parts"}, {{"ACCORD_PW", "device"}}).output, "0 1\n");
  const Environment any_backend = {{"ACCORD_BACKEND", std::nullopt}, {"ACCORD_PW", "host"}};
  EXPECT_THAT(run_with({MOCK, "--", CLIENT, "parts"}, any_backend).output, HasSubstr("1 0\n"));
  EXPECT_THAT(run_with({MOCK, "--profile", "minimal", "--", CLIENT, "parts"}, any_backend).output,
              HasSubstr("0 0\n"));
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

/// The folders that get a kernel from a run in `work` with `home` as HOME, both under one root.
std::string cache_folders_with(Environment environment) {
  const support::TemporaryFolder root;
  std::filesystem::create_directory(root.file("work"));
  environment.emplace("XDG_CACHE_HOME", std::nullopt);
  environment.emplace("HOME", root.file("home"));
  environment.emplace("POCL_CACHE_DIR", DRIVER_CACHE);
  const support::Outcome outcome =
      run_with({"env", "-C", root.file("work"), CLIENT, "wait"}, std::move(environment));
  EXPECT_TRUE(outcome.succeeded()) << outcome.output;
  std::string folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root.path())) {
    if (entry.is_regular_file()) folders += entry.path().parent_path().lexically_relative(root.path());
  }
  return folders;
}

TEST(Cache, FolderIsWhatThePersonMeant) {
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "0"}}), "");
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "No"}}), "");
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "auto"}, {"ACCORD_PLAIN", "1"}}), "");
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "1"}, {"XDG_CACHE_HOME", "~/x"}}), "home/.cache/accord");
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "~/x"}}), "home/x");
  EXPECT_EQ(cache_folders_with({{"ACCORD_CACHE", "./0"}}), "work/0");
  for (const char* unclear : {"2", "-1", "~someone/x", "$HOME/x", "\"x\""}) {
    EXPECT_THAT(run_with({INFO}, {{"ACCORD_CACHE", unclear}}).output,
                HasSubstr("must be auto, off or a folder"));
  }
  EXPECT_THAT(run_with({INFO}, {{"ACCORD_CACHE", "~"}, {"HOME", std::nullopt}}).output,
              HasSubstr("HOME names no folder"));
}

TEST(Cache, FolderThatCannotBeMadeCostsOnlyTime) {
  EXPECT_THAT(multiply_with({{"ACCORD_CACHE", "/dev/null/cache"}}), HasSubstr("kernels compiled: 1\n"));
}

// PoCL's compiler would count its warnings on stderr. Which it has depends on the width of the processor's
// vectors.
TEST(Cache, ColdRunPrintsNothing) {
  const support::TemporaryFolder empty;
  const support::Outcome outcome =
      run_with({CLIENT, "wait"}, {{"POCL_CACHE_DIR", empty.path()}, {"POCL_KERNELLIB_NAME", "sse2"}});
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(outcome.output, "");
}

TEST(Exit, IsCleanWhileTheDriverAndTheLibraryCompile) {
  const support::TemporaryFolder empty;
  EXPECT_THAT(multiply_with({{"POCL_CACHE_DIR", empty.path()}, {"ACCORD_CACHE", "off"}}, "leave"),
              HasSubstr("cpu products: 1000001\n"));
}

}  // namespace
}  // namespace accord::test
