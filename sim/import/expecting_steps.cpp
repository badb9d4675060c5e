#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/kube/device_requests.hpp"
#include "sim/import/manifests.hpp"
#include "sim/import/steps.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim::importing {
namespace {

using explain::Code;
using explain::Link;

Json expect(const Excerpt& excerpt, std::string_view view, Json pattern) {
  if (excerpt.pod().ns() != "default") pattern.set("namespace", excerpt.pod().ns());
  return Json().set_at({"expect", view}, std::move(pattern));
}

void expect_claims(const Excerpt& excerpt, std::vector<Json>& steps) {
  for (const kube::ResourceClaim& claim : excerpt.claims) {
    const bool by_scheduler = excerpt.bound() && !excerpt.by_hand;
    Json pattern = Json::map({{"name", claim.name()}, {"allocated", claim.allocated() || by_scheduler}});
    if (excerpt.bound() && claim.reserved_for(excerpt.pod().uid()))
      pattern.set_at({"reservedFor", "$contains"}, excerpt.pod().name());
    steps.push_back(expect(excerpt, "claim", pattern));
  }
}

void expect_no_start(const Excerpt& excerpt, std::vector<Json>& steps) {
  const kube::Pod& pod = excerpt.pod();
  const std::string& reason = pod.condition("PodScheduled")["reason"].str();
  const bool by_default_scheduler = !pod_manifest(excerpt)["spec"].has("schedulerName");
  const bool lacks_claim = std::ranges::count(excerpt.causes, Link::Claim, &explain::Cause::link) > 0;
  const bool refused_by_scheduler =
      !reason.empty() && reason != "SchedulingGated" && by_default_scheduler && !lacks_claim;
  if (excerpt.bound() ? !pod.finished() : refused_by_scheduler) {
    const std::string_view event = excerpt.bound() ? "FailedPrepareDynamicResources" : "FailedScheduling";
    steps.push_back(expect(excerpt, "event", Json::map({{"about", "pod/" + pod.name()}, {"reason", event}})));
  }
  Json step = expect(excerpt, "container", Json::map({{"pod", pod.name()}, {"created", false}}));
  steps.push_back(step.set("count", pod.all_containers().size()).set("for", "2m"));
}

/// Null for a container that asks for no device.
Json container_pattern(const Excerpt& excerpt, const Json& container) {
  const std::string& name = container["name"].str();
  Json pattern;
  bool gets_devices = false;
  for (const explain::Chain& chain : excerpt.explanation.chains) {
    if (!chain.containers.empty() && std::ranges::count(chain.containers, name) == 0) continue;
    if (std::ranges::count(chain.links, Link::Runtime, &explain::CheckedLink::link) == 0) continue;
    pattern = Json::map({{"pod", excerpt.pod().name()}, {"name", name}});
    const explain::LinkStatus& runtime =
        std::ranges::find(chain.links, Link::Runtime, &explain::CheckedLink::link)->verdict;
    if (runtime.code == Code::HookFailed || runtime.code == Code::DeviceMountFailed)
      return pattern.set_at({"message", "$contains"},
                            runtime.code == Code::HookFailed ? "error running" : "error mounting");
    if (runtime.code == Code::RuntimeWithoutCdi && excerpt.assumes(runtime.code))
      return pattern.set("created", true).set("cdiDevices", Json::list());
    if (runtime.code == Code::NriPluginMissed && excerpt.assumes(runtime.code))
      return pattern.set("state", "running").set_at({"env", "NRI_PLUGIN"}, Json());
    if (runtime.state == explain::State::Broken) return pattern.set("reason", "CreateContainerError");
    gets_devices |= chain.way == explain::Way::DevicePlugin;
    gets_devices |= !chain.containers.empty() && chain.state_of(Link::Mapping) == explain::State::Ok;
  }
  if (pattern.is_null()) return pattern;
  const kube::Pod& pod = excerpt.pod();
  const bool keeps_running = pod.containers().end() != std::ranges::find(pod.containers(), container) &&
                             pod.container_status(name)["state"].has("running");
  pattern.set(keeps_running ? "state" : "created", keeps_running ? Json("running") : Json(true));
  // A container with several mappings may get devices through those that are right.
  const std::size_t followed = kube::device_requests(excerpt.pod(), container).size();
  if (!gets_devices && followed > (excerpt.cause(Code::RequestNameMismatch) != nullptr ? 1U : 0U)) return pattern;
  return pattern.set("cdiDevices", gets_devices ? Json::map({{"$not", Json::list()}}) : Json::list());
}

void expect_containers(const Excerpt& excerpt, std::vector<Json>& steps) {
  const kube::Pod& pod = excerpt.pod();
  // A scripted NRI plugin refuses whichever container comes first.
  if (excerpt.cause(Code::NriRefused) != nullptr)
    return steps.push_back(
        expect(excerpt, "container", Json::map({{"pod", pod.name()}, {"reason", "CreateContainerError"}})));
  for (const Json& container : pod.all_containers()) {
    const Json pattern = container_pattern(excerpt, container);
    if (pattern.is_null()) continue;
    steps.push_back(expect(excerpt, "container", pattern));
    // A refused init container keeps all later ones from being tried.
    if ((pattern.has("reason") || pattern.has("message")) && pod.spec()["initContainers"].contains(container)) return;
  }
}

void expect_rejection(const Excerpt& excerpt, std::vector<Json>& steps) {
  const Json status = Json::map({{"phase", "Failed"}, {"reason", "UnexpectedAdmissionError"}});
  const Json pod = Json::map({{"kind", "Pod"}, {"metadata", identity_of(excerpt.pod())}, {"status", status}});
  steps.push_back(Json().set_at({"expect", "object"}, pod));
}

void expect_stuck_deletion(const Excerpt& excerpt, const explain::LinkStatus& verdict, std::vector<Json>& steps) {
  for (const std::string& driver : verdict.drivers) steps.push_back(Json::map({{"stop", "driver/" + driver}}));
  steps.push_back(Json::map({{"delete", "pod/" + excerpt.pod().key().str()}}));
  const Json pod = Json::map({{"kind", "Pod"}, {"metadata", identity_of(excerpt.pod())}});
  steps.push_back(Json().set_at({"expect", "object"}, pod).set("for", "5m"));
}

}  // namespace

