#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {

/// Knows which images can be pulled: all but those that a scenario calls absent, until it pushes them. In the names
/// that it is given, `*` is a wildcard.
class ImageRegistry {
 public:
  void withhold(std::vector<std::string> images) { absent_ = std::move(images); }
  void push(std::string image) { pushed_.push_back(std::move(image)); }

  bool has(std::string_view image) const {
    const auto fits = [image](const std::string& pattern) { return matches_wildcard(pattern, image); };
    return std::ranges::none_of(absent_, fits) || std::ranges::any_of(pushed_, fits);
  }

 private:
  std::vector<std::string> absent_;
  std::vector<std::string> pushed_;
};

}  // namespace fauxlet::sim
