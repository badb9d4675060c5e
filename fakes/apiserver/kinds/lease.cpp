#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

class LeaseRules final : public StandardRules {
 public:
  LeaseRules()
      : StandardRules({.strict_finalizers = false, .creates_on_update = true, .needs_resource_version = true}) {}

 private:
  void check(const Part& lease, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part duration = lease["spec"]["leaseDurationSeconds"];
    if (duration.present() && duration.integer() <= 0) duration.invalid("must be greater than 0");
    lease["spec"]["leaseTransitions"].non_negative();
  }
};

}  // namespace

const KindRules& lease_rules() {
  static const LeaseRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
