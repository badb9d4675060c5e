#include "sim/invariants/checker.hpp"

namespace fauxlet::sim {
namespace {

class NotModelledChecker final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    if (const auto* gap = entry.as<fakes::NotModelled>()) report(gap->what);
  }
};

}  // namespace

constinit const CheckerType kNotModelled{"not-modelled", make_checker<NotModelledChecker>};

}  // namespace fauxlet::sim
