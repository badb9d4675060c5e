#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/explain/links.hpp"
#include "sim/explain/plugin_pods.hpp"
#include "sim/explain/refusals.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Where the drivers' answers are not known, an ID may be this claim's unless it bears another's UID or driver, or
/// the name of a resource that the container requests.
bool may_belong_to(const Subject& subject, const Use& use, const std::string& id) {
  if (const auto own = cdi_ids_of(subject, use)) return std::ranges::count(*own, id) > 0;
  const auto is_marked = [&](const kube::ResourceClaim& claim) {
    return (!claim.uid().empty() && contains(id, claim.uid())) ||
           std::ranges::any_of(drivers_of(claim),
                               [&](const std::string& driver) { return contains(id, driver + "/"); });
  };
  const bool of_plugin = !use.extended() && use.container["resources"]["requests"].has(id.substr(0, id.find('=')));
  return is_marked(use.claim) || (!of_plugin && std::ranges::none_of(subject.claims(), is_marked));
}

bool was_created(const Json& status) {
  return !status["containerID"].empty() || status["state"].has("running") || status["state"].has("terminated");
}

/// A runtime without CDI drops the IDs without a word, so only its name and version can tell of it.
std::optional<LinkStatus> doubt_about_runtime(const Subject& subject) {
  const std::string& node = subject.pod.node_name();
  const std::string runtime = runtime_version_of(subject.evidence, node);
  const auto is_before = [&](std::string_view name, const std::string& version) {
    return runtime.starts_with(name) && is_later_version(version, runtime.substr(name.size()));
  };
  if (is_before("containerd://", "1.7") || is_before("cri-o://", "1.23"))
    return runtime_without_cdi(subject, {"its containerRuntimeVersion", runtime});
  if (is_before("containerd://", "2.0")) {
    return LinkStatus::suspected(
        Code::RuntimeWithoutCdi,
        fmt::format("{} runs {}, which drops CDI devices without a word unless enable_cdi is set", node, runtime),
        fmt::format("on {}: containerd config dump | grep enable_cdi", node));
  }
  if (!runtime.starts_with("docker://")) return std::nullopt;
  return LinkStatus::suspected(
      Code::RuntimeWithoutCdi,
      fmt::format("{} runs {}, and all but the latest builds of cri-dockerd drop CDI devices without a word", node,
                  runtime),
      fmt::format("on {}: docker inspect CONTAINER | grep -A9 DeviceRequests", node));
}

LinkStatus check_created(const Subject& subject, const Use& use, const PluginPods& plugins) {
  const std::string& node = subject.pod.node_name();
  const auto ids = cdi_ids_of(subject, use);
  const std::optional<RuntimeFacts> runtime = subject.evidence.node_facts().runtime(node);
  if (ids && runtime && !runtime->has_cdi) return runtime_without_cdi(subject, {"the kubelet passed on", listed(*ids)});
  if (!subject.leaving()) {
    if (auto missed = plugins.missed_by(subject, use.container_name(), drivers_of(use.claim)))
      return *std::move(missed);
  }
  if (ids) return LinkStatus::ok("created with " + listed(*ids));
  if (subject.pod.phase() == "Succeeded" || subject.pod.deleting() || runtime)
    return LinkStatus::ok("the container was created");
  return doubt_about_runtime(subject).value_or(
      LinkStatus::unknown("the container was created; only the node knows with which CDI IDs",
                          fmt::format("on {}: cat /var/lib/kubelet/dra_manager_state", node)));
}

}  // namespace

std::optional<LinkStatus> check_uncreated(const Subject& subject, const std::string& container) {
  const Complaint refusal = subject.refusal_of(container);
  if (refusal.kind == Complaint::Kind::Unresolvable)
    return LinkStatus::waiting("its specs are in place; the last attempt stopped at another's, or came too early");
  if (!refusal.text.empty()) return LinkStatus::waiting("the container fails with an error that names no device");
  const Json& status = subject.pod.container_status(container);
  if (was_created(status)) return std::nullopt;
  const std::string& reason = status["state"]["waiting"]["reason"].str();
  return LinkStatus::waiting("the container has not been created" + (reason.empty() ? "" : ": " + reason));
}

LinkStatus check_runtime(const Subject& subject, const Use& use, const PluginPods& plugins) {
  if (!subject.prepared || use.container.is_null()) return {};
  if (use.claim.allocated() && use.claim.devices().empty()) return LinkStatus::ok("nothing to inject");
  const auto is_own = [&](const std::string& id) { return may_belong_to(subject, use, id); };
  const Complaint refusal = subject.refusal_of(use.container_name());
  if (std::optional<LinkStatus> cause = refusal_cause(subject, use.container, refusal, is_own)) {
    if (refusal.kind == Complaint::Kind::Unresolvable) cause->drivers = drivers_of(use.claim);
    return *std::move(cause);
  }
  std::optional<LinkStatus> uncreated = check_uncreated(subject, use.container_name());
  return uncreated ? *std::move(uncreated) : check_created(subject, use, plugins);
}

}  // namespace fauxlet::sim::explain
