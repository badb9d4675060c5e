#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fauxlet::sim {

enum class Clock : std::uint8_t { Virtual, Wall };

/// Whether a world deals with real programs, and how they reach it.
struct LiveSpec {
  /// Set for `serve`, and by a step that runs a command.
  bool serves_api = false;
  /// Set if any image stands for an outside program.
  bool runs_programs = false;
  /// Where the API is served; 0 is any free port.
  std::string address = "127.0.0.1";
  int port = 0;
  /// Unset, it is the virtual one, except for `serve`.
  std::optional<Clock> clock;

  /// A seed does not decide all that happens in such a world.
  bool on() const { return serves_api || runs_programs; }
};

}  // namespace fauxlet::sim
