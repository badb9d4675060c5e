#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::controllers {

inline constexpr std::string_view kRevisionAnnotation = "deployment.kubernetes.io/revision";

/// What Deployments and ReplicaSets have in common.
class Replicated : public kube::Object {
 public:
  Replicated() = default;
  Replicated(kube::Object object) : kube::Object(std::move(object)) {}

  std::int64_t size() const { return spec()["replicas"].integer(); }
  std::int64_t present() const { return status()["replicas"].integer(); }
  std::int64_t ready() const { return status()["readyReplicas"].integer(); }
  std::int64_t available() const { return status()["availableReplicas"].integer(); }
  bool is_drained() const {
    return size() == 0 && present() == 0 && generation() <= status()["observedGeneration"].integer();
  }
  std::int64_t revision() const;
  /// Of a ReplicaSet: its Deployment's size, without and with the surge, when it was last scaled.
  std::int64_t sized_for(std::int64_t fallback) const;
  std::int64_t sized_for_at_most(std::int64_t fallback) const;
};

class Deployment : public Replicated {
 public:
  Deployment(kube::Object object) : Replicated(std::move(object)) {}

  bool paused() const { return spec()["paused"].boolean(); }
  bool rolls() const { return spec()["strategy"]["type"] == "RollingUpdate"; }
  /// The bounds that the strategy sets for all its ReplicaSets together.
  std::int64_t most_pods() const;
  std::int64_t fewest_available() const;
};

/// A Deployment and its ReplicaSets.
struct Lineage {
  Lineage(Deployment deployment, std::vector<kube::Object> replica_sets);

  /// The oldest first, the current one last.
  std::vector<Replicated> all() const;
  std::int64_t total(std::int64_t (Replicated::*count)() const) const;

  /// The current ReplicaSet with the highest revision and the Deployment's annotations; made if there is none.
  Replicated wanted_current() const;
  /// The ReplicaSet at another size, noting the Deployment's.
  Replicated resized(Replicated replica_set, std::int64_t size) const;
  bool is_current(const kube::Object& replica_set) const;

  Deployment deployment;
  /// The one with the Deployment's template, or none.
  Replicated current;
  /// The oldest first.
  std::vector<Replicated> old;
};

}  // namespace fauxlet::fakes::controllers
