#pragma once

#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {

/// How much of a situation the API objects hold.
enum class Shows : std::uint8_t { InDump, OnNodeOnly };

struct Situation {
  std::string name;
  /// Ends with a pod "p".
  std::string scenario;
  Codes codes;
  std::string phrase;
  Shows shows = Shows::InDump;
};

inline void PrintTo(const Situation& situation, std::ostream* stream) { *stream << situation.name; }

std::vector<Situation> device_plugin_situations();
std::vector<Situation> runtime_situations();

}  // namespace fauxlet::sim::explain
