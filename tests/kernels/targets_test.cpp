// What the library would build on GPUs that are not here, compiled by clang for their real instruction sets.
#include <gmock/gmock.h>

#include "kernels/plan.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace accord::impl {
namespace {

constexpr ElementType kDouble = {8, false}, kComplexDouble = {8, true};

DeviceInfo gpu(const char* driver, const char* name, const char* extensions, size_t max_group_size) {
  DeviceInfo device;
  device.driver = driver;
  device.name = name;
  device.extensions = extensions;
  device.max_group_size = max_group_size;
  device.compute_units = 100;
  device.has_doubles = device.has_long_atomics = true;
  return device;
}

/// The general kernel, and those with the most sums, the most loads and the largest group.
std::vector<Variant> variants_for(const DeviceInfo& device, KernelPath path, ElementType type) {
  std::vector<Variant> variants = {general_variant(device, path, type),
                                   special_variant(device, path, {type, 1, {23, 23, 23}, false, 80})};
  if (type.complex) return variants;
  for (const Shape shape : {Shape{5, 5, 5}, {23, 23, 23}, {48, 48, 48}, {64, 64, 100}})
    variants.push_back(special_variant(device, path, {type, 1, shape, true, 80}));
  return variants;
}

/// A driver links these from its own library. Left undefined they would be calls, and cost registers.
constexpr const char* kAmdLibrary = R"(
#define OWN inline __attribute__((overloadable, always_inline))
OWN size_t get_local_id(uint axis) { return __builtin_amdgcn_workitem_id_x(); }
OWN size_t get_group_id(uint axis) { return __builtin_amdgcn_workgroup_id_x(); }
OWN size_t get_global_id(uint axis) { return get_group_id(0) * __builtin_amdgcn_workgroup_size_x() + get_local_id(0); }
OWN void barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
OWN int min(int x, int y) { return x < y ? x : y; }
OWN int max(int x, int y) { return x < y ? y : x; }
OWN int clamp(int x, int least, int most) { return min(max(x, least), most); }
OWN double2 vload2(size_t index, const global double* from) { return (double2)(from[2 * index], from[2 * index + 1]); }
OWN long atom_cmpxchg(volatile global long* target, long guess, long value) {
  return __sync_val_compare_and_swap(target, guess, value);
}
)";

std::string compiled(const Recipe& recipe, const char* library, std::vector<std::string> target) {
  const support::TemporaryFolder folder;
  support::write_file(folder.file("kernel.cl"), library + recipe.source);
  std::vector<std::string> words = {
      CLANG, "-O3", "-S", "-w", "-cl-std=CL1.2", "-o", folder.file("code"), folder.file("kernel.cl")};
  words.insert(words.end(), target.begin(), target.end());
  std::istringstream options(recipe.options);
  for (std::string option; options >> option;) words.push_back(option);
  const support::Outcome outcome = support::run({.words = std::move(words), .timeout_seconds = 600});
  EXPECT_TRUE(outcome.succeeded()) << outcome.output;
  return support::read_file(folder.file("code"), 1 << 24);
}

std::string for_amd(const DeviceInfo& device, const Recipe& recipe) {
  return compiled(recipe, kAmdLibrary, {"--target=amdgcn-amd-amdhsa", "-mcpu=" + device.name, "-nogpulib"});
}

/// The names of what is wrong with AMD's assembly.
std::string faults_of(const std::string& assembly) {
  const auto has = [&](const char* part) { return assembly.find(part) != std::string::npos; };
  const bool spills = !has(".private_segment_fixed_size: 0\n") || !has(".sgpr_spill_count: 0\n") ||
                      !has(".vgpr_spill_count: 0\n");
  return text(spills ? "spills " : "", has("cmpswap") ? "compare-and-swap " : "",
              has("v_accvgpr") ? "copies " : "", has("s_swappc") ? "calls " : "",
              has("global_atomic_add_f64") ? "" : "no-add ");
}

class Amd : public testing::TestWithParam<const char*> {
 protected:
  const DeviceInfo device_ = gpu("amd", GetParam(), "", 256);
};

TEST_P(Amd, DoublesUseTheMatrixCoresAndTheHardwaresAdd) {
  ASSERT_EQ(choose_path(device_, kDouble), KernelPath::matrix);
  EXPECT_TRUE(needs_proof(device_, KernelPath::matrix));
  for (const Variant& variant : variants_for(device_, KernelPath::matrix, kDouble)) {
    const Recipe recipe = recipe_of(device_, variant);
    const std::string assembly = for_amd(device_, recipe);
    EXPECT_EQ(faults_of(assembly), "") << recipe.options;
    EXPECT_TRUE(assembly.find("v_mfma_f64_16x16x4") != std::string::npos) << recipe.options;
  }
}

