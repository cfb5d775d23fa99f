// Streams a vector of four times the device tier through kernels, and sets the rate against plain copies of
// as many bytes between pinned memory and the device.
#include <accord/accord.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <vector>

#include "rig.hpp"

namespace {

using namespace accord::paged;

constexpr int kPasses = 7;
constexpr cl_uint kMarked = 1u << 30;

/// The median in GB/s, after one pass that is not timed.
double rate(std::size_t bytes, const std::function<void()>& pass) {
  std::vector<double> rates;
  for (int i = 0; i <= kPasses; ++i) {
    const auto start = std::chrono::steady_clock::now();
    pass();
    offloadDeviceSynchronize();
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    if (i > 0) rates.push_back(bytes / taken.count());
  }
  std::sort(rates.begin(), rates.end());
  return rates[kPasses / 2];
}

struct Plain {
  double upload, both_ways;
};

Plain plain_rates(std::size_t tier) {
  const rig::Stream up, down;
  void* host[2];
  void* device[2];
  for (int i = 0; i < 2; ++i) {
    offloadMallocHost(&host[i], tier);
    std::memset(host[i], 1, tier);
    offloadMalloc(&device[i], tier);
    offloadMemset(device[i], 1, tier);
  }
  const auto measure = [&](bool both_ways) {
    return rate(4 * tier, [&] {
      for (int i = 0; i < 4; ++i) {
        offloadMemcpyAsyncHtoD(device[0], host[0], tier, up);
        if (both_ways) offloadMemcpyAsyncDtoH(host[1], device[1], tier, down);
      }
    });
  };
  const Plain rates = {measure(false), measure(true)};
  for (int i = 0; i < 2; ++i) {
    offloadFreeHost(host[i]);
    offloadFree(device[i]);
  }
  return rates;
}

void stream_vector(const rig::Kernels& kernels, std::size_t tier, std::size_t page_bytes, Plain plain) {
  const Pool pool({.page_bytes = page_bytes, .device_bytes = tier, .host_bytes = 4 * tier});
  Vector<cl_uint> x(pool, 4 * tier / sizeof(cl_uint));
  const std::size_t step = x.page_size(), pages = x.size() / step;
  for (std::size_t at = 0; at < x.size(); at += step) x.write({at, 1})[0] = kMarked;
  const rig::Stream stream;
  void* total = nullptr;
  cl_mem total_buffer = nullptr;
  std::size_t offset = 0;
  offloadMalloc(&total, sizeof(cl_uint));
  offloadMemset(total, 0, sizeof(cl_uint));
  OFFLOAD_CHECK(accord_opencl_buffer(total, &total_buffer, &offset));

  const auto each_page = [&](std::size_t ahead, const std::function<void(Range)>& visit) {
    for (std::size_t at = 0; at < x.size(); at += step) {
      x.prefetch(Tier::device, {at, std::min((ahead + 1) * step, x.size() - at)});
      visit({at, step});
    }
  };
  const auto count = [&](Range page) {
    kernels.count(stream, x.read_on(stream, page), kMarked, total_buffer);
  };
  const double on_demand = rate(4 * tier, [&] { each_page(0, count); });
  const double reading = rate(4 * tier, [&] { each_page(2, count); });
  const double updating = rate(4 * tier, [&] {
    each_page(2, [&](Range page) {
      kernels.add(stream, x.write_on(stream, page), 1);
      x.write_back(page);
    });
  });

  cl_uint counted = 0;
  offloadMemcpyDtoH(&counted, total, sizeof counted);
  offloadFree(total);
  bool right =
      counted == 2 * (kPasses + 1) * pages && pool.moved(Route::upload).pages == 3 * (kPasses + 1) * pages;
  for (std::size_t at = 0; at < x.size(); at += step) {
    const auto page = x.read({at, step});
    right = right && page[0] == kMarked + kPasses + 1 && page[step - 1] == kPasses + 1;
  }
  if (!right) throw std::runtime_error("the results or the counters are wrong\n" + pool.report());
  std::printf("%8zu %9.1f (%3.0f%%) %9.1f (%3.0f%%) %9.1f (%3.0f%%)\n", page_bytes >> 10, on_demand,
              100 * on_demand / plain.upload, reading, 100 * reading / plain.upload, updating,
              100 * updating / plain.both_ways);
}

}  // namespace

int main(int argc, char** argv) {
  const int mebibytes = argc == 2 ? std::atoi(argv[1]) : 0;
  if (mebibytes < 1) {
    std::fputs("Usage: paged_streaming DEVICE_TIER_MIB\n", stderr);
    return 2;
  }
  try {
    const std::size_t tier = static_cast<std::size_t>(mebibytes) << 20;
    const rig::Kernels kernels;
    const Plain plain = plain_rates(tier);
    std::printf("GB/s on %s: plain upload %.1f; both ways at once %.1f each\n", accord_device_name(0),
                plain.upload, plain.both_ways);
    std::printf("%8s %16s %16s %16s\n", "page/KiB", "read on demand", "read ahead", "update");
    for (const std::size_t pages : {16, 64, 256}) stream_vector(kernels, tier, tier / pages, plain);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "paged_streaming: %s\n", error.what());
    return 1;
  }
}
