#include <fmt/format.h>

#include "fakes/scripted/csi_driver.hpp"
#include "fakes/scripted/serving.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/announcement.hpp"
#include "src/plugin/mounting_node.hpp"

namespace fauxlet::fakes::scripted {
namespace {

/// The data is made when it is first needed, so that a PersistentVolume may name any handle.
Result<std::string> locate_scripted_volume(Files& files, const std::string& driver,
                                           const plugin::CsiStageRequest& volume) {
  const auto inline_volume = volume.volume_context.find("csi.storage.k8s.io/ephemeral");
  if (inline_volume != volume.volume_context.end() && inline_volume->second == "true") return "";
  const std::string name = replace_all(replace_all(volume.volume_id, "/", "~"), "..", "~~");
  const std::string path = fmt::format("/var/lib/csi/{}/{}", driver, name);
  if (files.type(path) != FileType::Missing) return path;
  const Result<> made = volume.capability.block ? write_atomically(files, path, "") : files.make_directories(path);
  if (!made) return made.error();
  return path;
}

Task<int> run_csi_node(Process& process, CsiDriverSpec spec) {
  plugin::CsiNodeInfo info{.node_id = process.hostname, .max_volumes = spec.max_volumes};
  if (spec.local) info.topology[spec.topology_label()] = process.hostname;
  plugin::MountingNode node(process, info, spec.stages,
                            std::bind_front(locate_scripted_volume, std::ref(process.files), spec.name));
  plugin::Announcement announcement(process.executor, {std::string(plugin::kCsiPluginType), spec.name, "", {"1.0.0"}});
  const auto serving = serve_in_registry(process, spec.name, {.registration = &announcement, .csi_node = &node});
  if (!serving) co_return 1;
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

std::vector<std::pair<kube::Resource, kube::Object>> csi_driver_objects(const CsiDriverSpec& spec) {
  kube::Object driver(kube::kCsiDrivers, {"", spec.name});
  driver.edit().set("spec", Json::map({{"attachRequired", spec.attaches},
                                       {"podInfoOnMount", true},
                                       {"storageCapacity", spec.capacity.has_value()},
                                       {"volumeLifecycleModes", Json::list({"Persistent", "Ephemeral"})}}));
  kube::Object storage_class(kube::kStorageClasses, {"", spec.name});
  storage_class.edit().set("provisioner", spec.name).set("volumeBindingMode", "WaitForFirstConsumer");
  if (spec.local) {
    const Json rule = Json::map({{"key", spec.topology_label()}, {"values", Json::list_from(spec.nodes)}});
    storage_class.edit().set("allowedTopologies",
                             Json::list({Json::map({{"matchLabelExpressions", Json::list({rule})}})}));
  }
  return {{kube::kCsiDrivers, driver}, {kube::kStorageClasses, storage_class}};
}

Program csi_node_program(CsiDriverSpec spec) {
  return [spec = std::move(spec)](Process& process) { return run_csi_node(process, spec); };
}

}  // namespace fauxlet::fakes::scripted
