#pragma once

#include <span>
#include <string_view>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

/// An attribute as constraints compare it: a set of values of one type, of which a scalar has one.
struct AttributeValues {
  /// `attribute` is `{int: 1}`, `{ints: [1, 2]}` or the like, and must outlive the result.
  static AttributeValues of(const Json& attribute) {
    if (attribute.empty()) return {};
    const auto& [key, value] = attribute.members().front();
    if (!value.is_list()) return {key, {&value, 1}};
    return {std::string_view(key).substr(0, key.size() - 1), value.items()};
  }

  bool has(std::string_view wanted_type, const Json& wanted) const {
    if (type != wanted_type) return false;
    for (const Json& value : values) {
      if (value == wanted) return true;
    }
    return false;
  }

  std::string_view type;
  std::span<const Json> values;
};

}  // namespace fauxlet::fakes::scheduler
