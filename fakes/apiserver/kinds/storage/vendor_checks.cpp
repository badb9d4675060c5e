#include <algorithm>
#include <array>
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_partition(const Part& disk, VolumeHolder /*holder*/) {
  if (const Part partition = disk["partition"]; partition.integer() != 0) partition.between(1, 255);
}

void check_secret_reference(const Part& source, VolumeHolder holder) {
  if (!source.has("secretRef")) return;
  source["secretRef"]["name"].require();
  if (holder == VolumeHolder::PersistentVolume) source["secretRef"]["namespace"].require();
}

void check_iscsi_name(const Part& name, VolumeHolder holder) {
  static const Regex kForms =
      Regex::of(R"(iqn\.\d{4}-\d\d\.[[:alnum:].-]+:[^,;*&$|\s]+$|^eui.[[:alnum:]]{16}$|^naa.[[:alnum:]]{32}$)");
  const bool known = is_one_of(name.str().substr(0, 3), {"iqn", "eui", "naa"});
  if (known && kForms.search(name.str())) return;
  name.invalid(known || holder != VolumeHolder::Pod ? "must be valid format"
                                                    : "must be valid format starting with iqn, eui, or naa");
}

void check_iscsi(const Part& iscsi, VolumeHolder holder) {
  if (!iscsi["iqn"].empty()) check_iscsi_name(iscsi["iqn"], holder);
  if (iscsi.has("initiatorName"))
    check_iscsi_name(iscsi["initiatorname"].holding(iscsi.json()["initiatorName"]), holder);
  iscsi["lun"].between(0, 255);
  if (iscsi.has("secretRef")) {
    if (holder == VolumeHolder::PersistentVolume) iscsi["secretRef"]["name"].require();
  } else if (iscsi.has("chapAuthDiscovery") || iscsi.has("chapAuthSession")) {
    iscsi["secretRef"].required();
  }
}

void check_fibre_channel(const Part& channel, VolumeHolder /*holder*/) {
  const Part targets = channel["targetWWNs"];
  if (!channel.has("wwids")) targets.require("must specify either targetWWNs or wwids, but not both");
  if (targets.empty()) return;
  if (channel.has("wwids")) targets.invalid("targetWWNs and wwids can not be specified simultaneously");
  if (!channel.has("lun")) channel["lun"].required("lun is required if targetWWNs is specified");
  channel["lun"].between(0, 255);
}

void check_quobyte(const Part& quobyte, VolumeHolder /*holder*/) {
  static const Regex kPairs = Regex::of(R"(^((\[[^\[\],]*\]|[^\[\]:,]*):[^\[\]:,]*,)+$)");
  constexpr std::string_view kRule = "must be a host:port pair or multiple pairs separated by commas";
  const Part registry = quobyte["registry"];
  if (!registry.require(kRule)) return;
  if (quobyte["tenant"].str().size() > 64)
    return quobyte["tenant"].required("must be a UUID and may not exceed a length of 64 characters");
  if (!kPairs.search(registry.str() + ",")) registry.invalid(std::string(kRule));
}

void check_flocker(const Part& flocker, VolumeHolder /*holder*/) {
  if (flocker.require("one of datasetName and datasetUUID is required") && flocker.size() > 1)
    flocker.invalid("resource", "datasetName and datasetUUID can not be specified simultaneously");
  if (contains(flocker["datasetName"].str(), "/")) flocker["datasetName"].invalid("must not contain '/'");
}

