#include "reports/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "reports/requirements.hpp"

namespace fauxlet::reports {
namespace {

std::string shards_text(const Shards& shards) {
  return shards.count == 1 ? "a whole sweep" : fmt::format("a sweep in {} shards", shards.count);
}

Result<Shards> joined_shards(const std::vector<Report>& parts) {
  Shards all{.count = parts.front().shards.count, .held = {}, .sweep = parts.front().shards.sweep};
  for (const Report& part : parts) {
    if (part.interrupted && part.scenarios.empty() && parts.size() > 1 && part.shards.count == 1)
      return Error{"one report is of a run that ended before it had played anything"};
    if (part.shards.count != all.count) {
      return Error{fmt::format("one report is of {} and another of {}; merge each sweep by itself first",
                               shards_text(all), shards_text(part.shards))};
    }
    if (part.shards.sweep != all.sweep) {
      return Error{
          "the shards are of different sweeps: their scenarios, manifests, programs, seeds, options or versions of "
          "fauxlet "
          "differ; is one left from an earlier run?"};
    }
    for (const std::uint64_t shard : part.shards.held) {
      if (!all.held.insert(shard).second && all.count > 1)
        return Error{fmt::format("shard {}/{} is in two of the reports", shard, all.count)};
    }
  }
  return all.missing() == 0 ? Shards() : all;
}

}  // namespace

Result<Report> merge_reports(std::vector<Report> parts) {
  if (parts.empty()) return Report();
  const Result<Shards> shards = joined_shards(parts);
  if (!shards) return shards.error();
  const bool one_sweep = parts.front().shards.count > 1;

  Report merged{.shards = *shards};
  // A file may hold several scenarios of one name. Their position tells them apart in one sweep, their order in
  // several.
  std::map<std::tuple<std::string, std::string, std::uint64_t>, std::size_t> places;
  for (Report& part : parts) {
    merged.interrupted = merged.interrupted || part.interrupted;
    merged.probes.merge(part.probes);
    std::map<std::pair<std::string, std::string>, std::uint64_t> namesakes;
    for (ScenarioResult& result : part.scenarios) {
      const RunRecord& run = result.sample;
      const std::uint64_t which = one_sweep ? result.position : namesakes[{run.file, run.scenario}]++;
      const auto [place, is_new] = places.try_emplace({run.file, run.scenario, which}, merged.scenarios.size());
      if (is_new) merged.scenarios.emplace_back().position = one_sweep ? result.position : place->second;
      merged.scenarios[place->second].merge(std::move(result));
    }
  }
  std::ranges::stable_sort(merged.scenarios, {}, &ScenarioResult::position);
  if (one_sweep && merged.shards.missing() == 0 && !merged.interrupted) judge_requirements(merged);
  return merged;
}

}  // namespace fauxlet::reports
