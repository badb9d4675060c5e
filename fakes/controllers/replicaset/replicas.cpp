#include "fakes/controllers/replicaset/replicas.hpp"

#include <algorithm>

namespace fauxlet::fakes::controllers {

void Replicas::update(const kube::Pod& before, const kube::Pod& after) {
  if (before.labels() != after.labels() || !before || !after || before.node_name() != after.node_name()) {
    if (before) count(before, -1);
    if (after) count(after, 1);
  }
  ready_ += (after.ready() ? 1 : 0) - (before.ready() ? 1 : 0);
  if (ranked_ && before) rank(before, -1);
  if (ranked_ && after) rank(after, 1);
  if (after) {
    pods_[after.name()] = after;
  } else {
    pods_.erase(before.name());
  }
}

void Replicas::count(const kube::Pod& pod, int change) {
  const auto labelled = by_labels_.try_emplace(pod.labels().dump(), Labelled{pod.labels()}).first;
  labelled->second.pods += change;
  if (labelled->second.pods == 0) by_labels_.erase(labelled);
  const auto crowd = crowding_[pod.node_name()] += change;
  if (crowd == 0) crowding_.erase(pod.node_name());
}

void Replicas::rank(const kube::Pod& pod, int change) {
  auto& neighbours = (*ranked_)[pod.node_name()];
  if (change > 0) {
    neighbours.emplace(worth_of(pod), pod.name());
  } else {
    neighbours.erase({worth_of(pod), pod.name()});
  }
}

std::int64_t Replicas::selected_by(const kube::LabelSelector& selector) const {
  std::int64_t selected = 0;
  for (const auto& [text, labelled] : by_labels_) selected += selector.matches(labelled.labels) ? labelled.pods : 0;
  return selected;
}

std::int64_t Replicas::count_available(Availability& available) const {
  if (available.is_readiness()) return ready_;
  return std::ranges::count_if(pods_, [&](const auto& named) { return available(named.second); });
}

std::vector<kube::Pod> Replicas::choose_expendable(std::size_t count, std::span<const Replicas* const> application) {
  if (!ranked_) {
    ranked_.emplace();
    for (const auto& [name, pod] : pods_) rank(pod, 1);
  }
  std::vector<std::pair<Worth, std::string_view>> candidates;
  for (const auto& [node, ranking] : *ranked_) {
    int neighbours = 0;
    for (const Replicas* each : application) {
      if (const auto found = each->crowding_.find(node); found != each->crowding_.end()) neighbours += found->second;
    }
    auto next = ranking.begin();
    for (std::size_t taken = 0; taken < count && next != ranking.end(); ++taken, ++next)
      candidates.emplace_back(among_neighbours(next->first, neighbours), next->second);
  }
  const auto chosen = std::span(candidates).first(std::min(count, candidates.size()));
  std::partial_sort(candidates.begin(), candidates.begin() + std::ssize(chosen), candidates.end());
  std::vector<kube::Pod> pods;
  for (const auto& [worth, name] : chosen) pods.push_back(pods_.at(std::string(name)));
  return pods;
}

}  // namespace fauxlet::fakes::controllers
