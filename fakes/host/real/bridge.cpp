#include "fakes/host/real/bridge.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "fakes/host/real/folder_medium.hpp"
#include "fakes/host/sysfs.hpp"
#include "fakes/platform/outside.hpp"

namespace fauxlet::fakes::host {

namespace {

FolderMedium::Hooks reporting_hooks(Platform& platform, const std::string& node) {
  FolderMedium::Hooks hooks;
  hooks.cannot_watch = [&platform, node](const std::string& directory, const Error& why) {
    platform.record(NotModelled{fmt::format("Sockets and CDI specs that appear in {} on node {} go unnoticed: {}.",
                                            directory, node, why.message)});
  };
  return hooks;
}

}  // namespace

Result<std::shared_ptr<Bridge>> Bridge::open(Host& host) {
  Platform& platform = host.platform();
  Outside* outside = platform.outside();
  if (outside == nullptr) return Error{"a world of virtual time has no real folders"};
  const auto folder = outside->folder();
  if (!folder) return folder.error();
  auto notifier = Notifier::of(outside->reactor());
  if (!notifier) return notifier.error();
  // A node's name may come back, and may be as long as a whole file name.
  auto root = ConfinedRoot::make(fmt::format("{}/nodes/{}-{:.64}", *folder, platform.next_id(), host.name()));
  if (!root) return root.error();

  auto medium =
      std::make_unique<FolderMedium>(std::move(*root), std::move(*notifier), reporting_hooks(platform, host.name()));
  FolderMedium& placed = *medium;
  if (auto moved = host.disk().move_to(std::move(medium)); !moved) return moved.error();
  // For a container that mounts /var or all of the node.
  std::ignore = placed.link("/var/run", "../run");

  auto bridge = std::make_shared<Bridge>(host, placed.root());
  host.sockets().join(bridge);
  return bridge;
}

Bridge::Bridge(Host& host, const ConfinedRoot& root)
    : host_(host), root_(root), listeners_(host.platform(), host.sockets(), root), servers_(host, root) {}

Result<std::string> Bridge::share(const std::string& path) {
  if ((path == "/" || is_within(path, "/sys")) && shared_.insert("/sys").second) {
    complete_sysfs(host_.disk(), host_.spec());
  }
  const auto failure = [&](const Error& why) { return Error{fmt::format("stat {}: {}", path, why.message)}; };
  const auto resolved = root_.resolve(path);
  if (!resolved) return failure(resolved.error());
  // A pod's own files hold no socket of the node, and there is no end to them.
  if (!is_within(*resolved, "/var/lib/kubelet/pods")) shared_.insert(*resolved);
  if (auto served = host_.sockets().serve_for_real(*resolved); !served) return served.error();
  auto real = root_.real_path(*resolved);
  if (!real) return failure(real.error());
  return real;
}

bool Bridge::is_shared(const std::string& path) const {
  for (std::string above = path; above != "/"; above = parent_path(above)) {
    if (shared_.contains(above)) return true;
  }
  return shared_.contains("/");
}

void Bridge::on_file(const std::string& path, bool present) {
  host_.platform().outside()->note_activity();
  if (present) return;
  listeners_.forget(path);
  servers_.close(path);
}

void Bridge::hang_up() {
  listeners_.hang_up();
  servers_.close_abandoned();
}

}  // namespace fauxlet::fakes::host
