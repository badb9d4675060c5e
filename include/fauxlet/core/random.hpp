#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/time.hpp"

namespace fauxlet {

/// Pseudo-random choices that are the same on every platform, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  /// One of many independent streams of a seed.
  Random(std::uint64_t seed, std::string_view stream);

  std::uint64_t next();
  /// From 0 up to but not including `bound`, which must be positive.
  std::size_t below(std::size_t bound);
  bool chance(double probability);
  Duration between(Duration shortest, Duration longest);
  std::string uuid();
  std::string hex(std::size_t length);
  /// Characters of the alphabet that Kubernetes appends to a `generateName`.
  std::string name_suffix(std::size_t length);

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace fauxlet
