#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "fakes/controllers/common/expendable.hpp"
#include "fakes/controllers/common/pod_facts.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::controllers {

/// The active pods of one ReplicaSet. It keeps its counts as they come and go, since a rollout passes over the
/// ReplicaSet several times for each of them.
class Replicas {
 public:
  /// `before` is none for a pod that joins and `after` for one that leaves.
  void update(const kube::Pod& before, const kube::Pod& after);

  std::int64_t size() const { return std::ssize(pods_); }
  std::int64_t ready() const { return ready_; }
  std::int64_t selected_by(const kube::LabelSelector& selector) const;
  std::int64_t count_available(Availability& available) const;

  /// Gives the pods of the lowest worth. The application is all the ReplicaSets of one Deployment, this one included.
  std::vector<kube::Pod> choose_expendable(std::size_t count, std::span<const Replicas* const> application);

 private:
  struct Labelled {
    Json labels;
    std::int64_t pods = 0;
  };

  void count(const kube::Pod& pod, int change);
  void rank(const kube::Pod& pod, int change);

  std::map<std::string, kube::Pod> pods_;
  std::int64_t ready_ = 0;
  /// These are found by the text of the labels.
  std::map<std::string, Labelled> by_labels_;
  Crowding crowding_;
  /// This holds each node's pods by their worth apart from crowding. It is kept from the first scaling down on.
  std::optional<std::map<std::string, std::set<std::pair<Worth, std::string>>>> ranked_;
};

}  // namespace fauxlet::fakes::controllers
