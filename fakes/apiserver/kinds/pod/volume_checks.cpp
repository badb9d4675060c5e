#include <algorithm>
#include <set>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/storage/checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_file_mode(const Part& mode) {
  if (mode.integer() < 0 || mode.integer() > 0777)
    mode.invalid("must be a number between 0 and 0777 (octal), both inclusive");
}

void check_file_path(const Part& path) {
  if (path.require(formats::descending_path) && path.str().starts_with("..")) path.invalid("must not start with '..'");
}

void check_key_files(const Part& source) {
  for (const Part file : source["items"].items()) {
    file["key"].require();
    check_file_path(file["path"]);
    check_file_mode(file["mode"]);
  }
}

// Kubernetes reports these at the source, not at the item.
void check_downward_files(const Part& source) {
  for (const Json& item : source.json()["items"].items()) {
    const Part file = source.holding(item);
    check_file_path(file["path"]);
    check_downward_file(file);
    check_file_mode(file["mode"]);
  }
}

void check_projected_token(const Part& token, const Part& projected) {
  check_token_lifetime(token["expirationSeconds"]);
  check_file_path(projected["path"].holding(token.json()["path"]));
}

void check_projection(const Part& projected) {
  std::set<std::string_view> paths;
  for (const Part source : projected["sources"].items()) {
    for (const auto& [type, content] : source.json().members()) {
      const Part files = source[type];
      if (type == "serviceAccountToken") {
        check_projected_token(files, projected);
      } else if (type == "downwardAPI") {
        check_downward_files(files);
      } else {
        files["name"].require();
        check_key_files(files);
      }
      for (const Json& file : content["items"].items()) {
        const std::string& path = file["path"].str();
        if (!path.empty() && !paths.insert(path).second)
          projected.invalid(type == "downwardAPI" ? path : content["name"].str(), "conflicting duplicate paths");
      }
    }
    if (source.size() > 1) source.forbidden("may not specify more than 1 volume type per source");
  }
}

