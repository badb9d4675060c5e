#include "src/controllers/module/nodes/worker_pod.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "src/controllers/module/pod_parts.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr const char* kConfigAnnotation = "kmm.node.kubernetes.io/worker-config";
constexpr const char* kHashAnnotation = "kmm.node.kubernetes.io/worker-hash";
constexpr const char* kBootAnnotation = "kmm.node.kubernetes.io/worker-boot-id";
constexpr const char* kTolerationsAnnotation = "kmm.node.kubernetes.io/worker-tolerations";
constexpr const char* kVersionAnnotation = "kmm.node.kubernetes.io/worker-module-version";
constexpr const char* kOrderAnnotation = "kmm.node.kubernetes.io/modules-order";

/// Paths are arguments, so that the shell never reads a user's text as code.
constexpr const char* kCopyScript =
    R"(set -e; to=$1; shift; for from; do mkdir -p "$to$from"; cp -R "$from/." "$to$from"; done)";

const Json& modprobe_of(const Job& job) { return job.entry.config()["modprobe"]; }
const std::string& firmware_of(const Job& job) { return modprobe_of(job)["firmwarePath"].str(); }

std::string softdeps_of(const Job& job) {
  const std::vector<std::string> order = modprobe_of(job)["modulesLoadingOrder"].strings();
  std::string text;
  for (std::size_t i = 1; i < order.size(); ++i) text += fmt::format("softdep {} pre: {}\n", order[i - 1], order[i]);
  return text;
}

Json worker_annotations(const Job& job) {
  const Entry& entry = job.entry;
  Json annotations = Json::map({{kConfigAnnotation, to_yaml(entry.config())}, {kBootAnnotation, entry.boot_id()}});
  if (!entry.tolerations().empty()) annotations.set(kTolerationsAnnotation, to_yaml(entry.tolerations()));
  set_unless_empty(annotations, kVersionAnnotation, entry.version());
  set_unless_empty(annotations, kOrderAnnotation, softdeps_of(job));
  return annotations;
}

Json annotation_volume(std::string_view name, std::string_view annotation, std::string_view file) {
  Json item = Json::map({{"path", file}});
  item.set_at({"fieldRef", "fieldPath"}, fmt::format("metadata.annotations['{}']", annotation));
  return Json::map({{"name", name}, {"downwardAPI", Json::map({{"items", Json::list({item})}})}});
}

Json read_only_mount(std::string_view volume, std::string_view path) {
  return mount_of(volume, path).set("readOnly", true);
}

Json worker_resources() {
  return Json::map({{"requests", Json::map({{"cpu", "500m"}, {"memory", "64Mi"}})},
                    {"limits", Json::map({{"cpu", "1"}, {"memory", "128Mi"}})}});
}

Json extractor_container(const Job& job) {
  const Json& config = job.entry.config();
  const std::string modules = fmt::format("{}/lib/modules/{}", modprobe_of(job)["dirName"].str(), job.entry.kernel());
  Json command = Json::list({"/bin/sh", "-c", kCopyScript, "sh", kImageFiles, clean_path(modules)});
  if (!firmware_of(job).empty()) command.push(clean_path(firmware_of(job)));
  Json container = Json::map({{"name", "image-extractor"},
                              {"image", config["containerImage"]},
                              {"command", command},
                              {"resources", worker_resources()},
                              {"volumeMounts", Json::list({mount_of("tmp", kImageFiles)})}});
  set_unless_empty(container, "imagePullPolicy", config["imagePullPolicy"]);
  return container;
}

Json worker_privileges(const Job& job) {
  if (job.action == Action::Load && !firmware_of(job).empty()) return Json::map({{"privileged", true}});
  return Json::map({{"capabilities", Json::map({{"add", Json::list({"SYS_MODULE"})}})},
                    {"runAsUser", 0},
                    {"seLinuxOptions", Json::map({{"type", "spc_t"}})}});
}

