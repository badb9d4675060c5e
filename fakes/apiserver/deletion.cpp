#include "fakes/apiserver/deletion.hpp"

#include <string_view>

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::string_view kOrphanFinalizer = "orphan";
constexpr std::string_view kForegroundFinalizer = "foregroundDeletion";

std::int64_t granted_seconds(const kube::Object& object) {
  return object.metadata()["deletionGracePeriodSeconds"].integer();
}

bool has_finalizers(const kube::Resource& resource, const kube::Object& object) {
  return !object.metadata()["finalizers"].empty() ||
         (resource == kube::kNamespaces && !object.spec()["finalizers"].empty());
}

void set_deadline(kube::Object& object, Time deadline, std::int64_t grace_period) {
  const bool is_first = !object.deleting();
  Json& metadata = object.edit().edit("metadata");
  if (is_first && metadata["generation"].integer() > 0)
    metadata.set("generation", metadata["generation"].integer() + 1);
  metadata.set("deletionTimestamp", format_time(deadline)).set("deletionGracePeriodSeconds", grace_period);
}

/// The shorter period counts from the first deletion, but does not end in the past.
void shorten_grace(kube::Object& object, std::int64_t seconds, Time now) {
  const Time old_deadline = parse_time(object.metadata()["deletionTimestamp"].str()).value_or(now);
  const Time deadline = old_deadline - from_seconds(granted_seconds(object)) + from_seconds(seconds);
  if (deadline < now) {
    set_deadline(object, now, seconds == 0 ? 0 : 1);
  } else {
    set_deadline(object, deadline, seconds);
  }
}

/// The garbage collector learns from a finalizer what to do with the dependents.
void set_propagation(kube::Object& object, const KindRules& rules, std::string_view policy) {
  if (policy.empty()) {
    if (object.has_finalizer(kOrphanFinalizer) || object.has_finalizer(kForegroundFinalizer)) return;
    if (!rules.orphans_by_default()) return;
    policy = "Orphan";
  }
  if (policy != "Orphan") object.remove_finalizer(kOrphanFinalizer);
  if (policy != "Foreground") object.remove_finalizer(kForegroundFinalizer);
  if (policy == "Orphan") object.add_finalizer(kOrphanFinalizer);
  if (policy == "Foreground") object.add_finalizer(kForegroundFinalizer);
  if (object.metadata()["finalizers"].empty()) object.edit().erase_at({"metadata", "finalizers"});
}

void mark_as_terminating(const kube::Resource& resource, kube::Object& object, Time now) {
  if (resource == kube::kNamespaces) {
    object.edit().set_at({"status", "phase"}, "Terminating");
  } else if (resource == kube::kCustomResourceDefinitions) {
    object.add_finalizer(kCleanupFinalizer);
    const Json condition = Json::map({{"type", "Terminating"},
                                      {"status", "True"},
                                      {"reason", "InstanceDeletionInProgress"},
                                      {"message", "CustomResource deletion is in progress"}});
    kube::set_condition(object.edit().edit("status"), condition, now);
  } else {
    return set_deadline(object, now, 0);
  }
  object.edit().set_at({"metadata", "deletionTimestamp"}, format_time(now));
}

}  // namespace

DeletionPlan plan_deletion(const kube::Resource& resource, const KindRules& rules, const kube::Object& object,
                           const DeletionWishes& wishes, Time now) {
  std::optional<std::int64_t> requested = wishes.grace_period;
  if (requested && *requested < 0) requested = 1;

  kube::Object marked = object;
  if (object.deleting() && granted_seconds(object) > 0) {
    if (!requested || *requested >= granted_seconds(object)) return {object, false};
    shorten_grace(marked, *requested, now);
  } else if (!object.deleting()) {
    const auto seconds = rules.grace_period(object.json(), requested);
    if (seconds) set_deadline(marked, now + from_seconds(*seconds), *seconds);
  }
  if (resource != kube::kEvents) set_propagation(marked, rules, wishes.propagation);

  const bool held = has_finalizers(resource, marked) || resource == kube::kCustomResourceDefinitions;
  if (held && !marked.deleting()) mark_as_terminating(resource, marked, now);
  return {marked, !marked.deleting() || is_released(resource, marked)};
}

bool is_released(const kube::Resource& resource, const kube::Object& object) {
  return object.deleting() && granted_seconds(object) == 0 && !has_finalizers(resource, object);
}

}  // namespace fauxlet::fakes::apiserver
