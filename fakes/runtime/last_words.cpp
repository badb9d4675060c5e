#include "fakes/runtime/last_words.hpp"

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::fakes::runtime {

bool begins_a_panic(std::string_view line) { return line.starts_with("panic: ") || line.starts_with("fatal error: "); }

std::vector<std::string> last_words(std::string_view log, std::size_t most_lines) {
  constexpr std::size_t kLongestQuote = 400;
  std::vector<std::string> lines = split(log, '\n');
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  const auto report = std::ranges::find_if(lines, begins_a_panic);
  const auto last_lines = lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines));
  lines.erase(lines.begin(), std::min(report, last_lines));
  lines.resize(std::min(lines.size(), most_lines));
  for (std::string& line : lines) {
    if (line.size() > kLongestQuote) line = std::string(whole_code_points(line, kLongestQuote)) + "...";
  }
  return lines;
}

}  // namespace fauxlet::fakes::runtime
