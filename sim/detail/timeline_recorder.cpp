#include "sim/detail/timeline_recorder.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

using reports::Moment;

constexpr std::size_t kLongestMomentText = 400;

/// Such as "spec.nodeName=n1" and "status.conditions".
std::vector<std::string> changed_fields(const Json& before, const Json& after) {
  std::vector<std::string> fields;
  for (const auto& [section, content] : after.members()) {
    const Json& earlier = before[section];
    if (content == earlier) continue;
    if (!content.is_map()) fields.push_back(section);
    for (const auto& [key, value] : content.members()) {
      if (value == earlier[key] || key == "resourceVersion" || key == "generation" || key == "managedFields") continue;
      const bool brief = !value.is_map() && !value.is_list();
      fields.push_back(
          fmt::format("{}.{}{}", section, key, brief ? "=" + (value.is_string() ? value.str() : value.dump()) : ""));
    }
    for (const Json::Member& member : earlier.members()) {
      if (!content.has(member.key)) fields.push_back(fmt::format("{}.{} removed", section, member.key));
    }
  }
  return fields;
}

std::optional<Moment> event_moment(const kube::Object& event) {
  if (!event) return std::nullopt;
  const Json& json = event.json();
  const Json& about = json["involvedObject"];
  return Moment{.kind = "event",
                .text = fmt::format("{} {}/{}: {}", json["reason"].str(), to_lower(about["kind"].str()),
                                    about["name"].str(), json["message"].str()),
                .trouble = json["type"] == "Warning"};
}

Moment container_moment(const fakes::ContainerRef& container, const std::string& what, bool trouble = false) {
  return {.lane = "runtime/" + container.node,
          .kind = "container",
          .text = fmt::format("{}/{} {}", container.pod.str(), container.name, what),
          .trouble = trouble};
}

Moment call_moment(const fakes::CallStarted& call, const std::string& what, bool trouble = false) {
  return {
      .lane = fmt::format("driver/{}@{}", call.driver, call.node),
      .kind = "call",
      .text = fmt::format("{}({}) {}", call.method,
                          call.request.has("volume") ? call.request["volume"].str() : join(call.claims, ", "), what),
      .trouble = trouble};
}

// Each gives a happening's moment, without its time. An empty lane stands for the component that acted.

std::optional<Moment> moment_of(const fakes::ObjectWritten& write) {
  if (write.resource == kube::kEvents) return event_moment(write.after);
  const std::string subject = write.resource.kind + " " + subject_of(write).key().str();
  if (!write.before || !write.after)
    return Moment{.kind = "write", .text = (write.after ? "created " : "removed ") + subject};
  return Moment{.kind = "write",
                .text = fmt::format("changed {}: {}", subject,
                                    join(changed_fields(write.before.json(), write.after.json()), ", "))};
}

std::optional<Moment> moment_of(const RequestServed& served) {
  // A write shows as itself, and looking for what is not there is ordinary.
  if (served.code < 400 || served.code == 404) return std::nullopt;
  const kube::Request& request = *served.request;
  return Moment{.kind = "request",
                .text = fmt::format("{} {} {} was refused with {}", to_string(request.verb), request.resource.plural,
                                    request.key.str(), served.code),
                .trouble = true};
}

Moment moment_of(const fakes::CallStarted& call) { return call_moment(call, "called"); }

Moment moment_of(const fakes::ClaimPrepared& claim) {
  return {.kind = "call", .text = fmt::format("claim {} is prepared by {}", claim.claim.str(), claim.driver)};
}

Moment moment_of(const fakes::ClaimUnprepared& claim) {
  return {.kind = "call", .text = fmt::format("claim {} is unprepared by {}", claim.claim.str(), claim.driver)};
}

Moment moment_of(const fakes::PluginRegistration& plugin) {
  return {.kind = "component",
          .text = (plugin.registered ? "registered " : "lost ") + plugin.driver,
          .trouble = !plugin.registered};
}

Moment moment_of(const fakes::ContainerCreated& made) {
  return container_moment(made.container,
                          made.cdi_devices.empty() ? "created" : "created with " + join(made.cdi_devices, ", "));
}

