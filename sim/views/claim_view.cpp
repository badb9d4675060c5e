#include <algorithm>
#include <set>

#include "fauxlet/kube/claim.hpp"
#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class ClaimView final : public ResourceView {
 public:
  using ResourceView::ResourceView;

  static Shape shape() {
    static const Shape kShape = sketch_shape(R"({
        name: string, namespace: string, owner: string, entry: string, allocated: boolean,
        devices: [string], pools: [string], requests: {'*': [string]}, reservedFor: [string]})");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<ClaimView>(cluster, kube::kResourceClaims, pattern["name"]);
  }

  /// Events about a claim's troubles are on its pods.
  std::vector<kube::Object> concerns(const kube::Key& subject) override {
    std::vector<kube::Object> pods = cluster().objects().peek_all(kube::kPods);
    std::erase_if(pods, [&](const kube::Pod& pod) {
      return pod.ns() != subject.ns || std::ranges::count(pod.claim_names(), subject.name) == 0;
    });
    return pods;
  }

 private:
  std::vector<Json> documents_of(const kube::Object& object) override {
    const kube::ResourceClaim claim = object;
    Json devices = Json::list();
    Json requests = Json::map();
    std::set<std::string> pools;
    for (const kube::AllocatedDevice& result : claim.devices()) {
      devices.push(result.device());
      requests.edit(result.request()).push(result.device());
      pools.insert(result.pool());
    }
    Json consumers = Json::list();
    for (const Json& consumer : claim.consumers()) consumers.push(consumer["name"]);
    return {Json::map({{"allocated", claim.allocated()},
                       {"devices", devices},
                       {"entry", claim.annotations()[kube::kPodClaimNameAnnotation]},
                       {"name", claim.name()},
                       {"namespace", claim.ns()},
                       {"owner", claim.controller()["name"]},
                       {"pools", Json::list_from(pools)},
                       {"requests", requests},
                       {"reservedFor", consumers}})};
  }
};

}  // namespace

constinit const ViewType kClaimView{"claim", ClaimView::shape, ClaimView::open};

}  // namespace fauxlet::sim
