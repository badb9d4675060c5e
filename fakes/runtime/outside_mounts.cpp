#include <fmt/format.h>

#include <utility>

#include "fakes/runtime/outside_process.hpp"
#include "fakes/runtime/sandbox/mount_propagation.hpp"

// How the mounts that a node gains and loses reach a container that is already there.
namespace fauxlet::fakes::runtime {

void OutsideProcess::follow_node_mounts() {
  following_mounts_ = host_.disk().mounts().observe([this](const host::MountTable::Entry& entry, bool mounted) {
    missed_mounts_.emplace_back(entry, mounted);
    if (entered_) apply_missed_mounts();
  });
}

void OutsideProcess::apply_missed_mounts() {
  for (const auto& [entry, mounted] : std::exchange(missed_mounts_, {})) {
    for (const std::string& place : sandbox::places_in_container(container_.config.all_mounts(), entry.target, true)) {
      const std::string process = container_sandbox_->first_process();
      const Result<> done = mounted ? sandbox::mount_in_container(process, host_, entry, place)
                                    : sandbox::unmount_in_container(process, place);
      if (done) continue;
      const NotModelled record{
          fmt::format("This machine cannot change the mounts of a running container: {}", done.error().message)};
      component_->executor().post([&platform = host_.platform(), record] { platform.record(record); });
    }
  }
}

}  // namespace fauxlet::fakes::runtime
