#include "sim/chaos/injection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/chaos/rewrite.hpp"

namespace fauxlet::sim {

bool Injection::is_told_by(const FaultStruck& struck) const {
  if (!fault().is_null()) return struck.written_as == fault();
  return struck.written_as.is_null() && steps.front()["crash"] == struck.component.str();
}

std::string Injection::text(const Scenario& scenario) const {
  std::vector<std::string> parts;
  for (const Json& step : steps) parts.push_back(step_text(step));
  return (before < scenario.steps.size() ? fmt::format("before step {}: ", before + 1) : "after the last step: ") +
         join(parts, ", then ");
}

Injection Injector::in_phase(std::size_t phase, Json fault, std::size_t after) const {
  if (after > 0) fault.set("after", after);
  return {survey_.phases().at(phase).first, {Json::map({{"fault", std::move(fault)}})}};
}

Injection Injector::at(const Survey::Request& request, Json effect) const {
  const auto fits = [&](const Survey::Request& other) {
    return other.phase == request.phase && other.component == request.component && other.verb == request.verb &&
           other.resource == request.resource &&
           (request.subresource.empty() || other.subresource == request.subresource) &&
           (request.object.empty() || matches_wildcard(request.object, other.name));
  };
  effect.set("api", request.component).set("verb", to_string(request.verb));
  effect.set("resource", request.resource + (request.subresource.empty() ? "" : "/") + request.subresource);
  if (!request.object.empty()) effect.set("object", request.object);
  const auto earlier = std::ranges::count_if(std::span(survey_.requests().data(), &request), fits);
  return in_phase(request.phase, std::move(effect), static_cast<std::size_t>(earlier));
}

Injection Injector::at(const Survey::Call& call, Json effect) const {
  const auto fits = [&](const Survey::Call& other) {
    return other.phase == call.phase && other.driver == call.driver && other.node == call.node &&
           other.method == call.method;
  };
  effect.set("driver", call.driver).set("node", call.node).set("method", call.method).set("times", 1);
  const auto earlier = std::ranges::count_if(std::span(survey_.calls().data(), &call), fits);
  return in_phase(call.phase, std::move(effect), static_cast<std::size_t>(earlier));
}

Injection Injector::at_watch(std::size_t phase, const std::string& component, const std::string& resource,
                             Json effect) const {
  return in_phase(phase, effect.set("watch", component).set("resource", resource), 0);
}

Injection Injector::crash(std::size_t before, const std::string& component) {
  return {before, {Json::map({{"crash", component}})}};
}

Injection Injector::restart_behind(std::size_t phase, const std::string& component, const std::string& resource,
                                   std::size_t changes) const {
  // The view must still be old when a leader's Lease has run out, and the component sets to work.
  Injection injection = at_watch(phase, component, resource, Json::map({{"behind", changes}, {"delay", "30s"}}));
  injection.before = survey_.phases().at(phase).end;
  injection.steps.push_back(Json::map({{"crash", component}}));
  return injection;
}

bool Injector::may_crash(const std::string& component) const {
  const Survey::Component& known = survey_.components().at(component);
  const bool loses_slices = known.kind == ComponentId::Kind::Kubelet || known.kind == ComponentId::Kind::Driver;
  return !known.must_not_crash && !(loses_slices && survey_.has_slices_written_by_hand());
}

bool Injector::may_reboot() const {
  // Nobody would write again what the scenario put under /run.
  const auto is_lost = [](const auto& path) { return is_within(fakes::host::Disk::canonical(path), "/run"); };
  for (const fakes::host::NodeSpec& node : scenario_.cluster.nodes) {
    if (std::ranges::any_of(node.files, [&](const auto& file) { return is_lost(file.first); })) return false;
  }
  for (const Step& step : scenario_.steps) {
    const Json& change = step.source.json()["node"];
    const auto writes_lost = [&](const Json::Member& file) { return is_lost(file.key); };
    if (change.has("kernel") || std::ranges::any_of(change["files"].members(), writes_lost)) return false;
  }
  return !survey_.has_pods_that_a_reboot_ends() && !survey_.has_slices_written_by_hand();
}

bool Injector::retries(const std::string& component) const {
  const Survey::Component& known = survey_.components().at(component);
  return known.kind != ComponentId::Kind::Driver && !known.must_not_crash;
}

bool Injector::meddles(const Injection& injection) const {
  return std::ranges::any_of(scenario_.steps, [&](const Step& step) {
    return std::ranges::any_of(kSubjectKeys, [&](std::string_view key) {
      return injection.fault().has(key) && step.source.json()["fault"].has(key);
    });
  });
}

}  // namespace fauxlet::sim
