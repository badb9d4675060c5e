#include <fmt/format.h>

#include "sim/invariants/checker.hpp"

namespace fauxlet::sim {
namespace {

class HostPorts final : public Checker {
 public:
  using Checker::Checker;

  void observe(const TraceEntry& entry) override {
    const auto* bind = entry.as<fakes::HostPortBound>();
    if (bind == nullptr || bind->holder.empty()) return;
    report(fmt::format("on {}, {} binds port {}, which {} holds", bind->node, bind->program, bind->port, bind->holder));
  }
};

}  // namespace

constinit const CheckerType kHostPorts{"host-ports", make_checker<HostPorts>};

}  // namespace fauxlet::sim
