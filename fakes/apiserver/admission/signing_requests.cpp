#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/signing_request.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/tls/inspection.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// The right may be held for the signer, or for all signers of its domain.
kube::ApiResult<> require_right_to(const char* verb, const admission::Attributes& write, const WriteContext& context) {
  const std::string& signer = write.old_object.spec()["signerName"].str();
  for (const std::string& name : {signer, signer.substr(0, signer.find('/')) + "/*"}) {
    if (allows(context.objects, write.user,
               {.verb = verb, .group = kSigningRequests.group, .resource = "signers", .name = name}))
      return {};
  }
  return forbid(write, fmt::format("user not permitted to {} requests with signerName {}", verb, quote(signer)));
}

}  // namespace

kube::ApiResult<> name_requester(admission::Attributes& write, WriteContext& /*context*/) {
  if (!creates(write, kSigningRequests)) return {};
  const Json requester = user_info(write.user);
  for (const char* member : {"username", "uid", "groups", "extra"})
    copy_member(write.object.edit().edit("spec"), requester, member);
  return {};
}

kube::ApiResult<> guard_approval(const admission::Attributes& write, WriteContext& context) {
  if (write.subresource != kApprovalSubresource) return {};
  return require_right_to("approve", write, context);
}

kube::ApiResult<> guard_signing(const admission::Attributes& write, WriteContext& context) {
  if (write.resource != kSigningRequests || write.subresource != "status") return {};
  return write.object.status() == write.old_object.status() ? kube::ApiResult<>()
                                                            : require_right_to("sign", write, context);
}

kube::ApiResult<> guard_requested_subject(const admission::Attributes& write, WriteContext& /*context*/) {
  if (!creates(write, kSigningRequests)) return {};
  const Json& spec = write.object.spec();
  if (spec["signerName"] != "kubernetes.io/kube-apiserver-client") return {};
  const auto subject = wire::tls::read_signing_request(decode_base64(spec["request"].str()).value_or(""));
  if (!subject || std::ranges::count(subject->organizations, "system:masters") == 0) return {};
  return forbid(write, "use of kubernetes.io/kube-apiserver-client signer with system:masters group is not allowed");
}

}  // namespace fauxlet::fakes::apiserver
