#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// Follows the CSI calls of a run, and knows what is staged and published by them.
class VolumeLedger {
 public:
  /// A volume at a staging or target path of a node.
  struct Place {
    std::string driver;
    std::string volume;
    std::string node;
    std::string path;
    auto operator<=>(const Place&) const = default;
  };
  /// From each place to the request that put the volume there.
  using Places = std::map<Place, Json>;

  /// Gives the place at which the entry has published a volume, if it has.
  std::optional<Place> observe(const TraceEntry& entry);

  const Places& staged() const { return staged_; }
  const Places& published() const { return published_; }

  static Place place_of(const fakes::CallStarted& call, std::string_view path_field);

 private:
  void lose_node(const std::string& node);

  Places staged_;
  Places published_;
  std::map<std::uint64_t, fakes::CallStarted> open_;
};

}  // namespace fauxlet::sim
