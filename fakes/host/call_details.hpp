#pragma once

#include <string>
#include <vector>

#include "fakes/platform/records.hpp"
#include "fauxlet/plugin/links.hpp"

// What records and faults know of a call beyond its name. The templates serve every call without an overload.

namespace fauxlet::fakes::host {

/// Adds a call's arguments to its record. Secrets stay out of it.
template <class... Arguments>
void describe(CallStarted& /*call*/, const Arguments&... /*arguments*/) {}
void describe(CallStarted& call, const std::vector<plugin::ClaimRef>& claims);
void describe(CallStarted& call, const plugin::CsiStageRequest& request);
void describe(CallStarted& call, const plugin::CsiPublishRequest& request);
void describe(CallStarted& call, const plugin::CsiVolumePath& place);

inline std::string& error_of(plugin::PreparedClaim& claim) { return claim.error; }
inline std::string& error_of(std::string& claim) { return claim; }

/// The reply under a `claimError` fault. A call that has no claims fails as a whole.
template <class Reply, class... Arguments>
plugin::RpcResult<Reply> refuse_each(const std::string& error, const Arguments&... /*arguments*/) {
  return plugin::RpcError{plugin::RpcCode::Unknown, error};
}

template <class Reply>
plugin::RpcResult<Reply> refuse_each(const std::string& error, const std::vector<plugin::ClaimRef>& claims) {
  Reply reply;
  for (const plugin::ClaimRef& claim : claims) error_of(reply[claim.uid]) = error;
  return reply;
}

/// What a successful call's reply refuses or leaves out, if anything.
template <class Reply, class... Arguments>
std::string first_refusal(plugin::RpcResult<Reply>& /*reply*/, const Arguments&... /*arguments*/) {
  return "";
}

template <class Reply>
std::string first_refusal(plugin::RpcResult<Reply>& reply, const std::vector<plugin::ClaimRef>& claims) {
  for (const plugin::ClaimRef& claim : claims) {
    const auto found = reply->find(claim.uid);
    if (found == reply->end()) return "the reply left out claim " + claim.name;
    if (!error_of(found->second).empty()) return error_of(found->second);
  }
  return "";
}

}  // namespace fauxlet::fakes::host
