#include "sim/views/outcome.hpp"
#include "sim/views/view.hpp"

namespace fauxlet::sim {
namespace {

class OutcomeView final : public View {
 public:
  explicit OutcomeView(Cluster& cluster) : cluster_(cluster) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape("{kind: string, name: string, state: string, fields: any}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& cluster, const Json& /*pattern*/, const kube::Resource& /*resource*/) {
    return std::make_unique<OutcomeView>(cluster);
  }

  std::vector<kube::Key> subjects(bool /*all*/) override { return {kube::Key()}; }

  std::vector<Json> documents(const kube::Key& /*subject*/) override {
    std::vector<Json> documents;
    for (const Fact& fact : outcome_of(cluster_))
      documents.push_back(
          Json::map({{"kind", fact.kind}, {"name", fact.subject}, {"state", fact.state}, {"fields", fields_of(fact)}}));
    return documents;
  }

  void affected_by(const TraceEntry& /*entry*/, std::vector<kube::Key>& /*subjects*/) override {}
  bool untraced() const override { return true; }

 private:
  Cluster& cluster_;
};

}  // namespace

constinit const ViewType kOutcomeView{"outcome", OutcomeView::shape, OutcomeView::open};

}  // namespace fauxlet::sim
