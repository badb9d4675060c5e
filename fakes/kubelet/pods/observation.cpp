#include "fakes/kubelet/pods/observation.hpp"

#include <algorithm>

namespace fauxlet::fakes::kubelet {

const runtime::SandboxStatus* Observation::sandbox() const {
  return !state.sandboxes.empty() && state.sandboxes.back().ready ? &state.sandboxes.back() : nullptr;
}

bool Observation::misses_an_end_in(const runtime::PodState& now) const {
  if (sandbox() != nullptr && (now.sandboxes.empty() || !now.sandboxes.back().ready)) return true;
  return std::ranges::any_of(now.containers, [&](const runtime::ContainerStatus& container) {
    if (container.state != runtime::ContainerState::Exited) return false;
    const auto known = std::ranges::find(state.containers, container.id, &runtime::ContainerStatus::id);
    return known == state.containers.end() || known->state != container.state;
  });
}

const runtime::ContainerStatus* Observation::instance(const Json& container, int skip) const {
  const std::string& name = container["name"].str();
  for (auto each = state.containers.rbegin(); each != state.containers.rend(); ++each) {
    if (each->name == name && skip-- == 0) return &*each;
  }
  return nullptr;
}

bool Observation::has_run_in_sandbox(const Json& container) const {
  const runtime::ContainerStatus* newest = instance(container);
  return newest != nullptr && sandbox() != nullptr && newest->sandbox_id == sandbox()->id;
}

bool Observation::is_running(const Json& container) const {
  const runtime::ContainerStatus* newest = instance(container);
  return newest != nullptr && newest->state == runtime::ContainerState::Running;
}

bool Observation::is_started(const Json& container) const {
  return is_running(container) && (!container.has("startupProbe") || health_of(container).started);
}

bool Observation::is_ready(const Json& container) const {
  return is_started(container) && (!container.has("readinessProbe") || health_of(container).ready);
}

Health Observation::health_of(const Json& container) const {
  const runtime::ContainerStatus* newest = instance(container);
  const auto found = newest != nullptr ? health.find(newest->id) : health.end();
  return found == health.end() ? Health{} : found->second;
}

}  // namespace fauxlet::fakes::kubelet
