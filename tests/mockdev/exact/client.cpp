// mock_kernel_client CASE [mended]: programs with one mistake in a kernel, or in the order of two.
#include <cmath>
#include <cstdio>
#include <map>

#include "rig.hpp"

namespace accord::mock::test {
namespace {

constexpr size_t kItems = 256;  // in work-groups of 64

class Client : public Rig {
 public:
  explicit Client(bool is_buggy) : bug(is_buggy) {}

  // The body starts on line 2.
  cl_kernel with(const std::string& body) {
    const std::string text =
        "kernel void k(global int* a, global int* b) { int i = get_global_id(0), l = i % 64;\n" + body +
        "\n}";
    return kernel(text.c_str(), bug ? "-DBUG=1" : "-DBUG=0");
  }
  cl_mem ones(size_t count = kItems) { return buffer_of(Words(count, 1)); }
  void run(const std::string& body, cl_mem a = nullptr) {
    launch(queue, with(body), {a != nullptr ? a : ones(), ones()}, kItems);
  }
  // Both on the same buffers, in queues that nothing orders.
  void run_two(const std::string& first, const std::string& second) {
    const std::vector<cl_mem> buffers = {ones(2 * kItems), ones()};
    cl_command_queue other = new_queue();
    launch(queue, with(first), buffers, kItems);
    launch(other, with(second), buffers, kItems);
  }

  const bool bug;
};

void sub_buffer(Client& c) {
  const cl_buffer_region region{1024, 4 * kItems};
  c.run("a[i + BUG] = 2;",
        c.own(clCreateSubBuffer(c.ones(4 * kItems), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &c.error),
              clReleaseMemObject));
}

void half_upload(Client& c) {
  static const Words words(kItems);
  cl_mem a = c.buffer(4 * kItems);
  c.upload(c.queue, a, words.data(), c.bug ? kItems / 2 : kItems);
  c.run("b[i] += a[i];", a);
}

// What is enqueued later must not make up for it, and copies must not hide it.
void late_upload(Client& c) {
  cl_mem a = c.buffer(4 * kItems), copy = c.buffer(4 * kItems);
  c.run("if (!BUG || i % 2 == 0) a[i] = 1;", a);
  c.copy(c.queue, a, copy, kItems);
  c.run("b[i] += a[i];", copy);
  c.fill(c.queue, copy, 0, kItems);
}

void upload_not_awaited(Client& c) {
  static const Words words(kItems);
  cl_mem a = c.buffer(4 * kItems);
  cl_event uploaded = c.upload(c.new_queue(), a, words.data(), kItems);
  c.launch(c.queue, c.with("b[i] += a[i];"), {a, c.ones()}, kItems, c.bug ? Events() : Events{uploaded});
}

void fill_beside(Client& c) {
  cl_mem a = c.ones(2 * kItems);
  c.fill(c.new_queue(), a, 0, 8, {}, c.bug ? kItems - 1 : kItems);
  c.run("b[i] = a[i];", a);
}

void many_launches(Client& c) {
  cl_kernel k = c.with("a[i] += 1;");
  cl_mem a = c.ones();
  for (int i = 0; i < 10; ++i) c.launch(c.queue, k, {a, a}, kItems);
  if (c.read(a, kItems) != Words(kItems, 11)) throw std::runtime_error("wrong sums");
}

void times_zero(Client& c) {
  cl_mem a = c.buffer(4 * kItems);
  c.run("a[i] = as_int(BUG ? 0 * as_float(a[i]) : 0);", a);
  if (c.read(a, 1)[0] != 0) throw std::runtime_error("stale memory reached the result");
}

const std::map<std::string, void (*)(Client&)> kCases = {
    {"far-write", [](Client& c) { c.run("a[i + BUG * (1L << 32)] = 2;"); }},
    {"add-past-end", [](Client& c) { c.run("a[i + BUG * 40] += 0;"); }},
    {"read-before", [](Client& c) { c.run("b[i] = a[i - BUG];"); }},
    {"local-overrun", [](Client& c) { c.run("local int tile[64]; tile[l + BUG] = 1;"); }},
    {"sub-buffer", sub_buffer},
    {"read-only", [](Client& c) { c.run("a[i] = 2;", c.buffer(4 * kItems, c.bug ? CL_MEM_READ_ONLY : 0)); }},
    {"half-upload", half_upload},
    {"late-upload", late_upload},
    {"copy-only", [](Client& c) { c.run("b[i] = BUG ? a[i] + 1 : a[i];", c.buffer(4 * kItems)); }},
    {"local-race",
     [](Client& c) {
       c.run(
           "local int tile[64]; tile[l] = i;\nif (!BUG) barrier(CLK_LOCAL_MEM_FENCE);\nb[i] = 1 + tile[63 - "
           "l];");
     }},
    {"global-race", [](Client& c) { c.run("if (l == 0) BUG ? ++*a : atomic_inc(a);"); }},
    {"early-return", [](Client& c) { c.run("if (BUG && i >= 250) return;\nbarrier(CLK_LOCAL_MEM_FENCE);"); }},
    {"interleaved", [](Client& c) { c.run_two("int iatom = 2 * i; a[iatom] = 2;", "a[2 * i + !BUG] = 3;"); }},
    {"atomic-queues",
     [](Client& c) { c.run_two("atomic_add(a + i, 1);", "BUG ? ++a[i] : atomic_inc(a + i);"); }},
    {"upload-not-awaited", upload_not_awaited},
    {"fill-beside", fill_beside},
    {"many-launches", many_launches},
    {"times-zero", times_zero},
    {"for-a-processor",
     [](Client& c) { c.run("#ifdef __NVPTX__\n#error not for a GPU\n#endif\na[i] = 2;"); }},
    {"print", [](Client& c) { c.run("if (i == 7) printf(\"item %d\\n\", i);"); }}};

}  // namespace
}  // namespace accord::mock::test

int main(int argc, char** argv) {
  try {
    accord::mock::test::Client client(argc < 3);
    accord::mock::test::kCases.at(argv[1])(client);
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
