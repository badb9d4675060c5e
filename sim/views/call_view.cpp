#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fakes/platform/watched_methods.hpp"
#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

class CallView final : public View {
 public:
  explicit CallView(const History& history) : history_(history) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape(fmt::format(
        R"({{driver: string, node: string, method: {}, claims: [string], failed: boolean, error: string,
            index: integer, time: number, volume: string, stagingPath: string, targetPath: string,
            accessMode: string, block: boolean, readOnly: boolean, fsType: string, mountFlags: [string],
            volumeContext: {{"*": string}}, publishContext: {{"*": string}}}})",
        fmt::join(fakes::kWatchedMethods, "|")));
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& /*pattern*/, const kube::Resource& /*resource*/) {
    return std::make_unique<CallView>(cluster.history());
  }

  std::vector<kube::Key> subjects(bool /*all*/) override {
    std::vector<kube::Key> keys;
    for (std::size_t index = 0; index < history_.calls().size(); ++index) keys.push_back(subject_at(index));
    return keys;
  }

  std::vector<Json> documents(const kube::Key& subject) override {
    const std::size_t index = std::stoul(subject.name);
    const auto& [call, time, error] = history_.calls().at(index);
    Json document = Json::map({{"claims", Json::list_from(call.claims)},
                               {"driver", call.driver},
                               {"error", error.empty() ? Json() : Json(error)},
                               {"failed", !error.empty()},
                               {"index", index},
                               {"method", call.method},
                               {"node", call.node},
                               {"time", std::chrono::duration<double>(time).count()}});
    for (const auto& [field, value] : call.request.members()) document.set(field, value);
    return {document};
  }

  void affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) override {
    if (const auto* call = entry.as<fakes::CallStarted>())
      subjects.push_back(subject_at(history_.call_index(call->id)));
    if (const auto* call = entry.as<fakes::CallFinished>())
      subjects.push_back(subject_at(history_.call_index(call->id)));
  }

  /// What has happened stays true.
  bool is_newer_than(const kube::Key& /*subject*/, std::int64_t /*version*/) override { return true; }

 private:
  static kube::Key subject_at(std::size_t index) { return {"", fmt::format("{:09}", index)}; }

  const History& history_;
};

}  // namespace

constinit const ViewType kCallView{"call", CallView::shape, CallView::open};

}  // namespace fauxlet::sim
