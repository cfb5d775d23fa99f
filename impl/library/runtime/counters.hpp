// Process-wide totals that show what the device did.
#pragma once

#include <string_view>

namespace accord::impl {

enum class Counter {
  bytes_uploaded,
  bytes_downloaded,
  bytes_copied,
  bytes_filled,
  peak_device_bytes,
  driver_allocations,
  portable_products,
  tensor_products,
  cpu_products,
  matrix_products,
  simple_products,
  specialized_products,
  grouped_products,
  declined_products,
  grid_tasks,
  pw_transforms,
  kernels_compiled,
  kernels_loaded,
};

void count(Counter counter, long long amount = 1);
void count_peak(Counter counter, long long value);

/// Throws for an unknown name.
void count_by_name(std::string_view name, long long amount);

/// -1 for an unknown name.
long long counter_value(std::string_view name);

void print_counters();

}  // namespace accord::impl
