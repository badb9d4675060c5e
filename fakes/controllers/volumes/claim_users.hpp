#pragma once

#include <vector>

#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::controllers {

/// Makes `users_of_claim` work for this cache.
inline void index_by_volume_claim(kube::Informer& pods) { pods.add_index("volume-claim", kube::volume_claim_index); }

/// The pods that name a PersistentVolumeClaim, in whatever state.
inline std::vector<kube::Pod> users_of_claim(const kube::Informer& pods, const kube::Key& claim) {
  const std::vector<kube::Object> users = pods.indexed("volume-claim", claim.str());
  return {users.begin(), users.end()};
}

}  // namespace fauxlet::fakes::controllers
