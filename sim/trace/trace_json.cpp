#include "sim/trace/trace_json.hpp"

#include "fakes/platform/finding_kinds.hpp"
#include "src/core/merge_diff.hpp"

namespace fauxlet::sim {
namespace {

Json typed(std::string_view type, std::initializer_list<Json::Member> members) {
  return Json::map(members).set("type", type);
}

Json of_container(std::string_view type, const fakes::ContainerRef& container,
                  std::initializer_list<Json::Member> members) {
  return typed(type, members)
      .set("container", container.name)
      .set("id", container.id)
      .set("node", container.node)
      .set("pod", container.pod.str());
}

Json describe(const fakes::ObjectWritten& write) {
  const kube::Object& object = subject_of(write);
  Json entry = Json::map({{"kind", write.resource.kind}, {"key", object.key().str()}});
  if (!write.after) return entry.set("type", "object-removed");
  if (!write.before) return entry.set("type", "object-created").set("object", object.json());
  return entry.set("type", "object-changed").set("changes", merge_patch_between(write.before.json(), object.json()));
}

Json describe(const fakes::CallStarted& call) {
  Json entry = typed("call-started", {{"call", call.id},
                                      {"node", call.node},
                                      {"driver", call.driver},
                                      {"method", call.method},
                                      {"claims", Json::list_from(call.claims)}});
  if (!call.request.is_null()) entry.set("request", call.request);
  return entry;
}

Json describe(const fakes::CallFinished& call) {
  return typed("call-finished", {{"call", call.id}, {"error", call.error}});
}

Json describe(const fakes::ClaimAccepted& use) {
  return typed("claim-accepted", {{"node", use.node}, {"pod", use.pod.key().str()}, {"claim", use.claim.key().str()}});
}

Json describe(const fakes::ClaimPrepared& claim) {
  Json devices = Json::list();
  for (const fakes::PreparedDevice& device : claim.devices) {
    devices.push(Json::map({{"pool", device.pool},
                            {"device", device.device},
                            {"requests", Json::list_from(device.requests)},
                            {"cdiDevices", Json::list_from(device.cdi_ids)}}));
  }
  return typed("claim-prepared",
               {{"node", claim.node}, {"driver", claim.driver}, {"claim", claim.claim.str()}, {"devices", devices}});
}

Json describe(const fakes::ClaimUnprepared& claim) {
  return typed("claim-unprepared", {{"node", claim.node}, {"driver", claim.driver}, {"claim", claim.claim.str()}});
}

Json describe(const fakes::PluginRefused& plugin) {
  return typed("plugin-refused", {{"node", plugin.node}, {"socket", plugin.socket}, {"error", plugin.error}});
}

Json describe(const fakes::PluginRegistration& plugin) {
  return typed(plugin.registered ? "plugin-registered" : "plugin-lost",
               {{"node", plugin.node}, {"driver", plugin.driver}});
}

Json describe(const fakes::ContainerCreated& made) {
  return of_container("container-created", made.container,
                      {{"cdiDevices", Json::list_from(made.cdi_devices)},
                       {"cpuset", made.cpuset},
                       {"deviceNodes", Json::list_from(made.device_nodes)},
                       {"env", Json::map_of(made.all_variables())},
                       {"mounts", Json::map_of(made.mounts)}});
}

Json describe(const fakes::ContainerRefused& refusal) {
  return of_container("container-refused", refusal.container,
                      {{"cdiDevices", Json::list_from(refusal.cdi_devices)}, {"error", refusal.error}});
}

Json describe(const fakes::ContainerStarted& start) { return of_container("container-started", start.container, {}); }

Json describe(const fakes::ContainerExited& end) {
  return of_container("container-exited", end.container, {{"code", end.code}});
}

Json describe(const fakes::CpusetChanged& change) {
  return of_container("cpuset-changed", change.container, {{"cpuset", change.cpuset}});
}

Json describe(const fakes::HostPortBound& bind) {
  return typed("host-port-bound", {{"node", bind.node},
                                   {"port", bind.port},
                                   {"program", bind.program},
                                   {"holder", bind.holder},
                                   {"declared", bind.declared}});
}

Json describe(const fakes::ProgramFailed& failure) {
  return of_container("program-failed", failure.container, {{"how", failure.how}});
}

Json describe(const fakes::Noticed& remark) {
  return typed("noticed", {{"name", remark.kind->name}, {"what", remark.what}});
}
Json describe(const fakes::NotModelled& gap) { return typed("not-modelled", {{"what", gap.what}}); }
Json describe(const StepBegun& step) { return typed("step", {{"number", step.number}, {"title", step.title}}); }
Json describe(const ComponentStarted& start) { return typed("component-started", {{"program", start.program}}); }
Json describe(const ComponentStopped& /*stop*/) { return typed("component-stopped", {}); }
Json describe(const Logged& log) { return typed("log", {{"line", log.line}}); }
Json describe(const FaultStruck& fault) { return typed("fault", {{"what", fault.what}}); }
Json describe(const ProbeReached& reached) { return typed("probe", {{"name", reached.probe->name()}}); }

Json describe(const RequestServed& served) {
  const kube::Request& request = *served.request;
  const std::string subresource = request.subresource.empty() ? "" : "/" + request.subresource;
  return typed("request", {{"verb", to_string(request.verb)},
                           {"resource", request.resource.plural + subresource},
                           {"key", request.key.str()},
                           {"code", served.code}});
}

}  // namespace

Json trace_header(std::string_view scenario, std::uint64_t seed) {
  return typed("run", {{"format", "fauxlet-trace/v1"}, {"scenario", scenario}, {"seed", seed}});
}

Json to_json(const TraceEntry& entry) {
  Json json = std::visit([](const auto& happening) { return describe(happening); }, entry.happening);
  return json.set("time", std::chrono::duration<double>(entry.time).count()).set("component", entry.component.str());
}

}  // namespace fauxlet::sim
