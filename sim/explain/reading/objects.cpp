#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/kinds/dra/conversion.hpp"
#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "reports/console.hpp"
#include "sim/explain/reading/collection.hpp"

namespace fauxlet::sim::explain {
namespace {

std::string item_kind(const std::string& kind) { return kind.ends_with("List") ? kind.substr(0, kind.size() - 4) : ""; }

/// The API server does this, so a manifest lacks it.
void default_requests(Json& pod) {
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (std::size_t index = 0; index < pod["spec"][list].items().size(); ++index) {
      const Json resources = pod["spec"][list].item(index)["resources"];
      for (const auto& [name, amount] : resources["limits"].members()) {
        if (!resources["requests"].has(name))
          pod.edit_at({"spec", list}).edit_items()[index].set_at({"resources", "requests", name}, amount);
      }
    }
  }
}

/// The first field that every such object has and that this one lacks, or nothing.
std::string_view missing_field(const kube::Object& object) {
  const Json& spec = object.spec();
  if (object.kind() == kube::kPods.kind && spec["containers"].empty()) return "spec.containers";
  if (object.kind() == kube::kResourceClaimTemplates.kind && !spec.has("spec")) return "spec.spec";
  if (object.kind() != kube::kResourceSlices.kind) return "";
  return spec["driver"].empty() ? "spec.driver" : spec["pool"]["name"].empty() ? "spec.pool.name" : "";
}

std::string without_indexes(std::string path) {
  std::erase_if(path, [](char letter) { return letter >= '0' && letter <= '9'; });
  return path;
}

}  // namespace

kube::Object as_served(const kube::Resource& resource, Json object) {
  object.set("apiVersion", resource.api_version()).set("kind", resource.kind);
  if (!resource.namespaced) object.erase_at({"metadata", "namespace"});
  if (resource.namespaced && object["metadata"]["namespace"].empty())
    object.set_at({"metadata", "namespace"}, "default");
  if (resource == kube::kPods) default_requests(object);
  fakes::apiserver::upgrade_dra_spec(resource.kind, object);
  return kube::Object(std::move(object));
}

const kube::Resource* relevant_kind(std::string_view api_version, std::string_view kind) {
  static const std::map<std::string, std::string> kShortNames = {
      {"po", "pod"}, {"no", "node"}, {"ds", "daemonset"}, {"ev", "event"}};
  const std::string_view group = contains(api_version, "/") ? api_version.substr(0, api_version.find('/')) : "";
  std::string name = to_lower(kind);
  if (kShortNames.contains(name)) name = kShortNames.at(name);
  for (const kube::Resource* resource : relevant_kinds()) {
    const bool same_group = api_version.empty() || group == resource->group || group == "events.k8s.io";
    if (same_group && (name == resource->plural || name == to_lower(resource->kind))) return resource;
  }
  return nullptr;
}

bool Collection::check_shape(const reports::Place& place, const std::string& label, const Json& object) {
  const std::string& api_version = object["apiVersion"].str();
  const fakes::apiserver::Schema* schema = fakes::apiserver::builtin_schema(api_version, object["kind"].str());
  if (schema == nullptr) return true;
  std::vector<std::string> unknown;
  for (int minor = fakes::Features::kNewestMinor; minor >= fakes::Features().minor_version(); --minor) {
    const auto decoded = fakes::apiserver::decode(object, *schema, Json(), minor);
    if (!decoded) {
      note(place, fmt::format("{} is malformed: {}", label, decoded.error().message));
      return false;
    }
    if (minor == fakes::Features::kNewestMinor) unknown = decoded->unknown_fields;
    std::erase_if(unknown,
                  [&](const std::string& path) { return std::ranges::count(decoded->unknown_fields, path) == 0; });
    if (unknown.empty()) break;
  }
  for (const std::string& path : unknown) {
    if (unknown_fields_[object["kind"].str() + without_indexes(path)]++ == 0)
      note(place, fmt::format("{} has {}, which is no field of {} that fauxlet knows", label, path, api_version));
  }
  return true;
}

