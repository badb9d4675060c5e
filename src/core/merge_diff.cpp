#include "src/core/merge_diff.hpp"

namespace fauxlet {

Json merge_patch_between(const Json& before, const Json& after) {
  Json patch = Json::map();
  for (const auto& [key, value] : before.members()) {
    if (!after.has(key)) patch.set(key, nullptr);
  }
  for (const auto& [key, value] : after.members()) {
    const Json& old = before[key];
    if (old != value) patch.set(key, old.is_map() && value.is_map() ? merge_patch_between(old, value) : value);
  }
  return patch;
}

}  // namespace fauxlet
