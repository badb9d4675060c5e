#include "fakes/kubelet/volumes/pod_volume.hpp"

#include <fmt/format.h>

#include "fakes/host/mounting.hpp"
#include "fakes/kubelet/containers/pod_files.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

Result<> check_claim_is_usable(const kube::ApiResult<kube::Object>& claim) {
  if (!claim) return Error{"failed to fetch PVC from API server: " + claim.error().message};
  // A claim that has its finalizer stays for as long as the pod does.
  if (claim->deleting() && !claim->has_finalizer(kube::kClaimProtection)) return Error{"PVC is being deleted"};
  if (claim->status()["phase"] != "Bound") return Error{"PVC is not bound"};
  return {};
}

Result<> check_volume_is_bound_to(const kube::ApiResult<kube::Object>& volume, const kube::Object& claim) {
  const std::string& name = kube::volume_name_of(claim);
  if (!volume) return Error{fmt::format("failed to fetch PV {} from API server: {}", name, volume.error().message)};
  const Json& reference = volume->spec()["claimRef"];
  if (reference.is_null()) return Error{fmt::format("found PV object {} but it has a nil pv.Spec.ClaimRef", name)};
  if (reference["uid"] == claim.uid()) return {};
  return Error{fmt::format("found PV object {} but its pv.Spec.ClaimRef.UID {} does not point to claim.UID {}", name,
                           reference["uid"].str(), claim.uid())};
}

MountResult mount_local(Context& context, const PodVolume& wanted) {
  const std::string& path = wanted.volume.spec()["local"]["path"].str();
  const FileType type = context.host.disk().type(path);
  if (wanted.block()) {
    if (type == FileType::BlockDevice) return path;
    const char* const why = type == FileType::Missing ? "no such file or directory" : "not a block device";
    return MountFailure{"MapVolume.EvalHostSymlinks", fmt::format("lstat {}: {}", path, why)};
  }
  const auto refused = [](std::string why) {
    return MountFailure{"MountVolume.NewMounter initialization", std::move(why)};
  };
  if (type == FileType::Missing) return refused(fmt::format("path {} does not exist", quote(path)));
  if (type != FileType::Directory && type != FileType::BlockDevice)
    return refused("only directory and block device are supported");

  const std::string target = wanted.directory("local-volume");
  if (context.host.disk().mounts().at(target) != nullptr) return target;
  Files& files = context.host.files();
  if (const Result<> made = files.make_directories(target); !made)
    return MountFailure{"MountVolume.SetUp", made.error().message};
  const host::MountOutcome mounted = host::mount_for(
      context.host, files,
      {.source = path, .target = target, .bind = type == FileType::Directory, .read_only = wanted.read_only()});
  if (!mounted) return MountFailure{"MountVolume.SetUp", "mount failed: " + host::reason_of(mounted.error())};
  return target;
}

}  // namespace

std::string PodVolume::directory(std::string_view plugin) const {
  return fmt::format("{}/{}/{}/kubernetes.io~{}/{}", kPodsDirectory, pod.uid(), block() ? "volumeDevices" : "volumes",
                     plugin, name());
}

Task<Result<PodVolume>> resolve_volume(kube::Client& api, kube::Pod pod, Json entry) {
  PodVolume found{pod, entry};
  if (entry.has("csi")) co_return found;
  const kube::Key key{pod.ns(), kube::claim_name_of(pod, entry)};
  const auto claim = co_await api.get(kube::kPersistentVolumeClaims, key);
  if (const Result<> usable = check_claim_is_usable(claim); !usable)
    co_return Error{fmt::format("error processing PVC {}: {}", key.str(), usable.error().message)};
  if (const Result<> own = kube::check_made_for(*claim, pod); entry.has("ephemeral") && !own) co_return own.error();

  const kube::Key volume_key{"", kube::volume_name_of(*claim)};
  const auto volume = co_await api.get(kube::kPersistentVolumes, volume_key);
  if (const Result<> bound = check_volume_is_bound_to(volume, *claim); !bound)
    co_return Error{fmt::format("error processing PVC {}: {}", key.str(), bound.error().message)};
  found.volume = *volume;
  const std::string& name = entry["name"].str();
  const char* const wrong_list = found.block() ? "volumeMounts" : "volumeDevices";
  if (kube::containers_use(pod, wrong_list, name)) {
    co_return Error{fmt::format("volume {} has volumeMode {}, but is specified in {}", name,
                                volume->spec()["volumeMode"].str(), wrong_list)};
  }
  co_return found;
}

MountResult mount_without_driver(Context& context, const PodVolume& wanted) {
  const Json& spec = wanted.volume.spec();
  if (spec.has("local")) return mount_local(context, wanted);
  if (spec.has("hostPath")) {
    if (wanted.block()) return MountFailure{"MapVolume.FindMapperPluginBySpec", "hostPath has no block volumes"};
    if (!spec["mountOptions"].empty())
      return MountFailure{"MountVolume.MountOptionSupport check",
                          "mount options are not supported for this volume type"};
    const Result<> checked = check_host_path(spec["hostPath"], context.host.files());
    if (!checked) return MountFailure{"MountVolume.SetUp", checked.error().message};
    return spec["hostPath"]["path"].str();
  }
  const Json sources = kube::sources_of_volume(spec);
  const std::string& type = sources.members().front().key;
  context.platform.record(NotModelled{fmt::format("{} volumes are not modelled: each is an empty directory.", type)});
  const Result<> made = context.host.files().make_directories(wanted.directory(to_lower(type)));
  if (!made) return MountFailure{"MountVolume.SetUp", made.error().message};
  return wanted.directory(to_lower(type));
}

void unmount_without_driver(Context& context, const std::string& pod_uid) {
  const std::string local = fmt::format("{}/{}/volumes/kubernetes.io~local-volume", kPodsDirectory, pod_uid);
  for (const host::MountTable::Entry& mount : context.host.disk().mounts().within(local))
    std::ignore = host::unmount_for(context.host, context.host.files(), mount.target);
}

}  // namespace fauxlet::fakes::kubelet
