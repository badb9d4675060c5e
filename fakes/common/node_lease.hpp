#pragma once

namespace fauxlet::fakes {

inline constexpr const char* kLeaseNamespace = "kube-node-lease";
/// A Lease with this annotation counts as renewed at every moment, which then costs nothing.
inline constexpr const char* kRenewsImplicitly = "fauxlet.dev/renews-implicitly";

}  // namespace fauxlet::fakes
