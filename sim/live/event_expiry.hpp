#pragma once

#include <cstddef>

#include "fauxlet/core/task.hpp"

namespace fauxlet::sim {

class World;

/// Never ends. Removes each Event an hour after its last change, as an API server does, and the oldest of more than
/// `most`, which no API server does. For the world's own executor.
Task<> expire_events(World& world, std::size_t most);

}  // namespace fauxlet::sim
