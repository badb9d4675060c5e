#include "src/kube/volumes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::kube {

std::string claim_name_of(const Object& pod, const Json& entry) {
  if (entry.has("ephemeral")) return pod.name() + "-" + entry["name"].str();
  return entry["persistentVolumeClaim"]["claimName"].str();
}

std::vector<std::string> volume_claims_of(const Object& pod) {
  std::vector<std::string> names;
  for (const Json& entry : pod.spec()["volumes"].items()) {
    std::string name = claim_name_of(pod, entry);
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

std::vector<std::string> volume_claim_index(const Object& pod) {
  std::vector<std::string> keys = volume_claims_of(pod);
  for (std::string& key : keys) key = Key{pod.ns(), key}.str();
  return keys;
}

bool containers_use(const Object& pod, std::string_view list, std::string_view entry_name) {
  for (const std::string_view containers : {"containers", "initContainers", "ephemeralContainers"}) {
    for (const Json& container : pod.spec()[containers].items()) {
      if (!container[list].item_with("name", entry_name).is_null()) return true;
    }
  }
  return false;
}

Result<> check_made_for(const Object& claim, const Object& pod) {
  if (claim.controlled_by(pod)) return {};
  return Error{fmt::format("PVC {} was not created for pod {} (pod is not owner)", claim.key().str(), pod.key().str())};
}

Object claim_from_template(const Json& pattern, const Key& key) {
  Object claim(kPersistentVolumeClaims, key);
  for (const std::string_view field : {"labels", "annotations", "finalizers"}) {
    if (pattern["metadata"].has(field)) claim.edit().set_at({"metadata", field}, pattern["metadata"][field]);
  }
  claim.edit().set("spec", pattern["spec"]);
  return claim;
}

void add_claim_volumes(Json& pod_spec, const Json& templates, std::string_view suffix) {
  if (templates.empty()) return;
  Json volumes;
  for (const Json& pattern : templates.items()) {
    const std::string& name = pattern["metadata"]["name"].str();
    if (!volumes.item_with("name", name).is_null()) continue;
    const Json source = Json::map({{"claimName", name + std::string(suffix)}});
    volumes.push(Json::map({{"name", name}, {"persistentVolumeClaim", source}}));
  }
  const Json claimed = volumes;
  for (const Json& own : pod_spec["volumes"].items()) {
    if (claimed.item_with("name", own["name"].str()).is_null()) volumes.push(own);
  }
  pod_spec.set("volumes", std::move(volumes));
}

Json sources_of_volume(Json spec) {
  for (const std::string_view field :
       {"accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "persistentVolumeReclaimPolicy",
        "storageClassName", "volumeAttributesClassName", "volumeMode"}) {
    spec.erase(field);
  }
  return spec;
}

const std::string& storage_class_of(const Object& object) {
  const Json& annotated = object.annotations()[kBetaStorageClass];
  return (annotated.is_null() ? object.spec()["storageClassName"] : annotated).str();
}

bool names_storage_class(const Object& claim) {
  return claim.annotations().has(kBetaStorageClass) || claim.spec().has("storageClassName");
}

bool is_default_class(const Object& storage_class) {
  return storage_class.annotations()["storageclass.kubernetes.io/is-default-class"] == "true" ||
         storage_class.annotations()["storageclass.beta.kubernetes.io/is-default-class"] == "true";
}

Object default_storage_class(const std::vector<Object>& classes) {
  Object best;
  for (const Object& each : classes) {
    if (!is_default_class(each)) continue;
    const bool as_old = best && each.created() == best.created();
    if (!best || (as_old ? each.name() < best.name() : each.created() > best.created())) best = each;
  }
  return best;
}

Key claim_key_of(const Object& volume) {
  const Json& reference = volume.spec()["claimRef"];
  return {reference["namespace"].str(), reference["name"].str()};
}

bool is_reserved_for_claim(const Object& volume, const Object& claim) {
  const Json& uid = volume.spec()["claimRef"]["uid"];
  return claim_key_of(volume) == claim.key() && (uid.empty() || uid == claim.uid());
}

Object reserved_for_claim(Object volume, const Object& claim) {
  const bool reserved = is_reserved_for_claim(volume, claim);
  if (reserved && !volume.spec()["claimRef"]["uid"].empty()) return volume;
  if (!reserved) volume.set_annotation(kBoundByController, "yes");
  volume.edit().set_at({"spec", "claimRef"}, Json::map({{"apiVersion", "v1"},
                                                        {"kind", "PersistentVolumeClaim"},
                                                        {"name", claim.name()},
                                                        {"namespace", claim.ns()},
                                                        {"resourceVersion", claim.resource_version()},
                                                        {"uid", claim.uid()}}));
  return volume;
}

std::string volume_mismatch(const Object& volume, const Object& claim) {
  const auto differ = [&](std::string_view field) { return volume.spec()[field].str() != claim.spec()[field].str(); };
  const auto offered = [&](const Json& mode) { return volume.spec()["accessModes"].contains(mode); };
  if (volume.deleting()) return "the volume is marked for deletion " + quote(volume.name());
  if (volume_size(volume) < requested_size(claim)) return "requested PV is too small";
  if (storage_class_of(volume) != storage_class_of(claim)) return "storageClassName does not match";
  if (differ("volumeAttributesClassName")) return "volumeAttributesClassName does not match";
  if (differ("volumeMode")) return "incompatible volumeMode";
  return std::ranges::all_of(claim.spec()["accessModes"].items(), offered) ? "" : "incompatible accessMode";
}

bool is_reachable_from(const Object& volume, const Json& node_labels) {
  const Json& required = volume.spec()["nodeAffinity"]["required"];
  if (required.is_null()) return true;
  const Node nameless = Object(Json::map({{"metadata", Json::map({{"labels", node_labels}})}}));
  // For a node without a name, Kubernetes passes over a term's `matchFields`.
  return std::ranges::any_of(required["nodeSelectorTerms"].items(), [&](Json term) {
    const bool had_fields = term.has("matchFields") && term.erase("matchFields");
    return (had_fields && term.empty()) || nameless.matches_term(term);
  });
}

std::string only_hostname_of(const Object& volume) {
  const Json& terms = volume.spec()["nodeAffinity"]["required"]["nodeSelectorTerms"];
  const Json& rule = terms.item(0)["matchExpressions"].item_with("key", "kubernetes.io/hostname");
  const bool confined = terms.size() == 1 && rule["operator"] == "In" && rule["values"].size() == 1;
  return confined ? rule["values"].item(0).str() : "";
}

std::string unique_volume_name(std::string_view driver, std::string_view handle) {
  return fmt::format("kubernetes.io/csi/{}^{}", driver, handle);
}

}  // namespace fauxlet::kube
