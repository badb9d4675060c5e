#include <algorithm>

#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fauxlet/core/files.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_csi_source(const Part& csi) {
  check_csi_driver_name(csi["driver"]);
  csi["volumeHandle"].require();
  for (const std::string_view field :
       {"controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef"}) {
    if (!csi.has(field)) continue;
    csi[field]["name"].require(formats::dns_subdomain);
    csi[field]["namespace"].require(formats::dns_label);
  }
}

// Of several sources, Kubernetes blames all but the first: a hostPath before any other, and a CSI volume after all.
void check_sources_of_volume(const Part& spec) {
  const Json sources = kube::sources_of_volume(spec.json());
  std::vector<std::string_view> types;
  for (const auto& member : sources.members()) types.push_back(member.key);
  if (types.empty()) return spec.required("must specify a volume type");
  std::ranges::stable_sort(
      types, {}, [](std::string_view type) { return std::tuple(type != "hostPath", type == "csi", type == "local"); });
  const Part source = spec[types.front()];
  if (types.front() == "csi") {
    check_csi_source(source);
  } else if (types.front() == "local") {
    source["path"].require(formats::path_without_backsteps);
    if (!spec.has("nodeAffinity")) spec["nodeAffinity"].required("Local volume requires node affinity");
  } else {
    check_volume_source(spec, types.front(), VolumeHolder::PersistentVolume);
  }
  for (const std::string_view type : std::span(types).subspan(1)) forbid_further_source(spec, type);
}

void check_volume_spec(const Part& spec) {
  spec["accessModes"].require();
  check_access_modes(spec["accessModes"]);
  const Part capacity = spec["capacity"];
  capacity.require();
  if (!capacity.has("storage") || capacity.size() > 1) capacity.not_supported(capacity.json(), {"storage"});
  for (const auto& amount : capacity.json().members()) check_positive_size(capacity.entry(amount.key));
  const Part policy = spec["persistentVolumeReclaimPolicy"];
  policy.one_of({"Delete", "Recycle", "Retain"});
  if (spec["nodeAffinity"].has("required")) {
    check_node_selector(spec["nodeAffinity"]["required"]);
  } else if (spec.has("nodeAffinity")) {
    spec["nodeAffinity"]["required"].required("must specify required node constraints");
  }
  check_sources_of_volume(spec);
  if (spec["hostPath"]["path"].str().starts_with('/') && clean_path(spec["hostPath"]["path"].str()) == "/" &&
      policy.str() == "Recycle")
    policy.forbidden("may not be 'recycle' for a hostPath mount of '/'");
  spec["storageClassName"].must_be_if_set(formats::dns_subdomain);
  spec["volumeMode"].one_of({"Block", "Filesystem"});
  const Part attributes = spec["volumeAttributesClassName"];
  if (!attributes.present()) return;
  if (attributes.require("an empty string is disallowed")) attributes.must_be(formats::dns_subdomain);
  if (!spec.has("csi")) spec["csi"].required("has to be specified when using volumeAttributesClassName");
}

/// The volume of a pod, as it is described in an attachment.
void check_inline_volume_spec(const Part& spec) {
  spec.forbid({"claimRef", "capacity", "nodeAffinity", "storageClassName"},
              "may not be specified in the context of inline volumes");
  if (!spec.has("csi")) spec["csi"].required("has to be specified in the context of inline volumes");
  spec["accessModes"].require();
  check_access_modes(spec["accessModes"]);
  if (const Part policy = spec["persistentVolumeReclaimPolicy"]; policy.present() && policy.str() != "Retain")
    policy.forbidden("may only be Retain in the context of inline volumes");
  if (const Part mode = spec["volumeMode"]; mode.present() && mode.str() != "Filesystem")
    mode.forbidden("may not specify volumeMode other than Filesystem in the context of inline volumes");
  check_sources_of_volume(spec);
}

class VolumeRules final : public StandardRules {
 public:
  VolumeRules() : StandardRules({.returns_deleted_object = true}) {}

  void set_defaults(Json& volume, const Json& old, const Features& /*features*/) const override {
    if (!volume["status"].has("phase")) volume.set_at({"status", "phase"}, "Pending");
    if (keeps_spec(volume, old)) return;
    Json& spec = volume.edit("spec");
    default_if_zero(spec, "persistentVolumeReclaimPolicy", "Retain");
    default_if_absent(spec, "volumeMode", "Filesystem");
    default_volume_sources(spec);
    round_resource_list(spec, "capacity");
  }