void Collection::add_object(const reports::Place& place, const kube::Resource& resource, const Json& object, Cut cut) {
  const kube::Object served = as_served(resource, object);
  if (served.name().empty()) {
    const std::string& prefix = served.metadata()["generateName"].str();
    if (resource == kube::kPods && !prefix.empty()) templates_[prefix] = served.spec();
    if (prefix.empty()) note(place, fmt::format("a {} has no metadata.name", resource.kind));
    if (prefix.empty() && resource != kube::kEvents) evidence().doubt(resource);
    return;
  }
  ++taken_;
  const std::string label = resource.kind + " " + served.key().str();
  bool whole = cut != Cut::Elsewhere;
  if (cut != Cut::Nowhere)
    note(place, label + (whole ? " is cut short in its metadata"
                               : " is cut short, so nothing is concluded from what it lacks"));
  whole &= check_shape(place, label, object);
  if (const std::string_view field = missing_field(served); whole && !field.empty()) {
    note(place, fmt::format("{} is malformed: it has no {}", label, field));
    whole = false;
  }
  if (whole || resource == kube::kEvents) return evidence().add(resource, served);
  evidence().doubt(resource);
  if (!evidence().find(resource, served.key()).json().has("status")) evidence().add_partial(resource, served);
}

void Collection::add_shown(const kube::Resource& resource, Json object) {
  ++taken_;
  const kube::Object served = as_served(resource, std::move(object));
  const kube::Object known = evidence().find(resource, served.key());
  if (!known.json().has("status") || evidence().is_partial(resource, served.key())) {
    Json merged = known ? known.json() : served.json();
    for (const auto& [key, value] : served.status().members()) merged.set_at({"status", key}, value);
    for (const auto& [key, value] : served.metadata().members()) merged.set_at({"metadata", key}, value);
    if (merged["spec"].empty()) merged.set("spec", served.spec());
    evidence().add_partial(resource, kube::Object(merged));
  }
}

/// `list` is the one that holds the document, whose items may leave their kind to it.
void Collection::add_item(const reports::Place& place, const Json& document, const Json& list, Cut cut) {
  if (document.is_list()) {
    for (const Json& item : document.items()) add_item(place, item, list, cut);
    return;
  }
  const bool typed = document.has("kind");
  const std::string kind = typed ? document["kind"].str() : item_kind(list["kind"].str());
  const std::string& api_version = (typed ? document : list)["apiVersion"].str();
  if (document.find("items") != nullptr && (kind.empty() || kind.ends_with("List"))) {
    // kubectl writes a list's kind after its items.
    if (kind.empty()) {
      note(place, "the list has no kind; was the dump cut short?");
      doubt_all_kinds();
    } else {
      ++taken_;
    }
    if (const kube::Resource* resource = relevant_kind(api_version, item_kind(kind))) evidence().cover(*resource);
    if (!document["items"].is_null()) add_item(place, document["items"], document, cut);
  } else if (kind.empty()) {
    note(place, "this holds something that is no Kubernetes object; a dump is the output of kubectl get -o yaml");
  } else if (!kube::is_dns_label(to_lower(kind))) {
    note(place, fmt::format("{} is not the name of a kind", quote(kind)));
  } else {
    const Json& spec = document["spec"]["template"]["spec"];
    if (spec.has("containers")) templates_[document["metadata"]["name"].str() + "-"] = spec;
    const kube::Resource* resource = relevant_kind(api_version, kind);
    if (resource == nullptr) ++taken_;
    if (resource != nullptr)
      add_object(place, *resource, typed ? document : Json(document).set("kind", kind).set("apiVersion", api_version),
                 cut);
  }
}

void Collection::add_document(const reports::Place& place, const Json& document, Cut cut) {
  add_item(place, document, {}, cut);
}

void Collection::doubt_all_kinds() {
  for (const kube::Resource* kind : relevant_kinds()) evidence().doubt(*kind);
}

void Collection::note(const reports::Place& place, const std::string& message) {
  constexpr std::size_t kNotesShown = 20;
  if (!first_fault_) first_fault_ = InputError{place, message};
  if (reading_.notes.size() < kNotesShown) {
    reading_.notes.push_back(reports::to_text(place) + ": " + message);
  } else {
    ++unshown_notes_;
  }
}

}  // namespace fauxlet::sim::explain
