// The arrays and the calls through which the job's interface, LIBSMM or DBM, multiplies.
#pragma once

#include "harness/objects.hpp"
#include "kernels/workload.hpp"

namespace accord::check {

// What an empty array takes. Whether less can be allocated is another requirement's question.
inline constexpr std::size_t kLeastArray = 16;

bool is_dbm();

// Calls libsmm_acc_init beside ACC's own, as DBCSR's benchmark does. One check alone does without.
void start_kernels();

// Bytes on the device, some way into their allocation if need be.
class DeviceArray {
 public:
  DeviceArray(Bytes contents, std::size_t lead);

  DeviceSpan span() const { return {start_, contents_.size()}; }
  template <class Element>
  Element* as() const {
    return reinterpret_cast<Element*>(span().data);
  }
  const Bytes& contents() const { return contents_; }
  void restore() const { write(span(), contents_); }

 private:
  Bytes contents_;
  DeviceMemory memory_;
  Byte* start_;
};

Bytes bytes_of(const std::vector<int>& numbers);

std::vector<Product> sorted_by_c(std::vector<Product> products);
Bytes host_entries_of(const std::vector<Product>& products);
Bytes device_entries_of(std::vector<Product> products, bool sorted);
// B as a launch needs it, or as DBCSR uploads it before a Transposition.
Bytes stored_b(const Workload& workload, bool transpose_on_device);

// The calls with which DBCSR turns the blocks of B. DBM has none.
class Transposition {
 public:
  // Its lists start `lead` bytes into their allocations, and `shift` is added to their offsets.
  explicit Transposition(const Workload& workload, std::size_t lead = 0, int shift = 0);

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
