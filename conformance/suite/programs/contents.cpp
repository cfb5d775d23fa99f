#include "programs/contents.hpp"

#include <algorithm>
#include <cmath>

namespace accord::check {
namespace {

auto interval_of(Step::Place place) {
  return boost::icl::interval<std::size_t>::right_open(place.offset, place.end());
}

std::size_t unit_of(libsmm_acc_data_t type) { return size_of(type) / parts_of(type); }

}  // namespace

std::vector<std::pair<Step::Place, Contents::Known>> Contents::parts(Step::Place place) const {
  std::vector<std::pair<Step::Place, Known>> parts;
  const auto map = buffers_.find(place.buffer);
  if (map == buffers_.end() || place.size == 0) return parts;
  for (auto [part, end] = map->second.equal_range(interval_of(place)); part != end; ++part) {
    const auto common = part->first & interval_of(place);
    parts.push_back({{place.buffer, common.lower(), common.upper() - common.lower()}, part->second});
  }
  return parts;
}

void Contents::set(Step::Place place, const Known& known) {
  Map& map = buffers_[place.buffer];
  if (known.unit > 1) {
    // A piece of a number is only bytes.
    map.set(std::pair(interval_of(place), Known{}));
    const std::size_t begin = (place.offset + known.unit - 1) / known.unit * known.unit;
    place = {place.buffer, begin, std::max(begin, place.end() / known.unit * known.unit) - begin};
  }
  map.set(std::pair(interval_of(place), known));
}

void Contents::copy(Step::Place to, Step::Place from) {
  const std::size_t shift = to.offset - from.offset;
  for (auto [part, known] : parts(from)) {
    if (known.kind == Known::Kind::list) known.start += shift;
    const bool misplaced = known.kind == Known::Kind::numbers && shift % known.unit != 0;
    set({to.buffer, part.offset + shift, part.size}, misplaced ? Known{} : known);
  }
}

void Contents::apply(const Step& call) {
  using Kind = Known::Kind;
  const Operation& row = operation(call.op);
  const Step::Place to = call.operands[0];
  if (row.frees()) buffers_.erase(to.buffer);
  if (row.operands.empty() || !row.operands[0].is_written()) return;
  if (row.is_copy()) return copy(to, call.operands[1]);
  Known known;
  const bool fills = call.op == Op::fill || call.op == Op::sync_memset;
  if (call.op == Op::zero || (fills && call.value == 0)) known = {Kind::zeros, sizeof(double)};
  if (call.op == Op::host_numbers)
    known = {Kind::numbers, unit_of(call.type), largest_new_number(call.type, call.value)};
  if (call.op == Op::host_list) known = {Kind::list, 1, 0, call.work.get(), call.content, to.offset};
  if (row.operands[0].content == Content::matrix_c)
    known = {Kind::numbers, unit_of(call.type), bound_after(call, kMaxOperands)};
  set(to, known);
}

std::vector<Step::Place> Contents::gaps(Step::Place place) const {
  std::vector<Step::Place> gaps;
  std::size_t at = place.offset;
  for (const auto& [part, known] : parts(place)) {
    if (part.offset > at) gaps.push_back({place.buffer, at, part.offset - at});
    at = part.end();
  }
  if (at < place.end()) gaps.push_back({place.buffer, at, place.end() - at});
  return gaps;
}

Step::Place Contents::written_part(int buffer) const {
  const auto map = buffers_.find(buffer);
  if (map == buffers_.end() || map->second.empty()) return {buffer};
  const auto hull = boost::icl::hull(map->second);
  return {buffer, hull.lower(), hull.upper() - hull.lower()};
}

std::optional<double> Contents::bound(Step::Place place, libsmm_acc_data_t type) const {
  double largest = 0;
  for (const auto& [part, known] : parts(place)) {
    const bool numbers = known.kind == Known::Kind::numbers && known.unit == unit_of(type);
    if (!numbers && known.kind != Known::Kind::zeros) return std::nullopt;
    largest = std::max(largest, known.bound);
  }
  return largest;
}

double Contents::bound_after(const Step& kernel, std::size_t kept) const {
  const auto bound_of = [&](std::size_t operand) {
    const double now = bound(kernel.operands[operand], kernel.type).value_or(0);
    // New numbers for a later operand may land in this one too.
    return kept == kMaxOperands ? now : std::max(operand < kept ? now : 0, largest_new_number(kernel.type));
  };
  if (kernel.op == Op::transpose) return bound_of(0);
  const int factor =
      kernel.op == Op::multiply_batch ? std::max(std::abs(kernel.value), 1) : parts_of(kernel.type);
  return bound_of(0) + factor * kernel.work->longest_sum() * bound_of(1) * bound_of(2);
}

bool Contents::suits(const Step& kernel, std::size_t operand) const {
  const Content content = operation(kernel.op).operands[operand].content;
  const Step::Place place = kernel.operands[operand];
  if (!is_list(content) && !is_matrix(content)) return true;
  if (!gaps(place).empty()) return false;
  if (is_list(content)) {
    const Known wanted{Known::Kind::list, 1, 0, kernel.work.get(), content, place.offset};
    return std::ranges::all_of(parts(place), [&](const auto& part) { return part.second == wanted; });
  }
  const std::optional<double> largest = bound(place, kernel.type);
  if (!largest) return false;
  const Shape shape = kernel.work->largest();
  const double result =
      kernel.op == Op::norms ? *largest * *largest * shape.m * shape.k : bound_after(kernel, operand + 1);
  return result <= largest_exact_number(kernel.type);
}

}  // namespace accord::check