std::vector<Json> expecting_steps(const Excerpt& excerpt) {
  const kube::Pod& pod = excerpt.pod();
  const auto refuse = [&](const std::string& why) {
    throw InputError{
        {}, fmt::format("cannot import pod/{}: {}, so a scenario would have nothing to expect", pod.key().str(), why)};
  };
  const auto blocks = [](const explain::Cause& cause) { return cause.link <= Link::Plugin; };
  const bool gated = !excerpt.bound() && !pod.spec()["schedulingGates"].empty();
  const auto& unexplained = excerpt.explanation.unexplained;
  const auto has_arrived = [](const explain::Chain& chain) {
    return chain.state_of(Link::Runtime) == explain::State::Ok ||
           chain.state_of(Link::Runtime) == explain::State::Unknown;
  };
  if (unexplained && excerpt.causes.empty() && !gated && std::ranges::none_of(excerpt.explanation.chains, has_arrived))
    refuse(fmt::format("no cause is known for its state, {}", unexplained->state));
  if (const explain::Cause* cause = excerpt.cause(Code::Unschedulable);
      cause != nullptr && cause->verdict.nodes.empty())
    refuse("the dump does not hold what makes the scheduler refuse it");

  std::vector<Json> steps;
  if (excerpt.rejected()) {
    expect_rejection(excerpt, steps);
    return steps;
  }
  const bool blocked = gated || std::ranges::any_of(excerpt.causes, blocks);
  if (blocked) {
    expect_no_start(excerpt, steps);
  } else {
    expect_containers(excerpt, steps);
  }
  if (steps.empty()) steps.push_back(expect(excerpt, "container", Json::map({{"pod", pod.name()}, {"created", true}})));
  if (excerpt.bound() || blocked) expect_claims(excerpt, steps);
  if (const explain::Cause* stuck = excerpt.cause(Code::UnprepareBlocked))
    expect_stuck_deletion(excerpt, stuck->verdict, steps);
  return steps;
}

}  // namespace fauxlet::sim::importing
