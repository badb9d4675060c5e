#include <algorithm>

#include <fmt/format.h>
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fauxlet/kube/names.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_data_source(const Part& source, bool judges_group) {
  if (!source.present()) return;
  source["name"].require();
  source["kind"].require();
  if (source["apiGroup"].empty() && source["kind"].str() != "PersistentVolumeClaim")
    source.invalid(source["kind"].str(), "must be 'PersistentVolumeClaim' when referencing the default apiGroup");
  if (judges_group) source["apiGroup"].must_be_if_set(formats::dns_subdomain);
}

/// `dataSource` and `dataSourceRef` mirror each other. The former alone takes only a claim or a snapshot.
void mirror_data_sources(Json& spec, const Json& old_spec) {
  const Json source = spec["dataSource"];
  const bool known = source["apiGroup"].empty()
                         ? source["kind"] == "PersistentVolumeClaim"
                         : source["apiGroup"] == "snapshot.storage.k8s.io" && source["kind"] == "VolumeSnapshot";
  if (spec["dataSourceRef"].has("namespace")) spec.edit("dataSourceRef").erase("namespace");
  if (spec.has("dataSourceRef")) {
    default_if_absent(spec, "dataSource", Json(spec["dataSourceRef"]));
  } else if (known || old_spec.has("dataSourceRef")) {
    if (!source.is_null()) spec.set("dataSourceRef", source);
  } else {
    erase_members(spec, {"dataSource"});
  }
}

void check_volume_claim_change(const Part& root, const kube::Object& old) {
  const kube::Object claim(root.json());
  const Json& old_annotation = old.annotations()[kube::kBetaStorageClass];
  const Json& annotation = claim.annotations()[kube::kBetaStorageClass];
  // The annotation may go when the field takes its place.
  const bool moved =
      annotation.is_null() && !old.spec().has("storageClassName") && claim.spec()["storageClassName"] == old_annotation;
  if (annotation.str() != old_annotation.str() && !moved)
    root["metadata"]["annotations"][kube::kBetaStorageClass].invalid(annotation.str(), "field is immutable");

  Json rest = claim.spec();
  if (kube::volume_name_of(old).empty()) copy_member(rest, old.spec(), "volumeName");
  if (!old.spec().has("storageClassName") && (old_annotation.is_null() || rest["storageClassName"] == old_annotation))
    erase_members(rest, {"storageClassName"});
  if (claim.status()["phase"] == "Bound") {
    rest.set_at({"resources", "requests", "storage"}, old.spec()["resources"]["requests"]["storage"]);
    copy_member(rest, old.spec(), "volumeAttributesClassName");
  }
  const Part spec = root["spec"];
  if (rest != old.spec()) {
    spec.forbidden(
        "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims");
  }
  const kube::Quantity size = kube::requested_size(claim);
  if (size < kube::requested_size(old) && size <= kube::Quantity::of(old.status()["capacity"]["storage"]))
    spec["resources"]["requests"]["storage"].forbidden("field can not be less than status.capacity");
  root["volumeMode"].holding(claim.spec()["volumeMode"]).unchanged_from(old.spec()["volumeMode"]);
  const Part attributes = spec["volumeAttributesClassName"];
  if (attributes.empty() && attributes.json() != old.spec()["volumeAttributesClassName"] &&
      old.status().has("currentVolumeAttributesClassName")) {
    attributes.forbidden(
        fmt::format("update to {} is forbidden when status.currentVolumeAttributesClassName is not nil",
                    attributes.present() ? "empty string" : "nil"));
  }
}

bool check_resized_resource(const Part& place, std::string_view name) {
  if (!place.must_be(formats::qualified_name, name)) return false;
  if (name == "storage" || !kube::is_native_resource(name)) return true;
  place.not_supported(name, {"storage"});
  return false;
}

void check_volume_claim_status(const Part& status) {
  for (const auto& amount : status.json()["capacity"].members())
    status["capacity"].entry(amount.key).non_negative_amount();
  const Part allocated = status["allocatedResources"];
  for (const auto& amount : allocated.json().members()) {
    if (check_resized_resource(allocated, amount.key)) allocated.entry(amount.key).non_negative_amount();
  }
  const Part states = status["allocatedResourceStatuses"];
  const Choices known = {"ControllerResizeInProgress", "ControllerResizeInfeasible", "NodeResizeInProgress",
                         "NodeResizeInfeasible", "NodeResizePending"};
  for (const auto& [name, state] : states.json().members()) {
    check_resized_resource(states, name);
    if (!is_one_of(state.str(), known)) states.not_supported(name, known);
  }
}

class VolumeClaimRules final : public StandardRules {
 public:
  VolumeClaimRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& claim, const Json& old, const Features& /*features*/) const override {
    if (!claim["status"].has("phase")) claim.set_at({"status", "phase"}, "Pending");
    if (!keeps_spec(claim, old)) default_volume_claim_spec(claim.edit("spec"));
    edit_member(claim, "status", [](Json& status) {
      round_resource_list(status, "capacity");
      round_resource_list(status, "allocatedResources");
    });
  }

 private:
  void prepare(Json& claim, const Json& old, WriteContext& /*context*/) const override {
    if (old.is_null()) claim.set("status", Json::map({{"phase", "Pending"}}));
    edit_member(claim, "spec", [&old](Json& spec) { mirror_data_sources(spec, old["spec"]); });
  }

  void check(const Part& claim, const Json& old, WriteContext& /*context*/) const override {
    if (!keeps_spec(claim.json(), old)) check_volume_claim_spec(claim["spec"], old["spec"]);
    if (!old.is_null()) check_volume_claim_change(claim, kube::Object(old));
  }

  void check_status(const Part& claim, const Json& /*old*/, WriteContext& /*context*/) const override {
    check_volume_claim_status(claim["status"]);
  }
};

}  // namespace

void check_access_modes(const Part& modes) {
  for (const Json& mode : modes.json().items())
    modes.holding(mode).one_of({"ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"});
  const auto is_other = [](const Json& mode) {
    return is_one_of(mode.str(), {"ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"});
  };
  if (modes.json().contains("ReadWriteOncePod") && std::ranges::any_of(modes.json().items(), is_other))
    modes.forbidden("may not use ReadWriteOncePod with other access modes");
}

void check_positive_size(const Part& size) {
  if (kube::Quantity::of(size.json()) <= kube::Quantity()) size.invalid("must be greater than zero");
}

void check_volume_claim_spec(const Part& spec, const Json& old) {
  spec["accessModes"].require("at least 1 access mode is required");
  check_label_selector(spec["selector"]);
  check_access_modes(spec["accessModes"]);
  const Part resources = spec["resources"];
  const Part storage = resources.entry("storage");
  if (const Part size = storage.holding(resources.json()["requests"]["storage"]); size.require())
    check_positive_size(size);
  spec["storageClassName"].must_be_if_set(formats::dns_subdomain);
  spec["volumeMode"].one_of_if_present({"Block", "Filesystem"});
  // Kubernetes lets be the group of a claim that already names one.
  for (const std::string_view source : {"dataSource", "dataSourceRef"})
    check_data_source(spec[source], !old["dataSourceRef"].has("apiGroup"));
  if (spec.has("dataSource") && spec.has("dataSourceRef") && spec.json()["dataSource"] != spec.json()["dataSourceRef"])
    spec.invalid(Json::map(), "must match dataSourceRef");
  spec["volumeAttributesClassName"].must_be_if_set(formats::dns_subdomain);
}

const KindRules& volume_claim_rules() {
  static const VolumeClaimRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
