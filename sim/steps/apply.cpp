#include <fmt/format.h>

#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "sim/input/limits.hpp"
#include "sim/run/scenario.hpp"
#include "sim/steps/verbs.hpp"
#include "sim/steps/writes.hpp"

namespace fauxlet::sim {
namespace {

struct Manifest {
  Field field;
  /// Only a manifest that is written in the step may use references.
  bool inline_in_step = false;
};

/// The items of a list such as a PodList need not repeat their kind.
Field with_kind_of(const Json& list, const Field& item) {
  const std::string& kind = list["kind"].str();
  if (!item.json().is_map() || item.json().has("kind") || kind == "List") return item;
  return item.with(
      Json(item.json()).set("apiVersion", list["apiVersion"]).set("kind", kind.substr(0, kind.rfind("List"))));
}

/// Leaves out what the cluster of a `kubectl get` gave the object, as kubectl and the server do when they create it.
Json as_new_object(Json object) {
  for (const char* key : {"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
                          "deletionGracePeriodSeconds", "managedFields", "selfLink"})
    object.erase_at({"metadata", key});
  return object;
}

/// Adds an object, a list of them, or the items of a `kind: List`.
void add_manifests(const Field& field, bool inline_in_step, std::vector<Manifest>& manifests) {
  const bool is_list_kind = field.json()["kind"].str().ends_with("List") && field.json().find("items") != nullptr;
  if (field.json().is_list() || is_list_kind) {
    for (const Field& item : (is_list_kind ? field["items"] : field).items())
      add_manifests(is_list_kind ? with_kind_of(field.json(), item) : item, inline_in_step, manifests);
    return;
  }
  if (!field.json().is_map()) field.fail_type("an object");
  manifests.push_back({inline_in_step ? field : field.with(as_new_object(field.json())), inline_in_step});
}

std::size_t count_values(const Json& value) {
  std::size_t count = 1 + value.str().size() / 64;
  for (const Json& item : value.items()) count += count_values(item);
  for (const Json::Member& member : value.members()) count += count_values(member.value);
  return count;
}

std::vector<Manifest> manifests_at(const Field& value, StepContext& context) {
  const std::string path = (std::filesystem::path(context.folder) / value.text()).lexically_normal().string();
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable)) value.fail(fmt::format("there is no file or folder {}", path));
  std::vector<Manifest> manifests;
  for (const std::string& file :
       std::filesystem::is_directory(path, unreadable) ? documents_in(path) : std::vector{path}) {
    context.inputs.push_back(file);
    for (const Field& document : Field::read_manifests(file)) {
      context.manifest_values += count_values(document.json());
      if (context.manifest_values > kMostManifestValues)
        value.fail(fmt::format("the files that a scenario applies have at most {} values in all", kMostManifestValues));
      if (!looks_like_scenario(document.json())) add_manifests(document, false, manifests);
    }
  }
  return manifests;
}

void check_applicable(const Field& manifest, const Kinds& kinds) {
  manifest.required("apiVersion").text();
  if (manifest.required("kind").text() == "Binding") {
    check_manifest(manifest, Shape(fakes::apiserver::builtin_schema("v1", "Binding")));
  } else {
    const Kind kind = kinds.of(manifest);
    manifest["kind"].one_of({kind.resource.kind});
    check_manifest(manifest, kind.shape);
  }
  if (!manifest.required("metadata")["generateName"].given()) manifest["metadata"].required("name");
}

}  // namespace

Action read_apply(const Field& value, const Field& step, StepContext& context) {
  std::vector<Manifest> manifests;
  if (value.json().is_string()) {
    manifests = manifests_at(value, context);
  } else {
    add_manifests(value, true, manifests);
  }
  if (manifests.empty()) value.fail("there is no object to apply here");

  const ExpectedAnswer expected(step["refused"]);
  for (const Manifest& manifest : manifests) {
    // A step that expects a refusal may be faulty on purpose.
    if (!expected.expects_refusal()) check_applicable(manifest.field, context.kinds);
    context.kinds.learn(manifest.field.json());
    if (!manifest.inline_in_step) context.given.push_back(manifest.field.json());
  }

  const RepeatedItems repeats = value.json().is_string() ? RepeatedItems::Allowed : RepeatedItems::Refused;
  return [manifests = std::move(manifests), expected, repeats](Runner& runner) {
    std::vector<Json> objects;
    for (const Manifest& manifest : manifests)
      objects.push_back(manifest.inline_in_step ? runner.resolved(manifest.field.json()) : manifest.field.json());
    for (const Json& object : objects) {
      const std::string name = fmt::format("{}/{}", to_lower(object["kind"].str()), object["metadata"]["name"].str());
      expected.judge(apply_manifest(runner, object, repeats), objects.size() > 1 ? name : "this");
    }
  };
}

}  // namespace fauxlet::sim
