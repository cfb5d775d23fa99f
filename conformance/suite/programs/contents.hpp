// What lowering knows of the bytes in each buffer, as they would be if every call took effect at once.
#pragma once

#include <boost/icl/interval_map.hpp>
#include <map>

#include "programs/program.hpp"

namespace accord::check {

class Contents {
 public:
  void apply(const Step& call);

  // The parts that nothing has written, and the smallest place that has all the others.
  std::vector<Step::Place> gaps(Step::Place place) const;
  Step::Place written_part(int buffer) const;
  // Whether the kernel can work on what this operand holds, with an exact result.
  bool suits(const Step& kernel, std::size_t operand) const;

 private:
  struct Known {
    enum class Kind { bytes, zeros, numbers, list } kind = Kind::bytes;
    std::size_t unit = 1;  // of a number
    double bound = 0;
    const KernelWork* work = nullptr;
    Content content = Content::bytes;
    std::size_t start = 0;  // of the list
    bool operator==(const Known&) const = default;
    Known& operator+=(const Known& later) { return *this = later; }
  };
  using Map = boost::icl::interval_map<std::size_t, Known, boost::icl::partial_enricher>;

  std::vector<std::pair<Step::Place, Known>> parts(Step::Place place) const;
  // The largest magnitude, if all of the place holds whole numbers of the type.
  std::optional<double> bound(Step::Place place, libsmm_acc_data_t type) const;
  // The most that an element of C can hold after the kernel. Only so many of its operands are taken as they
  // are, and the others as new numbers.
  double bound_after(const Step& kernel, std::size_t kept) const;
  void set(Step::Place place, const Known& known);
  void copy(Step::Place to, Step::Place from);

  std::map<int, Map> buffers_;
};

}  // namespace accord::check
