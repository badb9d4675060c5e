#pragma once

#include "fakes/apiserver/field_errors.hpp"
#include "fakes/apiserver/kind_rules.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver {

/// Granular status authorization: beyond `resourceclaims/status`, a change of the allocation or the reservations needs
/// `resourceclaims/binding`, and one of a driver's entries in `devices` needs `resourceclaims/driver` for that driver.
void authorize_claim_status(const ObjectReader& objects, const kube::User& user, kube::Verb verb,
                            const kube::ResourceClaim& claim, const kube::ResourceClaim& old, FieldErrors& errors);

}  // namespace fauxlet::fakes::apiserver
