#include "sim/views/view.hpp"

namespace fauxlet::sim {
namespace {

class ObjectView final : public ResourceView {
 public:
  using ResourceView::ResourceView;

  static std::unique_ptr<View> open(Cluster& cluster, const Json& pattern, const kube::Resource& resource) {
    return std::make_unique<ObjectView>(cluster, resource, pattern["metadata"]["name"]);
  }

 private:
  std::vector<Json> documents_of(const kube::Object& object) override { return {object.json()}; }
};

}  // namespace

constinit const ViewType kObjectView{"object", nullptr, ObjectView::open};

}  // namespace fauxlet::sim
