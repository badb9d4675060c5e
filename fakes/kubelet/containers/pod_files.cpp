#include "fakes/kubelet/containers/pod_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fakes/kubelet/containers/environment.hpp"
#include "fakes/platform/outside.hpp"
#include "fakes/platform/pod_hostname.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr std::size_t kLongestTerminationMessage = 4096;
constexpr std::size_t kLongestLogExcerpt = 2048;

struct HostPathType {
  std::string_view name;
  FileType type;
  std::string_view noun;
};

constexpr std::array<HostPathType, 7> kHostPathTypes{{
    {"Directory", FileType::Directory, "directory"},
    {"DirectoryOrCreate", FileType::Directory, "directory"},
    {"File", FileType::Regular, "file"},
    {"FileOrCreate", FileType::Regular, "file"},
    {"Socket", FileType::Socket, "socket file"},
    {"CharDevice", FileType::CharDevice, "character device"},
    {"BlockDevice", FileType::BlockDevice, "block device"},
}};

/// "configMap", "emptyDir" and so on.
std::string volume_kind(const Json& volume) {
  for (const auto& [key, value] : volume.members()) {
    if (key != "name") return key;
  }
  return "emptyDir";
}

std::string plugin_directory(const std::string& kind) {
  if (kind == "emptyDir") return "kubernetes.io~empty-dir";
  return kind == "downwardAPI" ? "kubernetes.io~downward-api" : "kubernetes.io~" + to_lower(kind);
}

host::Propagation propagation_of(const Json& mount) {
  if (mount["mountPropagation"] == "Bidirectional") return host::Propagation::BothWays;
  return mount["mountPropagation"] == "HostToContainer" ? host::Propagation::FromNode : host::Propagation::None;
}

Result<> put_file(Files& files, const std::string& path, std::string content) {
  const Result<> made = files.make_directories(parent_path(path));
  return made ? files.write(path, std::move(content)) : made;
}

Result<std::string> sub_path_of(const Json& mount, const Variables& variables) {
  if (mount["subPathExpr"].empty()) return mount["subPath"].str();
  Variables filled = variables;
  std::erase_if(filled, [](const auto& variable) { return variable.second.empty(); });
  std::string path = expand(mount["subPathExpr"].str(), filled);
  if (const std::size_t left = path.find("$("); left != std::string::npos && contains(path.substr(left), ")")) {
    return Error{"missing value for " + path.substr(left + 2, path.find(')', left) - left - 2)};
  }
  if (path.starts_with('/')) return Error{fmt::format("error SubPath `{}` must not be an absolute path", path)};
  if (contains("/" + path + "/", "/../")) {
    return Error{fmt::format("unable to provision SubPath `{}`: must not contain '..'", path)};
  }
  return path;
}

/// A runtime cannot make the places for other mounts inside a volume that is read-only, so the kubelet does.
Result<> make_places_within(Files& files, const std::string& source, const Json& outer, const Json& container) {
  const std::string top = clean_path("/" + outer["mountPath"].str());
  for (const Json& mount : container["volumeMounts"].items()) {
    const std::string target = clean_path("/" + mount["mountPath"].str());
    if (target == top || !is_within(target, top)) continue;
    const std::string place = join_path(source, target.substr(top.size()));
    if (files.type(place) != FileType::Missing) continue;
    if (const Result<> made = files.make_directories(place); !made) return made;
  }
  return {};
}

std::string hosts_file(const PodInputs& around) {
  const Json& spec = around.pod.spec();
  std::string text = "# Kubernetes-managed hosts file.\n127.0.0.1\tlocalhost\n";
  if (!around.pod.host_network()) {
    const std::string qualified = qualified_hostname(around.pod);
    text +=
        fmt::format("{}\t{}{}\n", around.pod_ip, qualified.empty() ? "" : qualified + "\t", short_hostname(around.pod));
  }
  for (const Json& alias : spec["hostAliases"].items()) {
    text += fmt::format("{}\t{}\n", alias["ip"].str(), join(alias["hostnames"].strings(), "\t"));
  }
  return text;
}

std::string tail_of(const std::string& text, std::size_t length) {
  return text.substr(text.size() - std::min(text.size(), length));
}

}  // namespace

