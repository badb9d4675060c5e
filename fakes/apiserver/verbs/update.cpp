#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/apiserver/admission/quota.hpp"
#include "fakes/apiserver/deletion.hpp"
#include "fakes/apiserver/kinds/signing_request.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/rbac/claim_status.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/quantities.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/conversion.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/ephemeral_containers.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"
#include "fauxlet/core/probe.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

const Probe kUpdateConflict("apiserver/update-conflict", "A write was refused because it was based on a stale object");
const Probe kLastFinalizerRemoved("apiserver/last-finalizer-removed", "An object went when its last finalizer did");

void restore_member(Json& object, const Json& old, std::string_view member) {
  const Json* value = old.find(member);
  if (value == nullptr) {
    object.erase(member);
  } else if (!value->shares(object[member])) {
    object.set(member, *value);
  }
}

void restore_own_metadata(Json& object, const Json& old) {
  const Json& was = old["metadata"];
  if (object["metadata"].shares(was)) return;
  Json& metadata = object.edit("metadata");
  for (const char* member : {"generation", "creationTimestamp", "resourceVersion", "selfLink"}) {
    restore_member(metadata, was, member);
  }
  if (was.has("deletionTimestamp")) restore_member(metadata, was, "deletionTimestamp");
  for (const char* member : {"uid", "deletionGracePeriodSeconds"}) {
    if (!metadata.has(member)) restore_member(metadata, was, member);
  }
  if (metadata == was) metadata = was;
}

/// The object as it was, but for its metadata and one other member.
Json taking_only(const Json& object, const Json& old, std::string_view member) {
  Json result = old;
  restore_member(result, object, "metadata");
  restore_member(result, object, member);
  return result;
}

kube::ApiResult<> check_basis(const Call& call, const kube::Object& draft, const kube::Object& current) {
  const kube::Resource& resource = call.served->resource;
  if (call.request.verb == kube::Verb::Update && !draft.uid().empty() && draft.uid() != current.uid()) {
    return check_preconditions(resource, current, Json::map({{"uid", draft.uid()}}));
  }
  const std::string& version = draft.resource_version();
  if (version == current.resource_version()) return {};
  if (!version.empty() && version != "0") {
    call.backend.platform.executor().reach(kUpdateConflict);
    return modified_meanwhile(resource, current.name());
  }
  if (call.rules().allows_unconditional_update()) return {};
  FieldErrors errors;
  errors.invalid(FieldPath("metadata").child("resourceVersion"), 0, "must be specified for an update");
  return errors.to_api_error(resource.group, resource.plural, current.name());
}

/// `decoded` is the object before admission.
kube::ApiResult<Json> prepare_change(Call& call, Json object, const Json& decoded, Json old) {
  const std::string& part = call.request.subresource;
  WriteContext context = call.context();
  restore_own_metadata(object, old);
  if (part == "status") {
    object = taking_only(object, old, "status");
    call.rules().prepare_status_update(object, old, context);
  } else if (part == "finalize") {
    object = taking_only(object, old, "spec");
  } else if (part == kEphemeralContainersSubresource) {
    object = with_ephemeral_containers_of(object, old);
  } else if (part == kApprovalSubresource) {
    object = with_approval_of(object, old, call.now());
  } else {
    if (call.served->has_status) restore_member(object, old, "status");
    // A quantity that is only spelled anew changes neither the generation nor an immutable field.
    if (!call.served->custom) respell_quantities(old, object, *call.served->stored_schema);
    call.rules().prepare_update(object, old, context);
  }
  // What is as it was is in order, like what admission and the rules did not touch.
  Json known = decoded;
  for (const auto& [key, value] : old.members()) {
    if (value.shares(object[key])) restore_member(known, old, key);
  }
  kube::ApiResult<Json> tidied = call.tidy(object, known);
  if (!tidied) return tidied;

  FieldErrors errors;
  if (part == "status") {
    if (context.features().enabled(Gate::DRAResourceClaimGranularStatusAuthorization) &&
        call.served->resource == kube::kResourceClaims) {
      authorize_claim_status(context.objects, call.user, call.request.verb, kube::Object(*tidied), kube::Object(old),
                             errors);
    }
    call.rules().validate_status_update(*tidied, old, context, errors);
  } else if (part == "finalize") {
    validate_generic_metadata(*tidied, old, false, errors);
  } else if (part == kEphemeralContainersSubresource) {
    validate_ephemeral_containers(*tidied, old, errors);
  } else if (part == kApprovalSubresource) {
    validate_approval(*tidied, old, errors);
  } else {
    call.rules().validate_update(*tidied, old, context, errors);
  }
  if (!errors.empty()) return call.invalid(errors, call.request.key.name);
  return tidied;
}

