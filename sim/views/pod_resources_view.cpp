#include <map>
#include <utility>

#include "fauxlet/plugin/pod_resources.hpp"
#include "sim/views/task_runner.hpp"
#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

Json listed_container(const std::string& node, const plugin::PodResources& pod,
                      const plugin::ContainerResources& container) {
  Json document = Json::map({{"claims", Json::list()},
                             {"container", container.name},
                             {"devices", Json::map()},
                             {"namespace", pod.ns},
                             {"node", node},
                             {"pod", pod.name}});
  for (const plugin::ResourceDevices& resource : container.devices) {
    for (const std::string& id : resource.device_ids) document.edit_at({"devices", resource.resource_name}).push(id);
  }
  for (const plugin::ClaimResources& claim : container.claims) {
    Json devices = Json::list();
    for (const plugin::ClaimedDevice& device : claim.devices) {
      devices.push(Json::map({{"cdiDevices", Json::list_from(device.cdi_device_ids)},
                              {"device", device.device_name},
                              {"driver", device.driver_name},
                              {"pool", device.pool_name}}));
    }
    document.edit("claims").push(Json::map({{"devices", std::move(devices)}, {"name", claim.name}}));
  }
  return document;
}

/// Asks each kubelet's pod resources API, as a monitoring agent would.
class PodResourcesView final : public View {
 public:
  explicit PodResourcesView(Json pattern) : pattern_(std::move(pattern)) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape(
        "{pod: string, namespace: string, container: string, node: string, devices: {'*': [string]},"
        " claims: [{name: string, devices: [{driver: string, pool: string, device: string, cdiDevices: [string]}]}]}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& /*cluster*/, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<PodResourcesView>(pattern);
  }

  void gather(TaskRunner& runner) override {
    containers_.clear();
    gaps_.clear();
    for (auto& [node, machine] : runner.cluster().machines()) {
      const auto channel =
          machine.host().dial(runner.executor(), {.path = std::string(plugin::kPodResourcesSocket), .plugin = ""});
      const auto pods = runner.await(channel->pod_resources().list());
      // That nothing at all is listed is true of a kubelet that is down. That some pod has no device may not be.
      if (!pods && !pattern_.empty() && leaves_room_for(pattern_, "node", node))
        gaps_.push_back("the kubelet of " + node + " did not answer");
      if (!pods) continue;
      for (const plugin::PodResources& pod : *pods) {
        for (const plugin::ContainerResources& container : pod.containers) {
          containers_[{pod.ns, pod.name}].push_back(listed_container(node, pod, container));
        }
      }
    }
  }

  std::vector<kube::Key> subjects(bool /*all*/) override {
    std::vector<kube::Key> pods;
    for (const auto& [pod, containers] : containers_) pods.push_back(pod);
    return pods;
  }

  std::vector<Json> documents(const kube::Key& subject) override { return containers_[subject]; }
  void affected_by(const TraceEntry& /*entry*/, std::vector<kube::Key>& /*subjects*/) override {}
  bool untraced() const override { return true; }
  std::vector<std::string> gaps() const override { return gaps_; }

 private:
  Json pattern_;
  std::vector<std::string> gaps_;
  std::map<kube::Key, std::vector<Json>> containers_;
};

}  // namespace

constinit const ViewType kPodResourcesView{"podResources", PodResourcesView::shape, PodResourcesView::open, true};

}  // namespace fauxlet::sim
