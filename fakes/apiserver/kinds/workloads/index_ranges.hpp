#pragma once

#include <cstdint>
#include <string_view>
#include <vector>
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::apiserver {

struct IndexRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// Reads a list of a Job's indexes, such as "0-2,5". They must ascend, and lie below `completions`.
Result<std::vector<IndexRange>> parse_index_ranges(std::string_view text, std::int64_t completions);

}  // namespace fauxlet::fakes::apiserver