/// An ordinary write that changes no value changes no owner, unless it sets `managedFields` itself.
bool changes_nothing(const Call& call, const Revision& next, const Revision& current) {
  if (next.object != current.object) return false;
  if (!is_apply(call.request) && !call.request.managed_fields) return true;
  return next.owners.same_as(current.owners, *call.served->stored_schema);
}

kube::Response store_change(Call& call, Revision next, const Revision& current) {
  if (is_released(call.served->stored_as, next.object)) {
    call.backend.platform.executor().reach(kLastFinalizerRemoved);
    call.erase(call.request.key);
    return call.respond(200, next);
  }
  if (changes_nothing(call, next, current)) return call.respond(200, current);
  return call.respond(200, call.put(std::move(next)));
}

Task<Answer> create_by_update(Call& call) {
  const kube::Request& request = call.request;
  const kube::Resource& resource = call.served->resource;
  const bool may_create =
      is_apply(request) || (request.verb == kube::Verb::Update && call.rules().allows_create_on_update());
  if (!may_create || !request.subresource.empty()) co_return refusal::not_found(resource, request.key.name);
  const kube::ApiResult<> allowed = authorize_creation(call.backend.store, call.user, request);
  if (!allowed) co_return allowed.error();

  kube::ApiResult<Revision> draft = draft_write(call, Revision());
  if (!draft) co_return draft.error();
  if (const std::string& uid = draft->object.uid(); !uid.empty()) {
    co_return refusal::conflict(
        resource, request.key.name,
        fmt::format("uid mismatch: the provided object specified UID {}, and no existing object was found", uid));
  }
  draft->object.edit().edit("metadata").erase("resourceVersion");
  co_return co_await admit_and_create(call, *std::move(draft));
}

/// None if the object changed meanwhile.
Task<std::optional<Answer>> try_update(Call& call, Revision stored) {
  Revision current = stored;
  if (call.served->conversion) {
    const kube::ApiResult<> converted = co_await convert_for_request(call, current.object);
    if (!converted) co_return converted.error();
  }
  kube::ApiResult<Revision> draft = draft_write(call, current);
  if (!draft) co_return draft.error();
  kube::ApiResult<> admitted = check_basis(call, draft->object, current.object);
  if (!admitted) co_return admitted.error();

  admission::Attributes write = call.attributes(admission::Operation::Update, draft->object.json(), current.object);
  admitted = co_await admit_mutating(call, write);
  if (!admitted) co_return admitted.error();
  kube::ApiResult<Json> prepared =
      prepare_change(call, write.object.json(), draft->object.json(), current.object.json());
  if (!prepared) co_return prepared.error();
  write.object = kube::Object(*std::move(prepared));
  admitted = co_await admit_validating(call, write);
  if (admitted && call.served->conversion) admitted = co_await convert_for_storage(call, write.object);
  if (!admitted) co_return admitted.error();

  if (!call.is_current(call.request.key, stored)) co_return std::nullopt;
  admitted = charge_quotas(call.backend, write);
  if (!admitted) co_return admitted.error();
  draft->object = std::move(write.object);
  co_return store_change(call, *std::move(draft), stored);
}

}  // namespace

Task<Answer> update(Call& call) {
  const std::size_t standing_warnings = call.warnings.size();
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    call.warnings.resize(standing_warnings);
    Revision current = call.collection().find(call.request.key);
    if (!current) {
      Answer created = co_await create_by_update(call);
      if (created || !created.error().already_exists()) co_return created;
      continue;
    }
    std::optional<Answer> answer = co_await try_update(call, std::move(current));
    if (answer) co_return *std::move(answer);
  }
  co_return modified_meanwhile(call.served->resource, call.request.key.name);
}

}  // namespace fauxlet::fakes::apiserver
