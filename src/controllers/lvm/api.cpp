#include "src/controllers/lvm/api.hpp"

namespace fauxlet::controllers::lvm {

const kube::Resource kLvmClusters{"lvm.topolvm.io", "v1alpha1", "lvmclusters", "LVMCluster"};
const kube::Resource kVolumeGroups{"lvm.topolvm.io", "v1alpha1", "lvmvolumegroups", "LVMVolumeGroup"};
const kube::Resource kNodeStatuses{"lvm.topolvm.io", "v1alpha1", "lvmvolumegroupnodestatuses",
                                   "LVMVolumeGroupNodeStatus"};
const kube::Resource kSecurityConstraints{"security.openshift.io", "v1", "securitycontextconstraints",
                                          "SecurityContextConstraints", false};

}  // namespace fauxlet::controllers::lvm