Result<> check_host_path(const Json& host_path, Files& files) {
  const std::string& path = host_path["path"].str();
  const auto* wanted = std::ranges::find(kHostPathTypes, host_path["type"].str(), &HostPathType::name);
  if (wanted == kHostPathTypes.end() || files.type(path) == wanted->type) return {};
  if (files.type(path) == FileType::Missing && wanted->name.ends_with("OrCreate")) {
    return wanted->type == FileType::Directory ? files.make_directories(path) : files.write(path, "");
  }
  return Error{fmt::format("hostPath type check failed: {} is not a {}", path, wanted->noun)};
}

bool is_mounted(const kube::Pod& pod, const std::string& volume) {
  return kube::containers_use(pod, "volumeMounts", volume) || kube::containers_use(pod, "volumeDevices", volume);
}

std::string empty_dirs_of(const std::string& pod_uid) {
  return fmt::format("{}/{}/volumes/{}", kPodsDirectory, pod_uid, plugin_directory("emptyDir"));
}

PodFiles::PodFiles(Context& context, const std::string& pod_uid)
    : context_(context), directory_(join_path(kPodsDirectory, pod_uid)) {}

bool PodFiles::set_up_volumes(const PodInputs& around) {
  bool complete = true;
  for (const Json& spec : around.pod.spec()["volumes"].items()) {
    const std::string& name = spec["name"].str();
    if (is_managed_volume(spec) || !is_mounted(around.pod, name) || (volumes_.contains(name) && !has_content(spec)))
      continue;
    const Result<> done = set_up(spec, around);
    if (done) continue;
    context_.events.warning(
        around.pod, "FailedMount",
        fmt::format("MountVolume.SetUp failed for volume {} : {}", quote(name), done.error().message));
    complete = complete && volumes_.contains(name);
  }
  return complete;
}

Result<> PodFiles::set_up(const Json& spec, const PodInputs& around) {
  const std::string& name = spec["name"].str();
  const std::string kind = volume_kind(spec);
  if (kind == "hostPath") {
    const Result<> checked = check_host_path(spec["hostPath"], context_.host.files());
    if (checked) volumes_[name].path = spec["hostPath"]["path"].str();
    return checked;
  }

  if (const Result<> fetched = has_token(spec) ? fetch_token(around) : Result<>(); !fetched) return fetched;
  auto wanted = content_of(spec, around, token_);
  if (!wanted) return wanted.error();
  const auto known = volumes_.find(name);
  if (known != volumes_.end() && known->second.files == *wanted) return {};

  Volume volume{fmt::format("{}/volumes/{}/{}", directory_, plugin_directory(kind), name), has_content(spec),
                std::move(*wanted)};
  if (const Result<> written = write_files(volume); !written) return written;
  if (!volume.projected && kind != "emptyDir") {
    context_.platform.record(
        NotModelled{fmt::format("{} volumes are not modelled: each is an empty directory.", kind)});
  }
  volumes_[name] = std::move(volume);
  return {};
}

Result<> PodFiles::fetch_token(const PodInputs& around) {
  if (!token_.empty()) return {};
  const kube::Pod& pod = around.pod;
  if (!around.service_account) {
    return Error{fmt::format("failed to fetch token: serviceaccounts {} not found",
                             quote(pod.spec()["serviceAccountName"].str()))};
  }
  Outside* outside = context_.platform.outside();
  if (outside == nullptr || !outside->runs_programs()) {
    token_ = fmt::format("system:serviceaccount:{}:{}", pod.ns(), pod.spec()["serviceAccountName"].str());
    return {};
  }
  auto token = outside->token_for(pod, "");
  if (!token) return Error{"failed to fetch token: " + token.error().message};
  token_ = std::move(*token);
  return {};
}

Result<> PodFiles::write_files(const Volume& volume) {
  Files& files = context_.host.files();
  const bool updating = volume.projected && files.type(volume.path) == FileType::Directory;
  Result<> outcome = files.make_directories(volume.path);
  if (updating) {
    for (const std::string& path : context_.host.disk().find(volume.path, FileType::Regular)) {
      if (outcome && !volume.files.contains(path.substr(volume.path.size() + 1))) outcome = files.remove(path);
    }
  }
  for (const auto& [path, file] : volume.files) {
    if (outcome) outcome = put_volume_file(join_path(volume.path, path), file);
  }
  return outcome;
}

Result<> PodFiles::put_volume_file(const std::string& path, const VolumeFile& file) {
  Files& files = context_.host.files();
  Result<> written;
  if (files.type(path) == FileType::Missing) {
    written = put_file(files, path, file.text);
  } else if (const auto present = files.read(path); !present || *present != file.text) {
    written = write_atomically(files, path, file.text);
  }
  // Only outside programs notice modes.
  if (!written || context_.platform.outside() == nullptr) return written;
  return context_.host.disk().set_mode(path, file.mode);
}

