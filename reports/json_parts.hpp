#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::reports {

// How times, counts and lists stand in a JSON report.

inline Json seconds_json(Duration length) { return std::chrono::duration<double>(length).count(); }

inline Duration read_seconds(const Json& json) {
  return Duration(std::llround(std::clamp(json.number(), 0.0, 9e9) * 1e9));
}

inline std::uint64_t read_count(const Json& json) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(json.integer(), 0));
}

inline std::set<std::string> read_texts(const Json& json) {
  const std::vector<std::string> texts = json.strings();
  return {texts.begin(), texts.end()};
}

template <class Items, class Write>
Json list_json(const Items& items, Write write) {
  Json list = Json::list();
  for (const auto& item : items) list.push(write(item));
  return list;
}

template <class Read>
auto read_list(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.items()) items.push_back(read(item));
  return items;
}

}  // namespace fauxlet::reports
