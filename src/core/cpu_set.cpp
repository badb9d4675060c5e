#include "fauxlet/core/cpu_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet {

namespace {

std::optional<int> parse_cpu(std::string_view text) {
  const auto number = parse_integer(text);
  if (!number || *number < 0 || *number > CpuSet::kHighestCpu) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace

CpuSet::CpuSet(std::vector<int> cpus) : cpus_(std::move(cpus)) {
  std::ranges::sort(cpus_);
  cpus_.erase(std::unique(cpus_.begin(), cpus_.end()), cpus_.end());
}

CpuSet CpuSet::range(int first, int last) {
  CpuSet set;
  for (int cpu = first; cpu <= last; ++cpu) set.cpus_.push_back(cpu);
  return set;
}

Result<CpuSet> CpuSet::parse(std::string_view text) {
  std::vector<std::pair<int, int>> spans;
  for (const std::string& part : split(trim(text), ',')) {
    const auto dash = part.find('-');
    const auto first = parse_cpu(part.substr(0, dash));
    const auto last = dash == std::string::npos ? first : parse_cpu(part.substr(dash + 1));
    if (!first || !last || *first > *last) {
      return Error{
          fmt::format("invalid cpuset {}: {} is neither a CPU nor a rising range of CPUs", quote(text), quote(part))};
    }
    spans.emplace_back(*first, *last);
  }
  std::ranges::sort(spans);
  CpuSet set;
  for (const auto& [first, last] : spans) {
    const int unseen = set.empty() ? first : std::max(first, set.cpus_.back() + 1);
    for (int cpu = unseen; cpu <= last; ++cpu) set.cpus_.push_back(cpu);
  }
  return set;
}

std::string CpuSet::str() const {
  std::string text;
  for (std::size_t first = 0, last = 0; first < cpus_.size(); first = ++last) {
    while (last + 1 < cpus_.size() && cpus_[last + 1] == cpus_[last] + 1) ++last;
    if (!text.empty()) text += ',';
    text += first == last ? std::to_string(cpus_[first]) : fmt::format("{}-{}", cpus_[first], cpus_[last]);
  }
  return text;
}

bool CpuSet::contains(int cpu) const { return std::ranges::binary_search(cpus_, cpu); }

bool CpuSet::includes(const CpuSet& other) const { return std::ranges::includes(cpus_, other.cpus_); }

void CpuSet::add(int cpu) {
  if (!contains(cpu)) cpus_.insert(std::ranges::lower_bound(cpus_, cpu), cpu);
}

CpuSet operator|(const CpuSet& left, const CpuSet& right) {
  CpuSet result;
  std::ranges::set_union(left.cpus_, right.cpus_, std::back_inserter(result.cpus_));
  return result;
}

CpuSet operator&(const CpuSet& left, const CpuSet& right) {
  CpuSet result;
  std::ranges::set_intersection(left.cpus_, right.cpus_, std::back_inserter(result.cpus_));
  return result;
}

CpuSet operator-(const CpuSet& left, const CpuSet& right) {
  CpuSet result;
  std::ranges::set_difference(left.cpus_, right.cpus_, std::back_inserter(result.cpus_));
  return result;
}

}  // namespace fauxlet