TEST_P(Amd, ThePortableKernelUsesTheHardwaresAdd) {
  ASSERT_EQ(choose_path(device_, kComplexDouble), KernelPath::portable);
  EXPECT_TRUE(needs_proof(device_, KernelPath::portable));
  for (const ElementType type : {kDouble, kComplexDouble}) {
    for (const Variant& variant : variants_for(device_, KernelPath::portable, type)) {
      const Recipe recipe = recipe_of(device_, variant);
      EXPECT_EQ(faults_of(for_amd(device_, recipe)), "") << recipe.options;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Amd, testing::Values("gfx90a", "gfx942"));

TEST(AmdFaults, AreSeenInAKernelThatHasThem) {
  const DeviceInfo device = gpu("amd", "gfx90a", "", 256);
  Recipe recipe = recipe_of(device, general_variant(device, KernelPath::simple, kDouble));
  EXPECT_EQ(faults_of(for_amd(device, recipe)), "compare-and-swap no-add ");
  recipe = recipe_of(device, general_variant(device, KernelPath::portable, kDouble));
  recipe.source.insert(recipe.source.find("__attribute__((reqd_work"),
                       "__attribute__((amdgpu_num_vgpr(24))) ");
  EXPECT_EQ(faults_of(for_amd(device, recipe)), "spills ");
}

// SPIR has no registers yet. But what clang leaves in private memory will not get one.
TEST(Intel, ThePortableKernelUsesTheExtensionsAddAndSubGroupsOf16) {
  const DeviceInfo device = gpu("intel", "Intel(R) Data Center GPU Max 1550", "cl_ext_float_atomics", 1024);
  ASSERT_EQ(choose_path(device, kDouble), KernelPath::portable);
  EXPECT_TRUE(needs_proof(device, KernelPath::portable));
  for (const ElementType type : {kDouble, kComplexDouble}) {
    for (const Variant& variant : variants_for(device, KernelPath::portable, type)) {
      const Recipe recipe = recipe_of(device, variant);
      const std::string code =
          compiled(recipe, "", {"--target=spir64", "-emit-llvm", "-Dcl_intel_required_subgroup_size"});
      const auto has = [&](const char* part) { return code.find(part) != std::string::npos; };
      EXPECT_TRUE(has("atomic_fetch_add_explicit") && has("!intel_reqd_sub_group_size")) << recipe.options;
      EXPECT_FALSE(has("cmpxchg") || has(" alloca ")) << recipe.options;
    }
  }
}

TEST(Plans, GiveADeviceWithTinyGroupsTheSimpleKernel) {
  EXPECT_EQ(choose_path(gpu("", "", "", 16), kDouble), KernelPath::simple);
}

TEST(Plans, TrustOnlyTheGpusThatHaveRunTheKernels) {
  DeviceInfo device = gpu("nvidia", "", "", 1024);
  device.compute_capability = 90;
  EXPECT_FALSE(needs_proof(device, KernelPath::tensor));
  device.compute_capability = 80;
  EXPECT_TRUE(needs_proof(device, KernelPath::tensor));
}

// The kernel trusts all of this, whatever the shape and however small the device's groups.
TEST(Plans, KeepTheKernelsPromisesAndFitTheLeastLocalMemory) {
  for (const DeviceInfo& device :
       {gpu("amd", "gfx90a", "", 256), gpu("intel", "", "", 1024), gpu("", "", "", 32)}) {
    for (const ElementType type : {ElementType{4, false}, kDouble, kComplexDouble}) {
      for (int m = 1; m < 140; ++m) {
        for (int n = 1; n < 140; n += 3) {
          const Workload work = {type, 1 << (m % 31), {m, n, 1 + (m * n) % 90}, n % 2 == 0, 80};
          const Variant v = special_variant(device, choose_path(device, type), work);
          const Launch launch = plan_launch(device, v, work, device.max_group_size);
          ASSERT_TRUE(std::max({v.tile_rows, v.tile_columns, v.down * v.across, launch.chunk}) <=
                          v.group_size &&
                      v.group_size <= static_cast<int>(device.max_group_size) && launch.chunk <= 32 &&
                      v.down % 2 == 0 && v.across % 2 == 0 && launch.parts % launch.parts_down == 0 &&
                      (v.tile_rows + v.tile_columns) * v.depth * type.bytes() <= 31 * 1024)
              << recipe_of(device, v).options;
        }
      }
    }
  }
}

}  // namespace
}  // namespace accord::impl
