#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// One of the Pod Security Standards, as it stood in one version of Kubernetes.
struct SecurityStandard {
  enum class Level : std::uint8_t { Privileged, Baseline, Restricted };
  static constexpr int kLatest = std::numeric_limits<int>::max();

  Level level = Level::Privileged;
  int minor_version = kLatest;

  /// "baseline:latest" or "restricted:v1.30".
  std::string str() const;
  bool operator==(const SecurityStandard&) const = default;
};

struct Violation {
  std::string reason;
  std::string detail;
};

/// `pod` has `metadata` and `spec`, as a pod or a template does.
std::vector<Violation> find_violations(const SecurityStandard& standard, const Json& pod);

}  // namespace fauxlet::fakes::apiserver
