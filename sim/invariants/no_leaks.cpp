#include <fmt/format.h>

#include <algorithm>

#include "sim/invariants/checker.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class NoLeaks final : public Checker {
 public:
  using Checker::Checker;

  void on_settled(Cluster& cluster) override {
    if (!cluster.healthy()) return;
    check_prepared(cluster);
    check_reserved(cluster);
  }

 private:
  static bool exists(const Cluster& cluster, const kube::Key& pod, const std::string& uid) {
    return cluster.objects().peek(kube::kPods, pod).uid() == uid;
  }

  void check_prepared(const Cluster& cluster) const {
    for (const auto& [place, claim] : cluster.history().claims()) {
      if (std::ranges::any_of(claim.pods, [&](const auto& pod) { return exists(cluster, pod.second, pod.first); }))
        continue;
      const auto is_up = [&, node = place.first](const auto& driver) {
        return cluster.history().registered(node, driver.first);
      };
      if (claim.prepared.empty() || !std::ranges::all_of(claim.prepared, is_up)) continue;
      report(fmt::format("claim {} is still prepared by {} on {}, though its pods are gone", claim.key.str(),
                         claim.prepared.begin()->first, place.first));
    }
  }

  void check_reserved(const Cluster& cluster) const {
    for (const kube::ResourceClaim claim : cluster.objects().peek_all(kube::kResourceClaims)) {
      for (const Json& consumer : claim.consumers()) {
        const bool is_pod = consumer["resource"] == "pods" && consumer["apiGroup"].empty();
        if (!is_pod || exists(cluster, {claim.ns(), consumer["name"].str()}, consumer["uid"].str())) continue;
        report(fmt::format("claim {} is still reserved for pod {}, which is gone", claim.key().str(),
                           consumer["name"].str()));
      }
    }
  }
};

}  // namespace

constinit const CheckerType kNoLeaks{"no-leaks", make_checker<NoLeaks>};

}  // namespace fauxlet::sim
