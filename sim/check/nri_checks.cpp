#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "fauxlet/core/text.hpp"
#include "sim/check/trial.hpp"

namespace fauxlet::sim::check {
namespace {

void given_nri(Trial& trial) {
  if (trial.driver.await_nri().empty()) skip("the driver mounts NRI's socket, but no plugin connected to it");
}

void nri_spares_other_pods(Trial& trial) {
  given_nri(trial);
  const kube::Pod pod = trial.claims.launch_bystander("bystander", trial.driver.node());
  trial.pods.await_start(pod);
  trial.pods.restart(pod);
  trial.pods.remove(pod);
  if (trial.driver.machine().runtime().nri_plugins().empty()) fail("the runtime has dropped the driver's NRI plugin");
}

void demand_same_container(const fakes::ContainerCreated& before, const fakes::ContainerCreated& after,
                           const std::string& when) {
  if (after.cpuset != before.cpuset)
    fail(fmt::format("{}, the container has the CPUs {}, but it had {}", when, quote(after.cpuset),
                     quote(before.cpuset)));
  for (const auto& [name, value] : before.env) {
    if (!after.env.contains(name)) fail(fmt::format("{}, the container lacks the variable {}", when, name));
  }
  if (!std::ranges::includes(std::views::keys(after.mounts), std::views::keys(before.mounts)) ||
      after.device_nodes != before.device_nodes)
    fail(when + ", the container has other mounts or device nodes than it had");
}

void nri_remembers_after_a_crash(Trial& trial) {
  given_nri(trial);
  const kube::Pod pod = trial.claims.launch("user", trial.driver.node());
  const fakes::ContainerCreated before = trial.pods.await_start(pod);
  trial.driver.crash();
  given(trial.driver.await_return());
  if (trial.driver.await_nri().empty())
    fail("after the crash, the NRI plugin did not connect " + trial.context.in_time());
  demand_same_container(before, trial.pods.container_of(pod), "after the crash");
  demand_same_container(before, trial.pods.restart(pod), "when it restarts after the crash");
}

void nri_reconnects(Trial& trial) {
  given_nri(trial);
  trial.context.tell("closed the NRI connections, as a restart of the runtime does");
  trial.driver.excuse_exit("a restart of the runtime");
  trial.driver.machine().runtime().hang_up_on_nri_plugins();
  if (trial.driver.await_nri().empty()) fail("the NRI plugin did not connect again " + trial.context.in_time());
}

constexpr std::array kNriChecks = {
    Check{"nri-spares-other-pods", "An NRI plugin lets a pod without a claim start, restart and go.",
          "The runtime asks it about every container of the node.",
          "Return no error for a container that is none of yours, and answer within 2 s.", nri_spares_other_pods},
    Check{"nri-remembers-after-a-crash",
          "After SIGKILL, an NRI plugin gives a claim's container what it had, also when that restarts.",
          "The kubelet does not prepare the claim again for a container that restarts.",
          "Rebuild your state from the node's disk, or in Synchronize from the containers.",
          nri_remembers_after_a_crash},
    Check{"nri-reconnects", "An NRI plugin connects again after the runtime has closed its connection.",
          "A runtime does so when it restarts or loses patience, and then creates containers without the plugin.",
          "Run the plugin again when its connection closes, or exit so that the kubelet restarts you.", nri_reconnects},
};

}  // namespace

std::span<const Check> nri_checks() { return kNriChecks; }

}  // namespace fauxlet::sim::check
