#include "fakes/apiserver/kinds/workloads/index_ranges.hpp"
#include <fmt/format.h>
#include <string>
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

Result<std::vector<IndexRange>> parse_index_ranges(std::string_view text, std::int64_t completions) {
  std::vector<IndexRange> ranges;
  std::int64_t previous = -1;
  for (const std::string& fragment : split(text, ',')) {
    const std::vector<std::string> ends = fragment.empty() ? std::vector<std::string>(1) : split(fragment, '-');
    if (ends.size() > 2) {
      return Error{fmt::format(
          "the fragment {} violates the requirement that an index interval can have at most two parts separated by '-'",
          quote(fragment))};
    }
    for (const std::string& end : ends) {
      const std::optional<std::int64_t> index = parse_integer(end);
      if (!index) return Error{"cannot convert string to integer for index: " + quote(end)};
      if (*index >= completions) return Error{"too large index: " + quote(end)};
      if (*index <= previous)
        return Error{fmt::format("non-increasing order, previous: {}, current: {}", previous, *index)};
      if (&end == &ends.front()) ranges.push_back({.first = *index});
      ranges.back().last = previous = *index;
    }
  }
  return ranges;
}

}  // namespace fauxlet::fakes::apiserver
