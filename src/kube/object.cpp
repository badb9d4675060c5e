#include "fauxlet/kube/object.hpp"

#include <algorithm>

namespace fauxlet::kube {
namespace {

constinit const Json kNoOwner;

}  // namespace

Object::Object(const Resource& resource, const Key& key) {
  Json metadata = Json::map();
  if (!key.name.empty()) metadata.set("name", key.name);
  if (!key.ns.empty()) metadata.set("namespace", key.ns);
  json_ = Json::map({{"apiVersion", resource.api_version()}, {"kind", resource.kind}, {"metadata", metadata}});
}

Time Object::created() const { return parse_time(metadata()["creationTimestamp"].str()).value_or(Time()); }

void Object::set_label(std::string_view key, std::string_view value) {
  json_.set_at({"metadata", "labels", key}, value);
}

void Object::set_annotation(std::string_view key, std::string_view value) {
  json_.set_at({"metadata", "annotations", key}, value);
}

bool Object::has_finalizer(std::string_view finalizer) const {
  return std::ranges::any_of(metadata()["finalizers"].items(), [&](const Json& name) { return name == finalizer; });
}

bool Object::add_finalizer(std::string_view finalizer) {
  if (has_finalizer(finalizer)) return false;
  json_.edit_at({"metadata", "finalizers"}).push(finalizer);
  return true;
}

bool Object::remove_finalizer(std::string_view finalizer) {
  if (!has_finalizer(finalizer)) return false;
  std::erase(json_.edit_at({"metadata", "finalizers"}).edit_items(), Json(finalizer));
  return true;
}

const Json& Object::controller() const {
  for (const Json& owner : owners()) {
    if (owner["controller"].boolean()) return owner;
  }
  return kNoOwner;
}

bool Object::controlled_by(const Object& owner) const { return controller()["uid"] == owner.uid(); }

void Object::set_controller(const Object& owner) {
  Json reference = Json::map({{"apiVersion", owner.json()["apiVersion"]},
                              {"blockOwnerDeletion", true},
                              {"controller", true},
                              {"kind", owner.json()["kind"]},
                              {"name", owner.metadata()["name"]},
                              {"uid", owner.metadata()["uid"]}});
  std::vector<Json>& references = json_.edit_at({"metadata", "ownerReferences"}).edit_items();
  std::erase_if(references, [&](const Json& other) { return other["uid"] == reference["uid"]; });
  references.push_back(std::move(reference));
}

bool set_condition(Json& status, Json condition, Time now) {
  const Json old = status["conditions"].item_with("type", condition["type"].str());
  const bool unmoved = old["status"] == condition["status"] && old.has("lastTransitionTime");
  condition.set("lastTransitionTime", unmoved ? old["lastTransitionTime"] : Json(format_time(now)));
  if (condition == old) return false;

  std::vector<Json>& conditions = status.edit("conditions").edit_items();
  if (old.is_null()) {
    conditions.push_back(std::move(condition));
  } else {
    *std::ranges::find(conditions, old) = std::move(condition);
  }
  return true;
}

bool remove_condition(Json& status, std::string_view type) {
  const Json old = status["conditions"].item_with("type", type);
  return !old.is_null() && std::erase(status.edit("conditions").edit_items(), old) > 0;
}

}  // namespace fauxlet::kube
