#include "fauxlet/cdi/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/cdi/schema.hpp"

namespace fauxlet::cdi {

namespace {

Result<Spec> load_spec(std::string_view path, const Result<std::string>& text, std::string_view newest_version) {
  if (!path.ends_with(".json") && !path.ends_with(".yaml")) return Error{"only .json and .yaml files are read"};
  if (!text) return text.error();
  return parse_spec(*text, newest_version);
}

/// Whether a file that does not count was meant to define a device, as far as one can tell.
bool meant_for(const std::string& text, const DeviceId& id) {
  const Json document = parse_document(text).value_or(Json());
  if (!document.has("kind")) return contains(text, id.kind);
  if (document["kind"] != id.kind) return false;
  const auto could_be_it = [&](const Json& device) {
    const Json& name = device["name"];
    return name.is_null() || name == id.name || name.dump() == id.name;
  };
  return document["devices"].items().empty() || std::ranges::any_of(document["devices"].items(), could_be_it);
}

Result<> check_host_device(const DeviceNode& device, const Files& node) {
  if (device.type == "p" || (!device.type.empty() && device.major != 0)) return {};
  const std::string& path = device.host_path.empty() ? device.path : device.host_path;
  // A scenario can put only plain files on a node, so those stand for devices too.
  const FileType type = node.type(path);
  if (type != FileType::Missing && type != FileType::Directory && type != FileType::Socket) return {};
  return Error{fmt::format("failed to inject devices: failed to stat CDI host device {}: {}", quote(path),
                           type == FileType::Missing ? "no such file or directory" : "not a device node")};
}

Result<> apply_edits(const Edits& edits, const Files& node, Container& container) {
  for (const std::string& variable : edits.env) {
    const auto equals = variable.find('=');
    container.env[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  for (const DeviceNode& device : edits.device_nodes) {
    if (auto present = check_host_device(device, node); !present) return present;
    std::erase(container.device_nodes, device.path);
    container.device_nodes.push_back(device.path);
  }
  for (const Mount& mount : edits.mounts) {
    std::erase_if(container.mounts, [&](const Mount& old) { return old.container_path == mount.container_path; });
    container.mounts.push_back(mount);
  }
  for (const Json& hook : edits.others["hooks"].items()) container.hooks.push_back(hook);
  for (const auto& [kind, edit] : edits.others.members()) {
    if (!edit.empty() && kind != "hooks") container.passed_over.insert(kind);
  }
  return {};
}

}  // namespace

Registry::Registry() : Registry({std::string(kStaticDirectory), std::string(kDynamicDirectory)}) {}

Registry::Registry(std::vector<std::string> directories, std::string_view newest_version)
    : directories_(std::move(directories)), newest_version_(newest_version) {
  for (std::string& directory : directories_) directory = clean_path(directory);
}

void Registry::read_all(const Files& files) {
  files_.clear();
  definitions_.clear();
  for (const std::string& directory : directories_) {
    for (const std::string& name : files.list(directory).value_or({})) read_file(files, join_path(directory, name));
  }
}

void Registry::read_file(const Files& files, const std::string& path) {
  forget(path);
  const auto directory = std::ranges::find(directories_, parent_path(path));
  if (directory == directories_.end() || files.type(path) != FileType::Regular) return;

  const auto text = files.read(path);
  File file{static_cast<std::size_t>(directory - directories_.begin()), load_spec(path, text, newest_version_), ""};
  if (file.spec) {
    for (const Device& device : file.spec->devices) definitions_[file.spec->kind + "=" + device.name].insert(path);
  } else {
    file.text = text.value_or("");
  }
  files_.emplace(path, std::move(file));
}

void Registry::forget(const std::string& path) {
  const auto file = files_.extract(path);
  if (!file || !file.mapped().spec) return;
  const Spec& spec = *file.mapped().spec;
  for (const Device& device : spec.devices) {
    const auto defined = definitions_.find(spec.kind + "=" + device.name);
    defined->second.erase(path);
    if (defined->second.empty()) definitions_.erase(defined);
  }
}

Resolution Registry::resolve(std::string_view id) const {
  const auto defined = definitions_.find(id);
  return defined == definitions_.end() ? diagnose(id) : choose(defined->second);
}

Resolution Registry::choose(const std::set<std::string>& paths) const {
  std::map<std::size_t, std::vector<std::string>> by_priority;
  for (const std::string& path : paths) by_priority[files_.at(path).priority].push_back(path);
  // A conflict spoils the device even where a directory of higher priority defines it once.
  for (const auto& [priority, rivals] : by_priority) {
    if (rivals.size() > 1) return {Resolution::Outcome::Conflict, rivals, ""};
  }
  return {Resolution::Outcome::Resolved, by_priority.rbegin()->second, ""};
}

Resolution Registry::diagnose(std::string_view id) const {
  const auto equals = std::min(id.find('='), id.size());
  const DeviceId wanted{std::string(id.substr(0, equals)), std::string(id.substr(std::min(equals + 1, id.size())))};
  Resolution resolution;
  for (const auto& [path, file] : files_) {
    if (file.spec || !meant_for(file.text, wanted)) continue;
    if (resolution.files.empty()) resolution = {Resolution::Outcome::Invalid, {}, file.spec.error().message};
    resolution.files.push_back(path);
  }
  if (const auto parsed = DeviceId::parse(id); !parsed && resolution.files.empty()) {
    resolution.rule = parsed.error().message;
  }
  return resolution;
}

Result<Container> Registry::inject(Container container, const std::vector<std::string>& ids, const Files& node) const {
  std::vector<std::string> unresolved;
  std::vector<const Edits*> steps;
  for (const std::string& id : ids) {
    const auto defined = definitions_.find(id);
    const Resolution resolution = defined == definitions_.end() ? Resolution{} : choose(defined->second);
    if (resolution.outcome != Resolution::Outcome::Resolved) {
      unresolved.push_back(id);
      continue;
    }
    const Spec& spec = *files_.at(resolution.files.front()).spec;
    if (std::ranges::find(steps, &spec.edits) == steps.end()) steps.push_back(&spec.edits);
    steps.push_back(&std::ranges::find(spec.devices, id.substr(spec.kind.size() + 1), &Device::name)->edits);
  }
  if (!unresolved.empty()) return Error{"unresolvable CDI devices " + join(unresolved, ", ")};

  for (const Edits* edits : steps) {
    if (auto applied = apply_edits(*edits, node, container); !applied) return applied.error();
  }
  return container;
}

}  // namespace fauxlet::cdi