Moment moment_of(const fakes::ContainerRefused& refusal) {
  return container_moment(refusal.container, "refused: " + refusal.error, true);
}

Moment moment_of(const fakes::ContainerStarted& start) { return container_moment(start.container, "started"); }

Moment moment_of(const fakes::ContainerExited& end) {
  return container_moment(end.container, fmt::format("exited with {}", end.code), end.code != 0);
}

Moment moment_of(const fakes::CpusetChanged& change) {
  return container_moment(change.container, "moved to CPUs " + change.cpuset);
}

Moment moment_of(const fakes::HostPortBound& bind) {
  const bool taken = !bind.holder.empty();
  return {.lane = bind.program,
          .kind = "component",
          .text = taken ? fmt::format("found port {} held by {}", bind.port, bind.holder)
                        : fmt::format("bound port {}", bind.port),
          .trouble = taken};
}

Moment moment_of(const fakes::ProgramFailed& failure) { return container_moment(failure.container, failure.how, true); }
Moment moment_of(const fakes::Noticed& remark) { return {.kind = "log", .text = remark.what}; }
Moment moment_of(const fakes::NotModelled& gap) { return {.kind = "log", .text = gap.what, .trouble = true}; }
Moment moment_of(const StepBegun& step) { return {.kind = "step", .text = step.title}; }
Moment moment_of(const ComponentStarted& /*start*/) { return {.kind = "component", .text = "started"}; }
Moment moment_of(const ComponentStopped& /*stop*/) { return {.kind = "component", .text = "stopped"}; }
Moment moment_of(const Logged& log) { return {.kind = "log", .text = log.line}; }
Moment moment_of(const FaultStruck& fault) {
  return {.lane = "faults", .kind = "fault", .text = fault.what, .trouble = true};
}
Moment moment_of(const ProbeReached& reached) { return {.kind = "probe", .text = std::string(reached.probe->name())}; }

template <class Other>
std::optional<Moment> moment_of(const Other& /*happening*/) {
  return std::nullopt;
}

/// A cluster's own start is the same in every run, apart from its components and devices.
bool tells_of_set_up(const TraceEntry& entry) {
  return entry.as<ComponentStarted>() != nullptr || entry.as<fakes::PluginRegistration>() != nullptr ||
         entry.write_to(kube::kResourceSlices) != nullptr;
}

}  // namespace

void TimelineRecorder::observe(const TraceEntry& entry) {
  if (entry.as<StepBegun>() != nullptr) setting_up_ = false;
  if (setting_up_ && !tells_of_set_up(entry)) return;

  std::optional<Moment> moment =
      std::visit([](const auto& happening) -> std::optional<Moment> { return moment_of(happening); }, entry.happening);
  if (const auto* call = entry.as<fakes::CallStarted>()) open_calls_.emplace(call->id, *call);
  if (const auto* end = entry.as<fakes::CallFinished>()) {
    const auto call = open_calls_.extract(end->id);
    if (call)
      moment =
          call_moment(call.mapped(), end->error.empty() ? "succeeded" : "failed: " + end->error, !end->error.empty());
  }
  if (!moment) return;

  moment->time = entry.time;
  if (moment->lane.empty()) moment->lane = entry.component.str();
  if (moment->text.size() > kLongestMomentText) moment->text = moment->text.substr(0, kLongestMomentText) + "...";
  keep(std::move(*moment));
}

void TimelineRecorder::keep(Moment moment) {
  latest_.push_back(std::move(moment));
  if (latest_.size() <= kLastKept) return;

  Moment& oldest = latest_.front();
  if (settled_.moments.size() < kFirstKept || oldest.kind == "step") {
    settled_.moments.push_back(std::move(oldest));
  } else {
    if (settled_.left_out++ == 0) settled_.left_out_from = oldest.time;
    settled_.left_out_to = oldest.time;
  }
  latest_.pop_front();
}

reports::Timeline TimelineRecorder::timeline() const {
  reports::Timeline timeline = settled_;
  timeline.moments.insert(timeline.moments.end(), latest_.begin(), latest_.end());
  return timeline;
}

}  // namespace fauxlet::sim
