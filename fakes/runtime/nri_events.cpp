#include <tuple>
#include <utility>

#include "fakes/runtime/node_runtime.hpp"
#include "fakes/runtime/nri_description.hpp"
#include "fakes/runtime/nri_replies.hpp"

namespace fauxlet::fakes::runtime {

NriHub::Hooks NodeRuntime::nri_hooks() {
  const auto pods = [this] {
    std::vector<plugin::NriPod> described;
    for (const auto& [id, sandbox] : sandboxes_) described.push_back(describe_pod(id, sandbox));
    return described;
  };
  const auto containers = [this] {
    std::vector<plugin::NriContainer> live;
    for (const auto& [uid, pod] : pods_) {
      for (const ContainerStatus& status : pod.containers) {
        if (status.state != ContainerState::Exited) live.push_back(describe_for_nri(containers_.at(status.id), status));
      }
    }
    return live;
  };
  const auto synchronized = [this](const std::string& plugin) {
    for (auto& [uid, pod] : pods_) {
      for (ContainerStatus& status : pod.containers) status.missed_nri_plugins.erase(plugin);
    }
  };
  return {pods, containers, [this](const plugin::ContainerUpdate& update) { update_container(update); }, synchronized};
}

plugin::NriContainer NodeRuntime::describe_for_nri(const Container& container, const ContainerStatus& status) const {
  plugin::NriContainer described = describe_container(container, sandboxes_.at(container.sandbox_id), host_.spec());
  described.starting = status.state == ContainerState::Created;
  described.exit_code = status.exit_code;
  return described;
}

void NodeRuntime::create_through_nri(const std::shared_ptr<Container>& container,
                                     const Promise<Result<std::string>>& done) {
  const plugin::NriContainer asked = describe_container(*container, sandboxes_.at(container->sandbox_id), host_.spec());
  nri_.create(asked, [this, container, asked, done](const Result<plugin::NriContainer>& adjusted) {
    const Result<> applied = adjusted
                                 ? apply_adjustments(*container, asked, *adjusted, specs_, host_.disk())
                                 : Error{"failed to get NRI adjustment for container: " + adjusted.error().message};
    const Result<std::string> id = applied ? finish_creation(*container) : refuse(*container, applied.error());
    if (id) tell_nri(plugin::NriEvent::PostCreateContainer, *id);
    done.set(id);
    return id.ok();
  });
}

Task<Result<>> NodeRuntime::run_sandbox_through_nri(Executor& caller, std::string id) {
  if (!nri_.wants(plugin::NriEvent::RunPodSandbox)) co_return Result<>();
  const plugin::NriContainer subject{describe_pod(id, sandboxes_.at(id))};
  const Result<> agreed = co_await nri_.tell(caller, plugin::NriEvent::RunPodSandbox, subject);
  if (agreed) co_return agreed;
  remove_sandbox(id);
  co_return Error{"NRI RunPodSandbox failed: " + agreed.error().message};
}

Task<Result<>> NodeRuntime::start_through_nri(Executor& caller, std::string id) {
  const ContainerStatus* created = container_status(id);
  if (created == nullptr || created->state != ContainerState::Created || !nri_.wants(plugin::NriEvent::StartContainer))
    co_return Result<>();
  const plugin::NriContainer subject = describe_for_nri(containers_.at(id), *created);
  const Result<> agreed = co_await nri_.tell(caller, plugin::NriEvent::StartContainer, subject);
  if (agreed) co_return agreed;
  const Error refusal{"NRI container start failed: " + agreed.error().message};
  exit(id, kCouldNotStart);
  if (ContainerStatus* status = container_status(id)) {
    status->reason = "StartError";
    status->message = refusal.message;
  }
  co_return refusal;
}

void NodeRuntime::tell_nri(plugin::NriEvent event, const std::string& id) {
  if (!nri_.wants(event)) return;
  const ContainerStatus* status = container_status(id);
  std::ignore = nri_.tell(platform_.executor(), event,
                          status != nullptr ? describe_for_nri(containers_.at(id), *status)
                                            : plugin::NriContainer{describe_pod(id, sandboxes_.at(id))});
}

void NodeRuntime::update_container(const plugin::ContainerUpdate& update) {
  const ContainerStatus* status = container_status(update.container_id);
  if (status == nullptr || status->state == ContainerState::Exited) return;
  Container& container = containers_.at(update.container_id);
  change_resources(container.adjusted_resources, update.resources);
  if (!update.cpuset.empty() && std::exchange(container.cpuset, update.cpuset) != update.cpuset) {
    show_cpuset(container);
    platform_.record(CpusetChanged{container.ref, update.cpuset});
  }
}

}  // namespace fauxlet::fakes::runtime