void check_host_path(const Part& source) {
  if (!source["path"].require()) return;
  source["path"].must_be(formats::path_without_backsteps);
  source["type"].one_of(
      {"", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"});
}

// Of several sources, Kubernetes blames all but the first in this order.
std::vector<std::string_view> source_types(const Json& volume) {
  std::vector<std::string_view> types;
  for (const auto& member : volume.members()) {
    if (member.key != "name") types.push_back(member.key);
  }
  const Choices order = {"emptyDir",
                         "hostPath",
                         "gitRepo",
                         "gcePersistentDisk",
                         "awsElasticBlockStore",
                         "secret",
                         "nfs",
                         "iscsi",
                         "glusterfs",
                         "flocker",
                         "persistentVolumeClaim",
                         "rbd",
                         "cinder",
                         "cephfs",
                         "quobyte",
                         "downwardAPI",
                         "fc",
                         "flexVolume",
                         "configMap",
                         "azureFile",
                         "vsphereVolume",
                         "photonPersistentDisk",
                         "portworxVolume",
                         "azureDisk",
                         "storageos",
                         "projected",
                         "scaleIO",
                         "csi"};
  std::ranges::stable_sort(types, {}, [&](std::string_view type) { return std::ranges::find(order, type); });
  return types;
}

void check_propagation(const Part& propagation, const Json& container) {
  propagation.one_of_if_present({"Bidirectional", "HostToContainer", "None"});
  if (propagation.str() == "Bidirectional" && !container["securityContext"]["privileged"].boolean()) {
    propagation.forbidden("Bidirectional mount propagation is available only to privileged containers");
  }
}

void check_recursive_read_only(const Part& setting, const Json& mount) {
  if (!setting.present() || !setting.one_of({"Disabled", "Enabled", "IfPossible"}) || setting.str() == "Disabled")
    return;
  if (!mount["readOnly"].boolean()) setting.forbidden("may only be specified when readOnly is true");
  if (mount.has("mountPropagation") && mount["mountPropagation"] != "None") {
    setting.forbidden("may only be specified when mountPropagation is None or not specified");
  }
}

bool check_volume_reference(const Part& name, const PodScope& pod) {
  name.require();
  if (std::ranges::find(pod.volumes, name.str()) != pod.volumes.end()) return true;
  name.not_found(name.str());
  return false;
}

void check_volume_devices(const Part& container, const PodScope& pod) {
  std::set<std::string_view> names;
  std::set<std::string_view> paths;
  const Json& mounts = container.json()["volumeMounts"];
  for (const Part device : container["volumeDevices"].items()) {
    const Part name = device["name"];
    const Json& volume = pod.spec["volumes"].item_with("name", name.str());
    if (check_volume_reference(name, pod) && !volume.has("persistentVolumeClaim") && !volume.has("ephemeral")) {
      name.invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode");
    }
    if (!name.empty() && !names.insert(name.str()).second) name.invalid("must be unique");
    if (!mounts.item_with("name", name.str()).is_null()) name.invalid("must not already exist in volumeMounts");
    const Part path = device["devicePath"];
    path.require();
    if (!paths.insert(path.str()).second) path.invalid("must be unique");
    if (!formats::path_without_backsteps(path.str()).empty()) path.invalid("can not contain backsteps ('..')");
    if (!mounts.item_with("mountPath", path.str()).is_null())
      path.invalid("must not already exist as a path in volumeMounts");
  }
}

}  // namespace

void check_token_lifetime(const Part& seconds) {
  if (seconds.integer() < 600) seconds.invalid("may not specify a duration less than 10 minutes");
  if (seconds.integer() > (std::int64_t{1} << 32))
    seconds.invalid("may not specify a duration larger than 2^32 seconds");
}

void check_volume_source(const Part& volume, std::string_view type, VolumeHolder holder) {
  const Part source = volume[type];
  check_file_mode(source["defaultMode"]);
  if (type == "emptyDir") {
    if (source["sizeLimit"].str().starts_with('-'))
      source["sizeLimit"].forbidden("SizeLimit field must be a valid resource quantity");
  } else if (type == "hostPath") {
    check_host_path(source);
  } else if (type == "secret" || type == "configMap") {
    source[type == "secret" ? "secretName" : "name"].require();
    check_key_files(source);
  } else if (type == "downwardAPI") {
    check_downward_files(source);
  } else if (type == "projected") {
    check_projection(source);
  } else if (type == "persistentVolumeClaim") {
    source["claimName"].require();
  } else if (type == "csi") {
    check_csi_driver_name(source["driver"]);
    if (const Part secret = source["nodePublishSecretRef"]["name"];
        source.has("nodePublishSecretRef") && secret.require())
      source["name"].must_be(formats::dns_subdomain, secret.str());
  } else if (type == "ephemeral") {
    const Part pattern = source["volumeClaimTemplate"];
    check_template_metadata(pattern["metadata"]);
    pattern.present() ? check_volume_claim_spec(pattern["spec"]) : pattern.required();
  } else if (type == "nfs") {
    source["server"].require();
    if (source["path"].require() && !source["path"].str().starts_with('/'))
      source["path"].invalid("must be an absolute path");
  } else {
    check_vendor_source(volume, type, holder);
  }
}

std::vector<std::string_view> check_volumes(const Part& volumes) {
  std::vector<std::string_view> sound;
  for (const Part volume : volumes.items()) {
    const std::size_t faults_before = volume.fault_count();
    const std::vector<std::string_view> types = source_types(volume.json());
    for (const std::string_view type : types) {
      if (type == types.front()) {
        check_volume_source(volume, type, VolumeHolder::Pod);
      } else {
        forbid_further_source(volume, type);
      }
    }
    const Part name = volume["name"];
    name.require(formats::dns_label);
    check_iscsi_name_length(name, name.str(), volume.json()["iscsi"]);
    if (std::ranges::find(sound, name.str()) != sound.end()) name.duplicate(name.str());
    if (volume.fault_count() == faults_before) sound.push_back(name.str());
  }
  return sound;
}

void check_volumes_of_pod(const Part& spec, const std::string& pod_name) {
  const Part volumes = spec["volumes"];
  for (const Part volume : volumes.items()) {
    if (!spec.has("serviceAccountName")) {
      for (const Part source : volume["projected"]["sources"].items())
        source.forbid({"serviceAccountToken"}, "must not be specified when serviceAccountName is not set");
    }
    const Part name = volume["name"];
    if (!volume.has("ephemeral") || pod_name.empty() || name.empty()) continue;
    const std::string claim = pod_name + "-" + name.str();
    for (const std::string& fault : formats::dns_subdomain(claim))
      name.invalid("PVC name " + quote(claim) + ": " + fault);
    for (const Part other : volumes.items()) {
      if (const Part used = other["persistentVolumeClaim"]["claimName"]; used.str() == claim)
        used.invalid("must not reference a PVC that gets created for an ephemeral volume");
    }
  }
}

void check_mounts(const Part& container, const PodScope& pod) {
  const Part mounts = container["volumeMounts"];
  std::set<std::string_view> paths;
  for (const Part mount : mounts.items()) {
    check_volume_reference(mount["name"], pod);
    const Part path = mount["mountPath"];
    const Json& devices = container.json()["volumeDevices"];
    if (!devices.item_with("name", mount.json()["name"].str()).is_null())
      mount["name"].invalid("must not already exist in volumeDevices");
    if (!devices.item_with("devicePath", path.str()).is_null())
      path.invalid("must not already exist as a path in volumeDevices");
    path.require();
    if (!paths.insert(path.str()).second) path.invalid("must be unique");
    if (mount.has("subPath") && mount.has("subPathExpr"))
      mount["subPathExpr"].invalid("subPathExpr and subPath are mutually exclusive");

    // Kubernetes leaves the index out of these paths.
    const Part unindexed = mounts.holding(mount.json());
    unindexed["subPath"].must_be_if_set(formats::descending_path);
    unindexed["subPathExpr"].must_be_if_set(formats::descending_path);
    check_propagation(unindexed["mountPropagation"], container.json());
    check_recursive_read_only(unindexed["recursiveReadOnly"], mount.json());
  }
  check_volume_devices(container, pod);
}

}  // namespace fauxlet::fakes::apiserver
