#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes::runtime {

/// Tells whether this is the first line of Go's report of a panic.
bool begins_a_panic(std::string_view line);

/// The lines of a log that best tell why its program has ended: the start of Go's report of a panic, or else the last.
std::vector<std::string> last_words(std::string_view log, std::size_t most_lines);

}  // namespace fauxlet::fakes::runtime
