#include "fakes/controllers/common/expendable.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::size_t kPlaceOfCrowding = 4;

std::int64_t epoch_seconds(Time time) { return time.time_since_epoch() / 1s; }

}  // namespace

Worth worth_of(const kube::Pod& pod) {
  std::int64_t restarts = 0;
  for (const Json& container : pod.status()["containerStatuses"].items()) {
    restarts = std::max(restarts, container["restartCount"].integer());
  }
  return {
      pod.node_name().empty() ? 0 : 1,
      pod.phase() == "Running" ? 1 : 0,
      pod.ready() ? 1 : 0,
      parse_integer(pod.annotations()["controller.kubernetes.io/pod-deletion-cost"].str()).value_or(0),
      0,
      -epoch_seconds(ready_since(pod).value_or(Time())),
      -restarts,
      -epoch_seconds(pod.created()),
  };
}

Worth among_neighbours(Worth worth, int neighbours) {
  worth[kPlaceOfCrowding] = -neighbours;
  return worth;
}

std::vector<kube::Pod> most_expendable_first(std::vector<kube::Pod> pods) {
  std::vector<std::pair<Worth, std::size_t>> ranking;
  for (const kube::Pod& pod : pods) ranking.emplace_back(worth_of(pod), ranking.size());
  std::ranges::sort(ranking);
  std::vector<kube::Pod> sorted;
  for (const auto& [worth, index] : ranking) sorted.push_back(std::move(pods[index]));
  return sorted;
}

}  // namespace fauxlet::fakes::controllers
