// The arrays and the calls through which the job's interface, LIBSMM or DBM, multiplies.
#pragma once

#include "harness/objects.hpp"
#include "kernels/workload.hpp"

namespace accord::check {

// What an empty array takes. Whether less can be allocated is another requirement's question.
inline constexpr std::size_t kMinArray = 16;

inline bool is_dbm(const Backend& backend) { return backend.job().interface == Interface::dbm; }

// Bytes on the device, some way into their allocation if need be.
class DeviceArray {
 public:
  DeviceArray(Backend& backend, Bytes contents, std::size_t lead);

  DeviceSpan span() const { return {start_, contents_.size()}; }
  template <class Element>
  Element* as() const {
    return reinterpret_cast<Element*>(span().data);
  }
  const Bytes& contents() const { return contents_; }
  Backend& backend() const { return memory_.backend(); }
  void assign(const Bytes& bytes) const { backend().write(span(), bytes); }
  Bytes bytes() const { return backend().read(span()); }
  void restore() const { assign(contents_); }

 private:
  Bytes contents_;
  DeviceMemory memory_;
  Byte* start_;
};

Bytes bytes_of(const std::vector<int>& numbers);

std::vector<Product> sorted_by_c(std::vector<Product> products);
Bytes host_entries_of(const Backend& backend, const std::vector<Product>& products);
Bytes device_entries_of(const Backend& backend, std::vector<Product> products, bool sorted);
// B as a launch needs it, or as DBCSR uploads it before a Transposition.
Bytes stored_b(const Backend& backend, const Workload& workload, bool transpose_on_device);

// The calls with which DBCSR turns the blocks of B. DBM has none.
class Transposition {
 public:
  // Its lists start `lead` bytes into their allocations, and `shift` is added to their offsets.
  Transposition(Backend& backend, const Workload& workload, std::size_t lead = 0, int shift = 0);

  // Waits for the stream.
  void apply(Byte* b, const Stream& stream) const;

 private:
  struct List {
    int rows;
    int columns;
    DeviceArray offsets;
  };

  libsmm_acc_data_t type_;
  std::vector<List> lists_;
};

struct Operands {
  const Byte* host_entries;
  Byte* entries;
  Byte* a;
  Byte* b;
  Byte* c;
};

// Returns false if LIBSMM declines.
bool launch_products(const WorkloadPlan& plan, const Operands& on, const Stream& stack_stream,
                     const Stream& c_stream);

}  // namespace accord::check
