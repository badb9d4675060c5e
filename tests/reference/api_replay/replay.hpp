#pragma once

#include <set>
#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::api_replay {

struct ReplayResult {
  std::vector<std::string> failures;
  /// Why some steps could not be played. The others are still checked, as long as they do not depend on those.
  std::set<std::string> needs;
};

/// Plays one case against a server of its own. `objects` are the file's named bodies.
ReplayResult replay(const Json& steps, const Json& objects);

}  // namespace fauxlet::api_replay
