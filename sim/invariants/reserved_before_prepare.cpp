#include <fmt/format.h>

#include "sim/invariants/checker.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::sim {
namespace {

class ReservedBeforePrepare final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    const auto* use = entry.as<fakes::ClaimAccepted>();
    if (use == nullptr || kube::is_reserved_for(use->claim, use->pod)) return;
    report(fmt::format("the kubelet of {} prepared claim {} for pod {}, which is not in its reservedFor", use->node,
                       use->claim.key().str(), use->pod.key().str()));
  }
};

}  // namespace

constinit const CheckerType kReservedBeforePrepare{"reserved-before-prepare", make_checker<ReservedBeforePrepare>};

}  // namespace fauxlet::sim
