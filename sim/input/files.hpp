#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"

namespace fauxlet::sim {

/// The bytes of a whole file, unless it is too large.
Result<std::string> read_file(const std::string& path, std::size_t most_mebibytes = 64);
/// The text of a file in UTF-8 or UTF-16, as UTF-8. Throws InputError.
std::string read_text(const std::string& path, std::size_t most_mebibytes = 64);

// Both give sorted paths of YAML and JSON files, and throw InputError if a folder cannot be read.

/// Those of one folder, as `kubectl apply -f` takes them.
std::vector<std::string> documents_in(const std::string& folder);
/// Those beneath a folder, through links too, but for what is hidden. A link that leads nowhere is kept, so that
/// reading it fails.
std::vector<std::string> documents_beneath(const std::string& folder);

}  // namespace fauxlet::sim
