#include "sim/check/installation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/runtime/last_words.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::check {
namespace {

using fakes::runtime::ContainerState;
using fakes::runtime::ContainerStatus;

constexpr std::size_t kLastLines = 5;

bool mounts_registry(const kube::Pod& pod) {
  return std::ranges::any_of(pod.spec()["volumes"].items(), [](const Json& volume) {
    const std::string path = clean_path(volume["hostPath"]["path"].str());
    // Monitoring agents mount the whole node.
    return is_within(path, plugin::kKubeletRoot) && is_within(plugin::kRegistryDirectory, path);
  });
}

}  // namespace

std::set<std::string> traces_on(const fakes::host::Disk& disk) {
  std::set<std::string> paths;
  for (const std::string& top : disk.list("/").value_or({})) {
    if (top == "sys" || top == "proc") continue;
    for (const FileType type : {FileType::Regular, FileType::Directory, FileType::Socket}) {
      for (const std::string& path : disk.find("/" + top, type)) paths.insert(path);
    }
  }
  std::erase_if(paths, [](const std::string& path) {
    return is_within(path, "/var/lib/kubelet/pods") || is_within(path, "/var/log") || path.ends_with(".log");
  });
  return paths;
}

std::vector<kube::Pod> Installation::pods() const {
  std::vector<kube::Pod> plugins;
  std::vector<kube::Pod> naming_it;
  for (const kube::Pod pod : cluster_.objects().peek_all(kube::kPods)) {
    if (pod.finished() || pod.node_name().empty() || !mounts_registry(pod)) continue;
    plugins.push_back(pod);
    if (contains(pod.spec().dump(), driver_)) naming_it.push_back(pod);
  }
  return naming_it.empty() ? plugins : naming_it;
}

std::vector<kube::Pod> Installation::pods_on(const std::string& node) const {
  if (script_on(node) != nullptr) return {};
  std::vector<kube::Pod> found = pods();
  std::erase_if(found, [&](const kube::Pod& pod) { return pod.node_name() != node; });
  return found;
}

const fakes::runtime::PodState* Installation::state_of(const kube::Pod& pod) const {
  Machine* machine = cluster_.machine(pod.node_name());
  return machine != nullptr ? machine->runtime().pod(pod.uid()) : nullptr;
}

std::set<std::string> Installation::containers_on(const std::string& node) const {
  std::set<std::string> ids;
  for (const kube::Pod& pod : pods_on(node)) {
    const auto* state = state_of(pod);
    if (state == nullptr) continue;
    for (const ContainerStatus& container : state->containers) {
      const bool lasts = !pod.spec()["containers"].item_with("name", container.name).is_null();
      if (lasts && !container.inert && container.state == ContainerState::Running) ids.insert(container.id);
    }
  }
  return ids;
}

bool Installation::mounts_nri(const std::string& node) const {
  const std::string socket = fakes::host::Disk::canonical(plugin::kNriSocket);
  for (const kube::Pod& pod : pods_on(node)) {
    for (const Json& volume : pod.spec()["volumes"].items()) {
      const std::string path = fakes::host::Disk::canonical(volume["hostPath"]["path"].str());
      if (path == socket || path == parent_path(socket)) return true;
    }
  }
  return false;
}

Part* Installation::script_on(const std::string& node) const {
  const std::vector<Part*> parts =
      cluster_.parts(fakes::ComponentId::of_plugin(fakes::ComponentId::Kind::Driver, driver_, node));
  return parts.empty() ? nullptr : parts.front();
}

std::set<std::string> Installation::nodes_like(const std::string& node) const {
  std::set<std::string> nodes{node};
  for (const auto& [name, machine] : cluster_.machines()) {
    if (const Part* script = script_on(name); script != nullptr && script->running()) nodes.insert(name);
  }
  // Where several plugins share the node, another's DaemonSet may reach further than this driver's.
  const std::vector<kube::Pod> here = pods_on(node);
  if (here.size() != 1 || here.front().controller().is_null()) return nodes;
  for (const kube::Pod& pod : pods()) {
    if (pod.controller()["uid"] == here.front().controller()["uid"]) nodes.insert(pod.node_name());
  }
  return nodes;
}

std::vector<kube::ResourceSlice> Installation::slices() const {
  std::vector<kube::ResourceSlice> found;
  for (const kube::ResourceSlice slice : cluster_.objects().peek_all(kube::kResourceSlices)) {
    if (slice.driver() == driver_) found.push_back(slice);
  }
  return found;
}

std::vector<kube::ResourceSlice> Installation::slices_of(const std::string& node) const {
  std::vector<kube::ResourceSlice> found = slices();
  std::erase_if(found, [&](const kube::ResourceSlice& slice) { return slice.node_name() != node; });
  return found;
}

std::vector<Json> Installation::devices_for(const std::string& node) const {
  std::vector<Json> devices;
  for (const kube::ResourceSlice& slice : slices()) {
    if (slice.node_name().empty() || slice.node_name() == node)
      devices.insert(devices.end(), slice.devices().begin(), slice.devices().end());
  }
  return devices;
}

std::set<std::string> Installation::inert_images() const {
  std::set<std::string> images;
  for (const kube::Pod& pod : pods()) {
    const auto* state = state_of(pod);
    if (state == nullptr || !pod.ready() || !std::ranges::all_of(state->containers, &ContainerStatus::inert)) return {};
    for (const Json& container : pod.containers()) images.insert(container["image"].str());
  }
  return images;
}

std::vector<std::string> Installation::last_words(const std::string& node) const {
  std::vector<std::string> lines;
  const std::vector<kube::Pod> plugins = node.empty() ? pods() : pods_on(node);
  for (const kube::Pod& pod : plugins) {
    const auto* state = state_of(pod);
    if (state == nullptr || pod.node_name() != plugins.front().node_name()) continue;
    for (const ContainerStatus& container : state->containers) {
      const std::vector<std::string> log =
          fakes::runtime::last_words(cluster_.machine(pod.node_name())->runtime().log(container.id), kLastLines);
      const bool ended = container.state == ContainerState::Exited;
      if (log.empty() && !ended) continue;
      lines.push_back(fmt::format("log of {}/{}{}:", pod.key().str(), container.name,
                                  ended ? fmt::format(", which exited with {}", container.exit_code) : ""));
      for (const std::string& line : log) lines.push_back("  " + line);
    }
  }
  return lines;
}

}  // namespace fauxlet::sim::check
