#include "fauxlet/core/text.hpp"
#include "sim/views/view.hpp"

namespace fauxlet::sim {
namespace {

class EventView final : public ResourceView {
 public:
  using ResourceView::ResourceView;

  static Shape shape() {
    static const Shape kShape =
        sketch_shape("{about: string, namespace: string, type: Normal|Warning, reason: string, message: string}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& /*pattern*/, const kube::Resource& /*resource*/) {
    return std::make_unique<EventView>(cluster, kube::kEvents, Json());
  }

  std::vector<kube::Object> concerns(const kube::Key& subject) override {
    const Json about = ResourceView::concerns(subject).front().json()["involvedObject"];
    return {kube::Object(Json::map({{"kind", about["kind"]}, {"metadata", about}}))};
  }

  /// What has happened stays true.
  bool is_newer_than(const kube::Key& /*subject*/, std::int64_t /*version*/) override { return true; }

 private:
  std::vector<Json> documents_of(const kube::Object& event) override {
    const Json& about = event.json()["involvedObject"];
    return {Json::map({{"about", to_lower(about["kind"].str()) + "/" + about["name"].str()},
                       {"message", event.json()["message"]},
                       {"namespace", event.ns()},
                       {"reason", event.json()["reason"]},
                       {"type", event.json()["type"]}})};
  }
};

}  // namespace

constinit const ViewType kEventView{"event", EventView::shape, EventView::open};

}  // namespace fauxlet::sim
