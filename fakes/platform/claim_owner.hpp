#pragma once

#include "fakes/platform/releases.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

/// Sets the owner of a new claim that Kubernetes makes itself.
inline void set_claim_owner(kube::Object& claim, const kube::Object& owner, int minor_version) {
  claim.set_controller(owner);
  if (releases::kGeneratedClaimsDoNotBlock.in(minor_version))
    claim.edit().edit_at({"metadata", "ownerReferences"}).edit_items().back().erase("blockOwnerDeletion");
}

}  // namespace fauxlet::fakes
