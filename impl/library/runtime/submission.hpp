// What a stream remembers of a command that it has given to the driver.
#pragma once

#include <array>
#include <concepts>
#include <memory>

namespace accord::impl {

/// Shares in any number of objects. The first few cost no allocation.
class Holds {
  using Share = std::shared_ptr<const void>;

 public:
  template <std::convertible_to<Share>... Shares>
  Holds(Shares&&... shares) : shares_(pack(std::forward<Shares>(shares)...)) {}

  bool operator==(const Holds&) const = default;

 private:
  static constexpr size_t kInPlace = 4;

  template <class... Shares>
  static std::array<Share, kInPlace> pack(Shares&&... shares) {
    if constexpr (sizeof...(shares) <= kInPlace) {
      return {Share(std::forward<Shares>(shares))...};
    } else {
      using All = std::array<Share, sizeof...(shares)>;
      return {std::make_shared<All>(All{Share(std::forward<Shares>(shares))...})};
    }
  }

  std::array<Share, kInPlace> shares_;
};

struct Submission {
  const char* name;  ///< A literal, for error messages.
  Holds holds{};     ///< What must outlive the command.
};

}  // namespace accord::impl
