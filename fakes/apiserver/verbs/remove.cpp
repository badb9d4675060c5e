#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/deletion.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/verbs/admit.hpp"
#include "fakes/apiserver/verbs/conversion.hpp"
#include "fakes/apiserver/verbs/forms.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

kube::ApiResult<DeletionWishes> read_delete_options(Call& call) {
  static const Schema& schema = *builtin_schema("meta.k8s.io/v1", "DeleteOptions");
  const auto decoded = decode(call.request.body, schema, Json(), call.backend.platform.features().minor_version());
  if (!decoded) return refusal::bad_request(decoded.error().message);
  const Json& options = decoded->value;
  if (!options["dryRun"].empty()) call.request.dry_run = true;

  DeletionWishes wishes{std::nullopt, options["propagationPolicy"].str()};
  if (options.has("gracePeriodSeconds")) wishes.grace_period = options["gracePeriodSeconds"].integer();

  FieldErrors errors;
  for (const Json& stage : options["dryRun"].items()) {
    if (stage != "All") errors.not_supported(FieldPath("dryRun"), options["dryRun"], {"All"});
  }
  const FieldPath policy("propagationPolicy");
  if (options.has("propagationPolicy")) {
    if (wishes.propagation != "Foreground" && wishes.propagation != "Background" && wishes.propagation != "Orphan") {
      errors.not_supported(policy, wishes.propagation, {"Foreground", "Background", "Orphan", "nil"});
    }
    if (options.has("orphanDependents")) {
      errors.invalid(policy, wishes.propagation, "orphanDependents and deletionPropagation cannot be both set");
    }
  } else if (options.has("orphanDependents")) {
    wishes.propagation = options["orphanDependents"].boolean() ? "Orphan" : "Background";
  }
  if (!errors.empty()) return errors.to_api_error("meta.k8s.io", "DeleteOptions", "");
  return wishes;
}

struct Deleted {
  Revision last;
  bool gone = false;
};

Deleted carry_out_deletion(const Call& call, const Revision& current, const DeletionWishes& wishes) {
  const DeletionPlan plan = plan_deletion(call.served->stored_as, call.rules(), current.object, wishes, call.now());
  Revision last = current;
  if (plan.marked != current.object) last = call.put({plan.marked, current.owners});
  if (plan.removes) call.erase(current.object.key());
  return {std::move(last), plan.removes};
}

Task<kube::ApiResult<Deleted>> delete_one(Call& call, kube::Key key, DeletionWishes wishes) {
  const kube::Resource& resource = call.served->resource;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const Revision current = call.collection().find(key);
    if (!current) co_return refusal::not_found(resource, key.name);
    kube::ApiResult<> admitted = check_preconditions(resource, current.object, call.request.body["preconditions"]);
    if (!admitted) co_return admitted.error();

    admission::Attributes write = call.attributes(admission::Operation::Delete, Json(), current.object);
    if (call.served->conversion) admitted = co_await convert_for_request(call, write.old_object);
    if (admitted) admitted = co_await admit(call, write);
    if (!admitted) co_return admitted.error();
    if (call.is_current(key, current)) co_return carry_out_deletion(call, current, wishes);
  }
  co_return modified_meanwhile(resource, key.name);
}

Json deletion_status(const kube::Resource& resource, const kube::Object& object) {
  Json details = Json::map({{"name", object.name()}, {"kind", resource.plural}, {"uid", object.uid()}});
  if (!resource.group.empty()) details.set("group", resource.group);
  return success_status().set("details", std::move(details));
}

}  // namespace

Task<Answer> remove(Call& call) {
  const kube::ApiResult<DeletionWishes> wishes = read_delete_options(call);
  if (!wishes) co_return wishes.error();
  const kube::ApiResult<Deleted> deleted = co_await delete_one(call, call.request.key, *wishes);
  if (!deleted) co_return deleted.error();
  if (!deleted->gone && !call.request.body["orphanDependents"].boolean(true))
    co_return call.respond(202, deleted->last);
  if (!deleted->gone || call.rules().returns_deleted_object()) co_return call.respond(200, deleted->last);
  co_return call.respond(200, deletion_status(call.served->resource, deleted->last.object));
}

kube::ApiResult<> remove_unadmitted(Call& call, const Revision& marked) {
  const kube::ApiResult<DeletionWishes> wishes = read_delete_options(call);
  if (!wishes) return wishes.error();
  auto met = check_preconditions(call.served->resource, marked.object, call.request.body["preconditions"]);
  if (!met) return met;
  const bool unchanged = call.collection().find(marked.object.key()).object == marked.object;
  carry_out_deletion(call, unchanged ? marked : call.put(marked), *wishes);
  return {};
}

Task<Answer> remove_collection(Call& call) {
  const kube::ApiResult<DeletionWishes> wishes = read_delete_options(call);
  if (!wishes) co_return wishes.error();
  const kube::ApiResult<Filter> filter = Filter::parse(call.request.key.ns, call.request.selection, call.rules());
  if (!filter) co_return filter.error();

  Json metadata;
  metadata.set("resourceVersion", std::to_string(call.backend.store.version()));
  std::vector<Revision> selected = call.collection().select(*filter);
  if (call.request.limit > 0 && call.request.limit < std::ssize(selected))
    selected.erase(selected.begin() + call.request.limit, selected.end());
  for (const Revision& revision : selected) {
    kube::Key key = revision.object.key();
    const kube::ApiResult<Deleted> deleted = co_await delete_one(call, std::move(key), *wishes);
    if (!deleted && !deleted.error().not_found()) co_return deleted.error();
  }
  co_return call.respond(200, list_of(*call.served, selected, std::move(metadata), call.request.managed_fields));
}

}  // namespace fauxlet::fakes::apiserver
