#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/system.hpp"

namespace fauxlet {

// Scenarios can install `own_systems` as well as the shipped ones, and an own one hides a shipped one of its name.
// Use these on one thread at a time: worlds share what is made once a process.

/// The whole `fauxlet` program, for a main function of your own. Gives the exit code.
int run_command_line(int argc, const char* const* argv, const std::vector<System>& own_systems);

/// Plays the scenarios of a file or a folder, as a unit test would. The error is the report of those that failed.
Result<> run_scenarios(const std::string& path, const std::vector<System>& own_systems, std::uint64_t seed = 0);

}  // namespace fauxlet
