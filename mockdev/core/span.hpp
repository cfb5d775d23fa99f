// Ranges of addresses, and sets and maps of them in which equal neighbours grow together.
#pragma once

#include <boost/icl/interval_map.hpp>
#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <cstddef>

namespace accord::mock {

using Span = boost::icl::right_open_interval<const std::byte*>;
using SpanSet = boost::icl::interval_set<const std::byte*, std::less, Span>;
template <class Value>
using SpanMap = boost::icl::interval_map<const std::byte*, Value, boost::icl::partial_absorber, std::less,
                                         boost::icl::inplace_plus, boost::icl::inter_section, Span>;

inline Span span_of(const void* start, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(start);
  return {first, first + size};
}

inline std::size_t size_of(Span range) { return range.upper() - range.lower(); }

// The entries of a set or map that overlap the range.
template <class Container>
auto overlapping(Container& container, Span range) {
  return size_of(range) > 0
             ? boost::make_iterator_range(container.lower_bound(range), container.upper_bound(range))
             : boost::make_iterator_range(container.end(), container.end());
}

}  // namespace accord::mock
