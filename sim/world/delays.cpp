#include "sim/world/delays.hpp"

#include <array>

namespace fauxlet::sim {

Delays::Delays(std::uint64_t seed, std::string_view link) : random_(seed, link), stalls_(seed != 0) {
  constexpr std::array kSlowness = {1, 1, 1, 1, 2, 2, 4, 8};
  if (seed != 0) slowness_ = kSlowness[random_.below(kSlowness.size())];
}

Duration Delays::next() {
  if (stalls_ && random_.chance(0.02)) return random_.between(2ms, 20ms);
  return slowness_ * random_.between(stalls_ ? 20us : 200us, 400us);
}

}  // namespace fauxlet::sim
