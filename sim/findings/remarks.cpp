// The findings and notes that one entry of the trace shows by itself.

#include <fmt/format.h>

#include <array>

#include "sim/findings/finding.hpp"

namespace fauxlet::sim {
namespace {

struct StoredKind {
  std::string_view group;
  std::string_view kind;
  std::string_view consequence;
};

constexpr std::array kMerelyStored = {
    StoredKind{"networking.k8s.io", "NetworkPolicy", "it blocks no traffic"},
    StoredKind{"networking.k8s.io", "Ingress", "it routes no traffic"},
};

class Remarks final : public Detector {
 public:
  using Detector::Detector;

  void observe(const TraceEntry& entry) override {
    if (const auto* gap = entry.as<fakes::NotModelled>()) {
      report({&fakes::kNotModelled, gap->what});
    } else if (const auto* remark = entry.as<fakes::Noticed>()) {
      report({remark->kind, remark->what});
    } else if (const auto* bind = entry.as<fakes::HostPortBound>(); bind != nullptr && !bind->declared) {
      report({&fakes::kUndeclaredHostPort,
              fmt::format("{} binds port {} of node {} without declaring it, so the scheduler cannot see a clash",
                          bind->program, bind->port, bind->node),
              fmt::format("binds port {} ", bind->port)});
    } else if (const auto* write = entry.as<fakes::ObjectWritten>(); write != nullptr && !write->before) {
      note_if_merely_stored(*write);
    }
  }

 private:
  void note_if_merely_stored(const fakes::ObjectWritten& write) const {
    for (const auto& [group, kind, consequence] : kMerelyStored) {
      if (write.resource.kind != kind || write.resource.group != group) continue;
      report({&fakes::kNoEffect, fmt::format("{} {} is stored, but {}", kind, write.after.key().str(), consequence)});
    }
  }
};

}  // namespace

std::unique_ptr<Detector> detect_remarks(Findings& findings) { return std::make_unique<Remarks>(findings); }

}  // namespace fauxlet::sim
