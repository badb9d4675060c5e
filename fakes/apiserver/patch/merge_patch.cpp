#include <utility>

#include "fakes/apiserver/patch/patches.hpp"

namespace fauxlet::fakes::apiserver {

Json merge_patch(const Json& target, const Json& patch) {
  if (!patch.is_map()) return patch == target ? target : patch;
  Json result = target.is_map() ? target : Json::map();
  for (const auto& [key, value] : patch.members()) {
    if (value.is_null()) {
      result.erase(key);
      continue;
    }
    Json merged = merge_patch(target[key], value);
    if (!merged.shares(target[key])) result.set(key, std::move(merged));
  }
  return result;
}

}  // namespace fauxlet::fakes::apiserver
