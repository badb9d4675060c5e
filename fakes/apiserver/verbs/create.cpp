#include <cstddef>
#include <string>
#include <utility>

#include "fakes/apiserver/admission/quota.hpp"
#include "fakes/apiserver/custom/life_cycle.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/conversion.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::size_t kSuffixLength = 5;
constexpr std::size_t kLongestPrefix = 63 - kSuffixLength;

std::string unused_name(const Call& call, const std::string& prefix) {
  Random& random = call.backend.platform.executor().random();
  kube::Key key{call.request.key.ns, ""};
  do {
    key.name = prefix.substr(0, kLongestPrefix) + random.name_suffix(kSuffixLength);
  } while (call.collection().find(key));
  return key.name;
}

void set_own_metadata(const Call& call, Json& metadata) {
  if (metadata["name"].empty() && !metadata["generateName"].empty()) {
    metadata.set("name", unused_name(call, metadata["generateName"].str()));
  }
  if (call.served->resource.namespaced && metadata["namespace"] != call.request.key.ns) {
    metadata.set("namespace", call.request.key.ns);
  }
  metadata.set("uid", call.backend.platform.executor().random().uuid());
  metadata.set("creationTimestamp", format_time(call.now()));
  for (const char* member : {"deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"}) metadata.erase(member);
}

/// `decoded` is the object before admission.
kube::ApiResult<Json> prepare_creation(Call& call, Json object, const Json& decoded) {
  set_own_metadata(call, object.edit("metadata"));
  if (call.served->has_status && !call.rules().keeps_status_on_create()) object.erase("status");
  WriteContext context = call.context();
  call.rules().prepare_create(object, context);
  kube::ApiResult<Json> tidied = call.tidy(object, decoded);
  if (!tidied) return tidied;

  FieldErrors errors;
  call.rules().validate_create(*tidied, context, errors);
  if (!errors.empty()) return call.invalid(errors, (*tidied)["metadata"]["name"].str());
  // Only storage minds a resource version, and a dry run does not get that far.
  if ((*tidied)["metadata"].has("resourceVersion") && !call.request.dry_run) {
    return refusal::bad_request("resourceVersion should not be set on objects to be created");
  }
  return tidied;
}

}  // namespace

Task<Answer> create(Call& call) {
  kube::ApiResult<Revision> draft = draft_write(call, Revision());
  if (!draft) co_return draft.error();
  co_return co_await admit_and_create(call, *std::move(draft));
}

Task<Answer> admit_and_create(Call& call, Revision draft) {
  admission::Attributes write = call.attributes(admission::Operation::Create, draft.object.json(), kube::Object());
  kube::ApiResult<> admitted = co_await admit_mutating(call, write);
  if (!admitted) co_return admitted.error();

  kube::ApiResult<Json> prepared = prepare_creation(call, write.object.json(), draft.object.json());
  if (!prepared) co_return prepared.error();
  write.object = kube::Object(*std::move(prepared));
  write.key = write.object.key();
  admitted = co_await admit_validating(call, write);
  if (admitted && call.served->conversion) admitted = co_await convert_for_storage(call, write.object);
  if (admitted && call.served->custom)
    admitted = check_definition_takes_objects(call.backend, call.served->resource, write.key.name);
  if (!admitted) co_return admitted.error();

  if (call.collection().find(write.key)) co_return refusal::already_exists(call.served->resource, write.key.name);
  admitted = charge_quotas(call.backend, write);
  if (!admitted) co_return admitted.error();
  draft.object = std::move(write.object);
  co_return call.respond(201, call.put(std::move(draft)));
}

}  // namespace fauxlet::fakes::apiserver
