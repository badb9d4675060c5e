#include "fakes/apiserver/http/event_lines.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <string_view>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

/// Watchers are told of a change in one turn, or on a route soon after.
constexpr std::size_t kKeptLines = 64;

}  // namespace

std::string event_line(kube::WatchEvent::Type type, const Json& object) {
  static constexpr std::array<std::string_view, 5> kNames = {"ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"};
  return fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", kNames.at(static_cast<std::size_t>(type)), object.dump());
}

const std::string& EventLines::line_of(const kube::WatchEvent& event) {
  lines_.resize(kKeptLines);
  // One counter numbers the changes of all resources.
  const std::string& version = event.object.resource_version();
  Line& line = lines_[(stable_hash(version) + static_cast<std::size_t>(event.type)) % kKeptLines];
  if (line.type != event.type || line.resource_version != version || line.api_version != event.object.api_version()) {
    line = {event.type, version, event.object.api_version(), event_line(event.type, event.object.json())};
  }
  return line.text;
}

}  // namespace fauxlet::fakes::apiserver::http