void PodFiles::adopt(const MountedVolumes& mounted) {
  for (const auto& [name, volume] : mounted) volumes_[name] = {.path = volume.path, .read_only = volume.read_only};
}

void PodFiles::tear_down_volumes() {
  volumes_.clear();
  for (const char* part : {"volumes", "volumeDevices", "volume-subpaths"}) {
    const Result<> removed = context_.host.files().remove(join_path(directory_, part));
    if (!removed) context_.executor.log("cannot tear down volumes: " + removed.error().message);
  }
}

Result<> PodFiles::add_mounts(const Json& container, const PodInputs& around, runtime::ContainerConfig& config) {
  const auto mounts = container["volumeMounts"].items();
  for (std::size_t index = 0; index < mounts.size(); ++index) {
    const Json& mount = mounts[index];
    auto source = source_of(mount, index, config);
    if (!source) return source.error();
    const std::string& target = mount["mountPath"].str();
    const Volume& volume = volumes_.at(mount["name"].str());
    if (volume.projected && *source == volume.path) {
      if (const Result<> made = make_places_within(context_.host.files(), *source, mount, container); !made)
        return made;
    }
    const bool read_only = mount["readOnly"].boolean() || volume.projected || volume.read_only;
    config.mounts.push_back(
        {target.starts_with('/') ? target : "/" + target, std::move(*source), read_only, propagation_of(mount)});
  }

  for (const Json& device : container["volumeDevices"].items()) {
    const Volume& volume = volumes_.at(device["name"].str());
    config.mounts.push_back({device["devicePath"].str(), volume.path, volume.read_only});
  }

  Files& files = context_.host.files();
  if (container["volumeMounts"].item_with("mountPath", "/etc/hosts").is_null()) {
    config.mounts.push_back({"/etc/hosts", directory_ + "/etc-hosts", false});
    if (const Result<> put = put_volume_file(config.mounts.back().host_path, {hosts_file(around)}); !put) return put;
  }
  if (container["terminationMessagePath"].empty()) return {};
  const std::string log = fmt::format("{}/containers/{}/{:08x}", directory_, config.name, config.attempt);
  config.mounts.push_back({container["terminationMessagePath"].str(), log, false});
  config.annotations = Json::map({{"terminationLog", log}, {"policy", container["terminationMessagePolicy"]}});
  return put_file(files, log, "");
}

Result<std::string> PodFiles::source_of(const Json& mount, std::size_t index, const runtime::ContainerConfig& config) {
  const std::string& name = mount["name"].str();
  const auto found = volumes_.find(name);
  if (found == volumes_.end()) {
    return Error{fmt::format("cannot find volume {} to mount into container {}", quote(name), quote(config.name))};
  }
  const Volume& volume = found->second;
  const auto sub_path = sub_path_of(mount, config.env);
  if (!sub_path) return sub_path.error();
  if (sub_path->empty()) return volume.path;

  Files& files = context_.host.files();
  const std::string part = join_path(volume.path, *sub_path);
  std::string source = part;
  Result<> made;
  if (volume.projected) {
    // A copy, since a part of a projected volume is never brought up to date.
    source = fmt::format("{}/volume-subpaths/{}/{}/{}", directory_, name, config.name, index);
    made = files.remove(source);
    for (const auto& [path, content] : volume.files) {
      const std::string file = join_path(volume.path, path);
      if (made && is_within(file, part)) made = put_volume_file(source + file.substr(part.size()), content);
    }
  }
  if (made && files.type(source) == FileType::Missing) made = files.make_directories(source);
  if (made) return source;
  return Error{
      fmt::format("failed to prepare subPath for volumeMount {} of container {}", quote(name), quote(config.name))};
}

std::string PodFiles::termination_message(const runtime::ContainerStatus& instance) const {
  const std::string written = context_.host.files().read(instance.annotations["terminationLog"].str()).value_or("");
  if (written.empty() && instance.exit_code != 0 && instance.annotations["policy"] == "FallbackToLogsOnError") {
    return tail_of(context_.runtime.log(instance.id), kLongestLogExcerpt);
  }
  return tail_of(written, kLongestTerminationMessage);
}

}  // namespace fauxlet::fakes::kubelet