Json worker_spec(const Job& job, const std::string& node, const std::string& worker_image) {
  Json volumes = Json::list({annotation_volume("config", kConfigAnnotation, "config.yaml"),
                             host_volume("lib-modules", "/lib/modules", "Directory"),
                             Json::map({{"name", "tmp"}, {"emptyDir", Json::map()}})});
  Json mounts =
      Json::list({read_only_mount("config", "/etc/kmm-worker"), read_only_mount("lib-modules", "/lib/modules"),
                  read_only_mount("lib-modules", "/host/lib/modules"), mount_of("tmp", kImageFiles)});
  if (!softdeps_of(job).empty()) {
    volumes.push(annotation_volume("modules-order", kOrderAnnotation, "softdep.conf"));
    mounts.push(read_only_mount("modules-order", "/etc/modprobe.d"));
  }
  if (!firmware_of(job).empty()) {
    volumes.push(host_volume("lib-firmware", kFirmwareDirectory, "DirectoryOrCreate"));
    mounts.push(mount_of("lib-firmware", kFirmwareDirectory));
  }
  const bool loads = job.action == Action::Load;
  const Json worker =
      Json::map({{"name", "worker"},
                 {"image", worker_image},
                 {"env", Json::list({Json::map({{"name", kBootVariable}, {"value", job.entry.boot_id()}})})},
                 {"args", Json::list({"kmod", loads ? "load" : "unload", "/etc/kmm-worker/config.yaml"})},
                 {"resources", worker_resources()},
                 {"securityContext", worker_privileges(job)},
                 {"terminationMessagePolicy", "FallbackToLogsOnError"},
                 {"volumeMounts", mounts}});
  // A taint is often the very reason for an unload.
  const Json tolerations =
      loads ? loading_tolerations(job.entry.tolerations()) : Json::list({Json::map({{"operator", "Exists"}})});
  Json spec = Json::map({{"nodeName", node},
                         {"restartPolicy", "OnFailure"},
                         {"serviceAccountName", job.entry.json()["serviceAccountName"]},
                         {"automountServiceAccountToken", false},
                         {"tolerations", tolerations},
                         {"initContainers", Json::list({extractor_container(job)})},
                         {"containers", Json::list({worker})},
                         {"volumes", volumes}});
  use_pull_secret(spec, job.entry.json()["imageRepoSecret"]);
  return spec;
}

}  // namespace

kube::Pod worker_pod(const Job& job, const NodeConfig& config, const std::string& worker_image) {
  const kube::Key owner = job.entry.module();
  kube::Object pod(kube::kPods, {owner.ns, fmt::format("kmm-worker-{}-{}", config.name(), owner.name)});
  pod.edit().set_at({"metadata", "labels"}, helper_labels(owner.name, "worker"));
  pod.set_label(kWorkerActionLabel, job.action == Action::Load ? "Load" : "Unload");
  pod.edit().set_at({"metadata", "annotations"}, worker_annotations(job));
  pod.edit().set("spec", worker_spec(job, config.name(), worker_image));
  pod.set_annotation(kHashAnnotation, fingerprint(pod.json()));
  pod.add_finalizer(kWorkerFinalizer);
  pod.set_controller(config);
  return pod;
}

Job job_of(const kube::Pod& pod) {
  const Json& annotations = pod.annotations();
  const auto parsed = [&](const char* key) { return parse_yaml(annotations[key].str()).value_or(Json()); };
  const Json config = parsed(kConfigAnnotation);
  if (!config.is_map() || pod.controller()["kind"] != kNodeConfigs.kind) return {};
  Json entry = Json::map({{"name", module_of(pod).name},
                          {"namespace", pod.ns()},
                          {"serviceAccountName", pod.spec()["serviceAccountName"]},
                          {"config", config},
                          {"bootId", annotations[kBootAnnotation].str()}});
  set_unless_empty(entry, "imageRepoSecret", pod.spec()["imagePullSecrets"].item(0));
  set_unless_empty(entry, "tolerations", parsed(kTolerationsAnnotation));
  set_unless_empty(entry, "version", annotations[kVersionAnnotation]);
  return {pod.labels()[kWorkerActionLabel] == "Load" ? Action::Load : Action::Unload, Entry(std::move(entry))};
}

bool is_same_worker(const kube::Pod& left, const kube::Pod& right) {
  return left.annotations()[kHashAnnotation] == right.annotations()[kHashAnnotation];
}

}  // namespace fauxlet::controllers::module
