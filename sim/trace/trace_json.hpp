#pragma once

#include <cstdint>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

/// The line that opens a run in a trace file; see docs/traces.md.
Json trace_header(std::string_view scenario, std::uint64_t seed);
/// `{time, component, type, ...}`.
Json to_json(const TraceEntry& entry);

}  // namespace fauxlet::sim
