#include <fmt/format.h>

#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

/// A subject is a node's name and a path.
class NodeFileView final : public View {
 public:
  NodeFileView(Cluster& cluster, Json pattern) : cluster_(cluster), pattern_(std::move(pattern)) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape("{node: string, path: string, text: string, data: any}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<NodeFileView>(cluster, pattern);
  }

  std::vector<kube::Key> subjects(bool all) override {
    std::vector<kube::Key> keys;
    for (auto& [node, machine] : cluster_.machines()) {
      if (!leaves_room_for(pattern_, "node", node)) continue;
      const fakes::host::Disk& disk = machine.host().disk();
      const Json& wanted = pattern_["path"];
      if (wanted.is_string() && (!all || disk.type(wanted.str()) == FileType::Regular)) {
        keys.push_back({node, wanted.str()});
        continue;
      }
      for (const std::string& path : disk.find("/", FileType::Regular)) {
        // Kubernetes's documents and charts say /var/run, so that is the spelling that patterns meet.
        if (!is_within(path, "/sys")) keys.push_back({node, is_within(path, "/run") ? "/var" + path : path});
      }
    }
    return keys;
  }

  std::vector<Json> documents(const kube::Key& subject) override {
    const Result<std::string> text = cluster_.machine(subject.ns)->host().disk().read(subject.name);
    if (!text) return {};
    Json document = Json::map({{"node", subject.ns}, {"path", subject.name}, {"text", *text}});
    if (!pattern_.has("text") || pattern_.has("data")) document.set("data", parse_yaml(*text).value_or(Json()));
    return {document};
  }

  void affected_by(const TraceEntry& /*entry*/, std::vector<kube::Key>& /*subjects*/) override {}
  bool untraced() const override { return true; }
  std::vector<std::string> gaps() const override {
    std::vector<std::string> others;
    const std::string& path = pattern_["path"].str();
    for (auto& [node, machine] : cluster_.machines()) {
      if (path.empty() || !leaves_room_for(pattern_, "node", node)) continue;
      const FileType type = machine.host().disk().type(path);
      if (type != FileType::Missing && type != FileType::Regular)
        others.push_back(fmt::format(
            "{} is on {}, but is a folder, a socket or a device, which this view does not list", path, node));
    }
    return others;
  }
  /// A disk is read as it is, and no report of it can lag.
  bool is_newer_than(const kube::Key& /*subject*/, std::int64_t /*version*/) override { return true; }

 private:
  Cluster& cluster_;
  Json pattern_;
};

}  // namespace

constinit const ViewType kFileView{"file", NodeFileView::shape, NodeFileView::open};

}  // namespace fauxlet::sim
