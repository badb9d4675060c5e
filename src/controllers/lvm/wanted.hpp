#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/controllers/lvm/api.hpp"

namespace fauxlet::controllers::lvm {

inline constexpr std::string_view kManagedByLabel = "app.kubernetes.io/managed-by";
inline constexpr std::string_view kManagedBy = "lvm-operator";

/// What the operator knows of its own installation.
struct Installation {
  std::string ns;
  std::string operator_image;
  std::string topolvm_image;
  std::string registrar_image;
  std::string liveness_probe_image;
};

/// All that an LVMCluster stands for, in the order of creation.
struct Wanted {
  kube::Object csi_driver;
  /// For OpenShift only.
  std::vector<kube::Object> security_constraints;
  /// `topolvm-node`, then `vg-manager`.
  std::vector<kube::Object> daemon_sets;
  std::vector<kube::Object> volume_groups;
  std::vector<kube::Object> storage_classes;
};

Wanted wanted_for(const LvmCluster& cluster, const Installation& installation);

}  // namespace fauxlet::controllers::lvm
