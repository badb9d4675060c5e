#include <map>

#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class DaemonSetView final : public ResourceView {
 public:
  DaemonSetView(Cluster& cluster, const Json& pattern) : ResourceView(cluster, kube::kDaemonSets, pattern["name"]) {
    for (const kube::Object& pod : cluster.objects().peek_all(kube::kPods)) file(pod);
  }

  static Shape shape() {
    static const Shape kShape =
        sketch_shape("{name: string, namespace: string, labels: {'*': string}, nodes: [string], ready: integer}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<DaemonSetView>(cluster, pattern);
  }

  void affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) override {
    ResourceView::affected_by(entry, subjects);
    const auto* write = entry.write_to(kube::kPods);
    if (write == nullptr) return;
    for (const kube::Object* pod : {&write->before, &write->after}) {
      if (pod->controller()["kind"] != "DaemonSet") continue;
      subjects.push_back({pod->ns(), pod->controller()["name"].str()});
      pods_[pod->controller()["uid"].str()].erase(pod->name());
    }
    file(write->after);
  }

  std::vector<kube::Object> concerns(const kube::Key& subject) override {
    std::vector<kube::Object> objects = ResourceView::concerns(subject);
    for (const auto& [name, pod] : pods_[objects.front().uid()]) {
      if (!pod.ready()) objects.push_back(pod);
    }
    return objects;
  }

 private:
  void file(const kube::Pod& pod) {
    if (pod.controller()["kind"] == "DaemonSet") pods_[pod.controller()["uid"].str()][pod.name()] = pod;
  }

  std::vector<Json> documents_of(const kube::Object& daemon_set) override {
    Json nodes = Json::list();
    int ready = 0;
    for (const auto& [name, pod] : pods_[daemon_set.uid()]) {
      if (!pod.active() || pod.node_name().empty()) continue;
      nodes.push(pod.spec()["nodeName"]);
      ready += pod.ready() ? 1 : 0;
    }
    return {Json::map({{"labels", daemon_set.labels().is_null() ? Json::map() : daemon_set.labels()},
                       {"name", daemon_set.name()},
                       {"namespace", daemon_set.ns()},
                       {"nodes", nodes},
                       {"ready", ready}})};
  }

  /// By their DaemonSet's UID and their name.
  std::map<std::string, std::map<std::string, kube::Pod>> pods_;
};

}  // namespace

constinit const ViewType kDaemonSetView{"daemonSet", DaemonSetView::shape, DaemonSetView::open};

}  // namespace fauxlet::sim
