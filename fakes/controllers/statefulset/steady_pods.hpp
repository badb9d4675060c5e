#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Remembers which pods of one generation of a StatefulSet serve and have nothing to put right. A pass looks only at
/// the others, so a set that goes pod by pod costs in proportion to its pods, not to their square.
class SteadyPods {
 public:
  SteadyPods() = default;
  /// All the set's pods begin open.
  SteadyPods(kube::Object set, kube::Informer& cache);

  bool is_for(const kube::Object& set) const {
    return set.uid() == set_.uid() && set.generation() == set_.generation();
  }
  std::int64_t size() const { return std::ssize(pods_); }
  std::int64_t count_at(const kube::Object& revision) const;
  /// The lowest ordinal from this one on that has no steady pod.
  std::int64_t next_unsteady(std::int64_t ordinal) const;

  /// For when the pod, or a claim of it, has changed.
  void reopen(const kube::Object& pod);
  /// Gives the open pods, among them those that scaling down and a rollout would take next.
  std::vector<kube::Object> begin_pass(const kube::Object& update_revision, const kube::Informer& cache);
  void settle(const kube::Pod& pod);

 private:
  void reopen_at(std::int64_t ordinal);
  void flip(std::int64_t ordinal);

  kube::Object set_;
  std::set<std::string> open_;
  std::map<std::int64_t, kube::Pod> pods_;
  std::map<std::string, std::set<std::int64_t>> by_revision_;
  /// Where each run of steady ordinals begins, and where it is over.
  std::set<std::int64_t> edges_;
};

}  // namespace fauxlet::fakes::controllers
