#pragma once

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

/// For a new claim that Kubernetes makes itself. From 1.35 on, it does not hold up its owner's deletion.
inline void set_claim_owner(kube::Object& claim, const kube::Object& owner, int minor_version) {
  claim.set_controller(owner);
  if (minor_version > 34)
    claim.edit().edit_at({"metadata", "ownerReferences"}).edit_items().back().erase("blockOwnerDeletion");
}

}  // namespace fauxlet::fakes
