#pragma once

#include <cstdint>
#include <span>

#include "fauxlet/core/json.hpp"

namespace fauxlet {

/// A map's members follow its counter in one block, so that reading one waits for memory once.
struct Json::MapNode : Node {
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;

  static MapNode* make(std::size_t capacity);
  static void destroy(MapNode* node) noexcept;

  std::span<Member> members() { return {reinterpret_cast<Member*>(this + 1), size}; }
};

}  // namespace fauxlet
