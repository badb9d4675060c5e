#include "fakes/runtime/start_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime {
namespace {

/// Every real node has these, though a fake one's disk does not.
bool is_base_command(const std::string& path) {
  constexpr std::array<std::string_view, 15> kNames{"bash",     "cat", "chmod", "chown", "cp", "echo",  "env", "false",
                                                    "ldconfig", "ln",  "mkdir", "rm",    "sh", "touch", "true"};
  constexpr std::array<std::string_view, 4> kFolders{"/bin", "/sbin", "/usr/bin", "/usr/sbin"};
  return std::ranges::count(kFolders, parent_path(path)) > 0 && std::ranges::count(kNames, base_name(path)) > 0;
}

Result<> check_mount(const cdi::Mount& mount, const Files& node) {
  if (!mount.binds() && mount.type.empty())
    return mount_failure(mount.host_path, mount.container_path, "no such device");
  if (mount.binds() && node.type(mount.host_path) == FileType::Missing)
    return mount_failure(mount.host_path, mount.container_path, "no such file or directory");
  return {};
}

}  // namespace

Error hook_failure(const Json& hook, std::size_t index, std::string_view why) {
  return {fmt::format("error running {} hook #{}: {}", hook["hookName"].str(), index, why)};
}

Error mount_failure(std::string_view source, std::string_view target, std::string_view why) {
  return {fmt::format("error mounting {} to rootfs at {}: {}", quote(source), quote(target), why)};
}

Result<> check_host_devices(const ContainerConfig& config, const Files& node) {
  for (const std::string& path : config.host_devices) {
    if (node.type(path) == FileType::Missing)
      return Error{fmt::format("failed to generate spec: lstat {}: no such file or directory", path)};
  }
  return {};
}

Result<> check_cdi_edits(const ContainerConfig& config, const Files& node) {
  for (const cdi::Mount& mount : config.cdi_mounts) {
    if (const Result<> mountable = check_mount(mount, node); !mountable) return mountable;
  }
  std::map<std::string, std::size_t> counts;
  for (const Json& hook : config.cdi_hooks) {
    const std::size_t index = counts[hook["hookName"].str()]++;
    // The first is looked for in the container, and the failure of the second is only logged.
    if (hook["hookName"] == "startContainer" || hook["hookName"] == "poststop") continue;
    const std::string& path = hook["path"].str();
    const FileType type = node.type(path);
    if (type == FileType::Regular || (type == FileType::Missing && is_base_command(path))) continue;
    const char* why = type == FileType::Missing ? "no such file or directory" : "permission denied";
    return hook_failure(hook, index, fmt::format("fork/exec {}: {}", path, why));
  }
  return {};
}

}  // namespace fauxlet::fakes::runtime
