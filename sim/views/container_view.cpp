#include <algorithm>
#include <set>

#include "fauxlet/core/text.hpp"
#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class ContainerView final : public ResourceView {
 public:
  ContainerView(Cluster& cluster, const Json& pattern)
      : ResourceView(cluster, kube::kPods, pattern["pod"]), pattern_(pattern) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape(R"({
        name: string, pod: string, namespace: string, labels: {'*': string}, node: string,
        state: waiting|running|terminated, reason: string, message: string, exitCode: integer,
        restarts: integer, ready: boolean, created: boolean, cdiDevices: [string], env: {'*': string},
        mounts: {'*': string}, deviceNodes: [string], cpuset: string, log: string})");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<ContainerView>(cluster, pattern);
  }

  void affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) override {
    ResourceView::affected_by(entry, subjects);
    if (const auto* creation = entry.as<fakes::ContainerCreated>()) subjects.push_back(creation->container.pod);
    if (const auto* change = entry.as<fakes::CpusetChanged>()) subjects.push_back(change->container.pod);
    if (entry.as<Logged>() != nullptr && entry.component.is_container()) subjects.push_back(entry.component.pod());
    if (entry.as<ComponentStopped>() != nullptr && entry.component.is(fakes::ComponentId::Kind::Node)) {
      for (const kube::Key& pod : this->subjects(false)) {
        if (cluster().objects().peek(kube::kPods, pod).spec()["nodeName"] == entry.component.node())
          subjects.push_back(pod);
      }
    }
  }

  bool is_leaving(const kube::Key& subject) override {
    return (pattern_["state"] == "running" || pattern_["ready"] == Json(true)) &&
           cluster().objects().peek(kube::kPods, subject).deleting();
  }

 private:
  std::vector<Json> documents_of(const kube::Object& object) override {
    const kube::Pod pod = object;
    std::vector<Json> documents;
    for (const Json& container : pod.all_containers()) {
      Json document = from_status(pod, container["name"]);
      const History::Container* known = cluster().history().container(pod.uid(), container["name"].str());
      if (known != nullptr && known->lost_power && document["state"] == "running") show_dead(document, *known);
      add_creation(document, known);
      documents.push_back(std::move(document));
    }
    return documents;
  }

  static Json from_status(const kube::Pod& pod, const Json& name) {
    const Json& status = pod.container_status(name.str());
    const std::string state = status["state"].empty() ? "waiting" : status["state"].members().front().key;
    const Json& detail = status["state"][state];
    return Json::map({{"exitCode", detail["exitCode"]},
                      {"labels", pod.labels().is_null() ? Json::map() : pod.labels()},
                      {"message", detail["message"]},
                      {"name", name},
                      {"namespace", pod.metadata()["namespace"]},
                      {"node", pod.spec()["nodeName"]},
                      {"pod", pod.metadata()["name"]},
                      {"ready", status["ready"].boolean()},
                      {"reason", detail["reason"]},
                      {"restarts", status["restartCount"].integer()},
                      {"state", state}});
  }

  /// A node without power cannot tell the API server, whose pods go on saying that they run.
  static void show_dead(Json& document, const History::Container& known) {
    document.set("state", "terminated");
    document.set("reason", "Unknown");
    document.set("exitCode", known.exit_code);
    document.set("ready", false);
  }

  void add_creation(Json& document, const History::Container* known) const {
    static const fakes::ContainerCreated kNotCreated;
    const bool created = known != nullptr && known->created;
    const fakes::ContainerCreated& creation = created ? *known->created : kNotCreated;
    document.set("created", created);
    document.set("cdiDevices", Json::list_from(std::set(creation.cdi_devices.begin(), creation.cdi_devices.end())));
    if (wants("deviceNodes")) document.set("deviceNodes", Json::list_from(creation.device_nodes));
    if (wants("env")) document.set("env", Json::map_of(creation.all_variables()));
    if (wants("mounts")) document.set("mounts", Json::map_of(creation.mounts));
    if (!creation.cpuset.empty()) document.set("cpuset", creation.cpuset);
    if (wants("log")) {
      document.set("log",
                   created ? cluster().machine(creation.container.node)->runtime().log(creation.container.id) : "");
    }
  }

  /// Large fields are made only for a pattern that can look at them.
  bool wants(std::string_view field) const {
    return std::ranges::any_of(pattern_.members(), [&](const Json::Member& member) {
      return member.key == field || member.key.starts_with('$');
    });
  }

  Json pattern_;
};

}  // namespace

constinit const ViewType kContainerView{"container", ContainerView::shape, ContainerView::open};

}  // namespace fauxlet::sim
