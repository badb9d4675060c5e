#include "fakes/apiserver/verbs/forms.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/kinds/versions.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// In the core group, and in events.k8s.io.
constexpr std::pair<std::string_view, std::string_view> kEventMembers[] = {
    {"involvedObject", "regarding"},
    {"message", "note"},
    {"source", "deprecatedSource"},
    {"firstTimestamp", "deprecatedFirstTimestamp"},
    {"lastTimestamp", "deprecatedLastTimestamp"},
    {"count", "deprecatedCount"},
    {"reportingComponent", "reportingController"},
};

bool is_regrouped_event(const Served& served) { return served.resource.group != served.stored_as.group; }

void rename_member(Json& object, std::string_view from, std::string_view to) {
  if (const Json* value = object.find(from)) object.set(to, *value).erase(from);
}

const Json& value_at(const Json& object, const std::vector<std::string>& path) {
  const Json* value = &object;
  for (const std::string& step : path) value = &(*value)[step];
  return *value;
}

Json scale_of(const Json& stored, const ScalePaths& paths) {
  Json scale = Json::map({{"apiVersion", "autoscaling/v1"}, {"kind", "Scale"}, {"spec", Json::map()}});
  for (const char* member : {"name", "namespace", "uid", "resourceVersion", "creationTimestamp"}) {
    if (stored["metadata"].has(member)) scale.set_at({"metadata", member}, stored["metadata"][member]);
  }
  if (const auto wanted = value_at(stored, paths.wanted).integer()) scale.set_at({"spec", "replicas"}, wanted);
  scale.set_at({"status", "replicas"}, value_at(stored, paths.present).integer());
  const Json selector = paths.selector.empty() ? Json() : value_at(stored, paths.selector);
  if (stored["apiVersion"] == "v1") {
    // A ReplicationController's selector is a plain map of labels.
    scale.set_at({"status", "selector"}, kube::LabelSelector::from_labels(selector).str());
  } else if (!selector.empty()) {
    scale.set_at({"status", "selector"}, selector.is_map() ? kube::LabelSelector::from_json(selector).str() : selector);
  }
  return scale;
}

Json scaled(Json stored, const Json& scale, const ScalePaths& paths) {
  Json* replicas = &stored;
  for (const std::string& step : paths.wanted) replicas = &replicas->edit(step);
  *replicas = scale["spec"]["replicas"].integer();
  for (const char* member : {"uid", "resourceVersion"}) {
    if (scale["metadata"].has(member)) stored.set_at({"metadata", member}, scale["metadata"][member]);
  }
  return stored;
}

}  // namespace

Json in_served_version(const Served& served, const Json& stored) {
  if (served.custom ? served.conversion.has_value() : served.schema == served.stored_schema) return stored;
  Json object = converted_to(served.resource.api_version(), stored);
  if (is_regrouped_event(served)) {
    for (const auto& [core, other] : kEventMembers) rename_member(object, core, other);
  }
  return object;
}

Json object_of(const Served& served, const Revision& revision, bool managed_fields) {
  Json object = in_served_version(served, revision.object.json());
  if (!managed_fields) return object;
  Json entries = revision.owners.managed_fields(served.stored_as.api_version(), *served.stored_schema);
  if (!entries.empty()) object.set_at({"metadata", "managedFields"}, std::move(entries));
  return object;
}

Json list_of(const Served& served, std::span<const Revision> revisions, Json metadata, bool managed_fields) {
  std::vector<Json> items;
  items.reserve(revisions.size());
  for (const Revision& revision : revisions) items.push_back(object_of(served, revision, managed_fields));
  Json list = Json::map({{"apiVersion", served.resource.api_version()}, {"kind", served.resource.kind + "List"}});
  return list.set("metadata", std::move(metadata)).set("items", std::move(items));
}

Json document_of(const Served& served, const kube::Request& request, const Revision& revision) {
  if (request.subresource == "scale") return scale_of(revision.object.json(), *served.scale);
  return object_of(served, revision, request.managed_fields);
}

Json object_from(const Served& served, const kube::Request& request, const Json& document, const Json& stored) {
  if (request.subresource == "scale") return scaled(stored, document, *served.scale);
  if (served.resource.version == served.stored_as.version && !is_regrouped_event(served)) return document;
  Json object = converted_to(served.stored_as.api_version(), document);
  if (is_regrouped_event(served)) {
    for (const auto& [core, other] : kEventMembers) rename_member(object, other, core);
  }
  return object;
}

Form form_of(const Served& served, const kube::Request& request) {
  static const kube::Resource kScales{"autoscaling", "v1", "scales", "Scale", true};
  static const kube::Resource kBindings{"", "v1", "bindings", "Binding", true};
  static const Schema& scale_schema = *builtin_schema("autoscaling/v1", "Scale");
  static const Schema& binding_schema = *builtin_schema("v1", "Binding");
  if (request.subresource == "scale") return {kScales, scale_schema, false};
  if (request.subresource == "binding") return {kBindings, binding_schema, false};
  return {served.resource, *served.schema, !is_regrouped_event(served)};
}

}  // namespace fauxlet::fakes::apiserver