  void prepare_status_update(Json& volume, const Json& old, WriteContext& context) const override {
    const Json& stamp = volume["status"]["lastPhaseTransitionTime"];
    const Json& old_stamp = old["status"]["lastPhaseTransitionTime"];
    if (volume["status"]["phase"] != old["status"]["phase"]) {
      if (stamp.is_null() || stamp == old_stamp) stamp_phase(volume, context);
    } else if (stamp.is_null()) {
      copy_member(volume.edit("status"), old["status"], "lastPhaseTransitionTime");
    }
  }

 private:
  static void stamp_phase(Json& volume, const WriteContext& context) {
    volume.set_at({"status", "lastPhaseTransitionTime"}, format_time(context.executor().now()));
  }

  void prepare(Json& volume, const Json& old, WriteContext& context) const override {
    if (!old.is_null()) return;
    volume.set("status", Json::map({{"phase", "Pending"}}));
    stamp_phase(volume, context);
  }

  void check(const Part& volume, const Json& old, WriteContext& context) const override {
    if (keeps_spec(volume.json(), old)) return;
    const Part spec = volume["spec"];
    check_volume_spec(spec);
    check_iscsi_name_length(spec["iscsi"]["targetportal"].holding(spec.json()["iscsi"]["targetPortal"]),
                            volume["metadata"]["name"].str(), spec.json()["iscsi"]);
    if (spec["persistentVolumeReclaimPolicy"].str() == "Recycle") {
      context.warnings.emplace_back(
          "spec.persistentVolumeReclaimPolicy: The Recycle reclaim policy is deprecated. Instead, the recommended "
          "approach is to use dynamic provisioning.");
    }
    if (old.is_null()) return;
    if (old["spec"].has("volumeAttributesClassName") && !spec.has("volumeAttributesClassName"))
      spec["volumeAttributesClassName"].forbidden("update from non-nil value to nil is forbidden");
    Json sources = kube::sources_of_volume(spec.json());
    if (!old["spec"]["csi"].has("controllerExpandSecretRef")) sources.erase_at({"csi", "controllerExpandSecretRef"});
    if (sources != kube::sources_of_volume(old["spec"]))
      spec["persistentvolumesource"].forbidden("spec.persistentvolumesource is immutable after creation");
    for (const std::string_view field : {"volumeMode", "nodeAffinity"}) {
      if (old["spec"].has(field)) volume[field].holding(spec.json()[field]).unchanged_from(old["spec"][field]);
    }
  }
};

class AttachmentRules final : public StandardRules {
 public:
  AttachmentRules() : StandardRules({.returns_deleted_object = true, .needs_resource_version = true}) {}

  void prepare_status_update(Json& attachment, const Json& old, WriteContext& context) const override {
    restore_metadata(attachment, old, {"annotations", "finalizers", "labels", "ownerReferences"});
    if (context.features().enabled("MutableCSINodeAllocatableCount")) return;
    for (const std::string_view failure : {"attachError", "detachError"})
      attachment.erase_at({"status", failure, "errorCode"});
  }

 private:
  void check(const Part& attachment, const Json& old, WriteContext& /*context*/) const override {
    const Part spec = attachment["spec"];
    if (!old.is_null()) spec.unchanged_from(old["spec"]);
    if (spec["attacher"].require() && old.is_null()) check_csi_driver_name(spec["attacher"]);
    const Part source = spec["source"];
    const char* const one = "must specify exactly one of inlineVolumeSpec and persistentVolumeName";
    const Part name = source["persistentVolumeName"];
    if (source.size() > 1) {
      source.forbidden(one);
    } else if (source.has("inlineVolumeSpec")) {
      check_inline_volume_spec(source["inlineVolumeSpec"]);
    } else if (source.require(one)) {
      name.require("must specify non empty persistentVolumeName");
    }
    if (name.present() && old.is_null()) name.must_be(formats::dns_subdomain);
    spec["nodeName"].must_be(formats::dns_subdomain);
  }

  void check_status(const Part& attachment, const Json& /*old*/, WriteContext& /*context*/) const override {
    for (const std::string_view failure : {"attachError", "detachError"}) {
      attachment["status"][failure]["message"].at_most_bytes(1024);
      attachment["status"][failure]["errorCode"].between(0, INT32_MAX);
    }
  }
};

}  // namespace

const KindRules& volume_rules() {
  static const VolumeRules rules;
  return rules;
}

const KindRules& volume_attachment_rules() {
  static const AttachmentRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
