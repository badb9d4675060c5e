#include "fakes/controllers/common/expendable.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

using Worth = std::array<std::int64_t, 8>;

std::int64_t epoch_seconds(Time time) { return time.time_since_epoch() / 1s; }

Worth worth_of(const kube::Pod& pod, const Crowding& crowding) {
  std::int64_t restarts = 0;
  for (const Json& container : pod.status()["containerStatuses"].items()) {
    restarts = std::max(restarts, container["restartCount"].integer());
  }
  const auto neighbours = crowding.find(pod.node_name());
  return {
      pod.node_name().empty() ? 0 : 1,
      pod.phase() == "Running" ? 1 : 0,
      pod.ready() ? 1 : 0,
      parse_integer(pod.annotations()["controller.kubernetes.io/pod-deletion-cost"].str()).value_or(0),
      neighbours == crowding.end() ? 0 : -neighbours->second,
      -epoch_seconds(ready_since(pod).value_or(Time())),
      -restarts,
      -epoch_seconds(pod.created()),
  };
}

}  // namespace

std::vector<kube::Pod> most_expendable(const std::vector<kube::Pod>& pods, std::size_t count,
                                       const Crowding& crowding) {
  std::vector<std::pair<Worth, std::size_t>> ranking;
  for (const kube::Pod& pod : pods) ranking.emplace_back(worth_of(pod, crowding), ranking.size());
  std::ranges::sort(ranking);
  ranking.resize(std::min(count, ranking.size()));
  std::vector<kube::Pod> chosen;
  for (const auto& [worth, index] : ranking) chosen.push_back(pods[index]);
  return chosen;
}

}  // namespace fauxlet::fakes::controllers
