#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/cpu_set.hpp"

namespace fauxlet::drivers::cpu {

/// With a claim's UID appended, the variable that holds its cpuset. Nothing else ties a container to its claim.
inline constexpr std::string_view kCpusetVariablePrefix = "DRA_CPUSET_";

/// A container through all its restarts.
struct ContainerKey {
  std::string pod_uid;
  std::string name;

  auto operator<=>(const ContainerKey&) const = default;
};

struct Holding {
  CpuSet cpus;
  /// The one container that may use them, once there has been one.
  std::optional<ContainerKey> owner;
};

/// Who holds which CPUs.
struct Ledger {
  /// The node's CPUs, less the reserved ones.
  CpuSet usable;
  /// The prepared claims, by UID.
  std::map<std::string, Holding> claims;

  CpuSet held() const {
    CpuSet all;
    for (const auto& [uid, holding] : claims) all = all | holding.cpus;
    return all;
  }
  /// Where containers without a claim run.
  CpuSet shared_pool() const { return usable - held(); }
};

}  // namespace fauxlet::drivers::cpu
