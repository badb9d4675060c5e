#pragma once

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// The claim for one entry of a pod. Its name looks random but follows from the pod, the entry, the claim that it
/// replaces and `attempt`, so creating it again after a lost reply or a restart makes no second claim.
kube::ResourceClaim generate_claim(const kube::Pod& pod, const kube::PodClaim& entry,
                                   const kube::Object& claim_template, int attempt, int minor_version);

bool is_generated_for(const kube::Object& claim, const kube::Pod& pod, const kube::PodClaim& entry);

}  // namespace fauxlet::fakes::controllers
