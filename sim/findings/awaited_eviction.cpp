// No kubelet evicts a pod under pressure, so an expectation of that can never hold, and its denial never fail.

#include "fauxlet/core/text.hpp"
#include "sim/findings/finding.hpp"
#include "sim/views/expectation.hpp"

namespace fauxlet::sim {
namespace {

class AwaitedEviction final : public Detector {
 public:
  using Detector::Detector;

  void observe(const TraceEntry& entry) override {
    const auto* write = entry.as<fakes::ObjectWritten>();
    if (write == nullptr) return;
    if (write->resource.kind == "Pod") made_otherwise_ |= write->after.status()["reason"] == "Evicted";
    if (write->resource.kind == "Event") made_otherwise_ |= write->after.json()["reason"] == "Evicted";
  }

  void on_judged(const Expectation& expectation) override {
    const Json& pattern = expectation.source().json();
    const bool of_pods = &expectation.view() == &kObjectView && expectation.resource() == kube::kPods;
    if (made_otherwise_ || (!of_pods && &expectation.view() != &kEventView)) return;
    if (!contains((of_pods ? pattern["status"] : pattern)["reason"].dump(), R"("Evicted")")) return;
    report({&fakes::kNotModelled, "Eviction under pressure is not modelled: no kubelet gives the reason Evicted."});
  }

 private:
  /// A step or a program may play the kubelet's part.
  bool made_otherwise_ = false;
};

}  // namespace

std::unique_ptr<Detector> detect_awaited_eviction(Findings& findings) {
  return std::make_unique<AwaitedEviction>(findings);
}

}  // namespace fauxlet::sim