void check_flex_options(const Part& flex, VolumeHolder /*holder*/) {
  for (const auto& option : flex.json()["options"].members()) {
    const std::string_view key = option.key;
    const std::string domain = "." + to_lower(key.substr(0, key.find('/')));
    if (domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io"))
      flex["options"].entry(key).invalid(key, "kubernetes.io and k8s.io namespaces are reserved");
  }
}

void check_azure_disk(const Part& disk, VolumeHolder /*holder*/) {
  disk["cachingMode"].one_of({"None", "ReadOnly", "ReadWrite"});
  disk["kind"].one_of({"Dedicated", "Managed", "Shared"});
  const bool managed = disk["kind"].str() == "Managed";
  const Part address = disk["diskURI"];
  if (address.str().starts_with(managed ? "/subscriptions/" : "https://")) return;
  address.not_supported(
      address.str(),
      {managed ? "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}"
               : "https://{account-name}.blob.windows.net/{container-name}/{disk-name}.vhd"});
}

void check_azure_file(const Part& file, VolumeHolder /*holder*/) {
  if (file.has("secretNamespace")) file["secretNamespace"].require();
}

void check_gluster(const Part& gluster, VolumeHolder /*holder*/) {
  const Part home = gluster["endpointsNamespace"];
  if (home.present() && home.empty())
    home.invalid("if the endpointnamespace is set, it must be a valid namespace name");
  home.must_be_if_set(formats::dns_label);
}

void check_git_directory(const Part& repository, VolumeHolder /*holder*/) {
  repository["directory"].must_be(formats::descending_path);
}

void check_storage_os(const Part& source, VolumeHolder holder) {
  source["volumeName"].must_be_if_set(formats::dns_label);
  source["volumeNamespace"].must_be_if_set(formats::dns_label);
  check_secret_reference(source, holder);
}

struct Vendor {
  std::string_view type;
  std::array<std::string_view, 3> required;
  void (*check)(const Part& source, VolumeHolder holder) = nullptr;
};

constexpr Vendor kVendors[] = {
    {"awsElasticBlockStore", {"volumeID"}, check_partition},
    {"azureDisk", {"diskName", "diskURI"}, check_azure_disk},
    {"azureFile", {"secretName", "shareName"}, check_azure_file},
    {"cephfs", {"monitors"}},
    {"cinder", {"volumeID"}, check_secret_reference},
    {"fc", {}, check_fibre_channel},
    {"flexVolume", {"driver"}, check_flex_options},
    {"flocker", {}, check_flocker},
    {"gcePersistentDisk", {"pdName"}, check_partition},
    {"gitRepo", {"repository"}, check_git_directory},
    {"glusterfs", {"endpoints", "path"}, check_gluster},
    {"iscsi", {"targetPortal", "iqn"}, check_iscsi},
    {"photonPersistentDisk", {"pdID"}},
    {"portworxVolume", {"volumeID"}},
    {"quobyte", {"volume"}, check_quobyte},
    {"rbd", {"monitors", "image"}},
    {"scaleIO", {"gateway", "system", "volumeName"}},
    {"storageos", {"volumeName"}, check_storage_os},
    {"vsphereVolume", {"volumePath"}},
};

}  // namespace

void check_vendor_source(const Part& volume, std::string_view type, VolumeHolder holder) {
  const Part source = volume[type == "gcePersistentDisk" ? "persistentDisk" : type].holding(volume.json()[type]);
  for (const Vendor& vendor : kVendors) {
    if (vendor.type != type) continue;
    for (const std::string_view member : vendor.required) {
      if (!member.empty()) source[member].require();
    }
    if (vendor.check != nullptr) vendor.check(source, holder);
  }
}

void forbid_further_source(const Part& volume, std::string_view type) {
  // Kubernetes spells these two so here.
  if (type == "cephfs") type = "cephFS";
  if (type == "downwardAPI") type = "downwarAPI";
  volume[type].forbidden("may not specify more than 1 volume type");
}

void check_iscsi_name_length(const Part& place, std::string_view volume_name, const Json& iscsi) {
  if (!iscsi.has("initiatorName") || volume_name.size() + iscsi["targetPortal"].str().size() < 64) return;
  place.invalid(
      "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is "
      "specified.");
}

}  // namespace fauxlet::fakes::apiserver
