#pragma once

#include <cstdint>
#include <string_view>

#include "fauxlet/core/random.hpp"

namespace fauxlet::sim {

/// How long messages take on one link. Under seed 0 all links are quick and alike. Under any other seed, a link
/// has a pace of its own and now and then stalls, so that messages on different links overtake each other.
class Delays {
 public:
  Delays(std::uint64_t seed, std::string_view link);

  Duration next();

 private:
  Random random_;
  int slowness_ = 1;
  bool stalls_ = false;
};

}  // namespace fauxlet::sim
