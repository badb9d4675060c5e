#include <algorithm>
#include <optional>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/reading/lines.hpp"

namespace fauxlet::sim::explain {
namespace {

struct EventRow {
  const kube::Resource* kind = nullptr;
  kube::Key subject;
  Duration age{};
  Event event;
};

/// kubectl's ages are Go's durations, but for days.
Duration age_of(const std::string& text) {
  const std::size_t days = text.find('d');
  const std::string rest = days == std::string::npos ? text : text.substr(days + 1);
  const std::int64_t whole_days =
      days == std::string::npos ? 0 : std::min<std::int64_t>(parse_integer(text.substr(0, days)).value_or(0), 9999);
  return std::chrono::hours(24 * whole_days) + parse_duration(rest).value_or(Duration());
}

/// A row as `kubectl describe` prints it, or `kubectl get events` and `kubectl events`.
std::optional<EventRow> event_row(std::string line, const PasteContext& context) {
  static const std::string kAge = R"(((?:\d+[smhdy])+|<\w+>)(?: +\(x\d+ over [^)]*\))?)";
  static const Regex kDescribed =
      Regex::of(R"(^\W*(Normal|Warning)\s+(\w+)\s+)" + kAge + R"(\s+(?:[a-z0-9]*[a-z][\w./-]*(?:, (\S+))?\s+)?(.*))");
  static const Regex kListed =
      Regex::of(R"(^\s*(?:([a-z0-9-]+)\s+)??)" + kAge + R"(\s+(Normal|Warning)\s+(\w+)\s+([\w.]+)(?:/(\S+))?\s+(.*))");
  static const Regex kLead = Regex::of(R"(^(?:spec\.\w+\{([^}]*)\}:?\s+)?(?:kubelet, (\S+)\s+|[\w-]+(?:, \S+)?\s{2,})?)"
                                       R"((.*?)(?:\s{2,}(?:\d+[smhdy])+\s+\d+\s+\S+)?$)");
  if (line.starts_with('|')) line = replace_all(line, "|", " ");
  EventRow row{context.kind, context.subject};
  std::vector<std::string> cells = kDescribed.groups(line);
  if (!cells.empty()) {
    row.age = age_of(cells[3]);
    row.event = {.reason = cells[2], .message = cells[5], .warning = cells[1] == "Warning", .node = cells[4]};
  } else if (cells = kListed.groups(line); !cells.empty()) {
    row = {relevant_kind("", cells[5].substr(0, cells[5].find('.'))),
           {cells[1].empty() ? context.subject.ns : cells[1], cells[6]},
           age_of(cells[2]),
           {.reason = cells[4], .message = cells[7], .warning = cells[3] == "Warning"}};
  } else {
    return std::nullopt;
  }
  const std::vector<std::string> lead = kLead.groups(row.event.message);
  row.event.container = lead[1];
  if (!lead[2].empty()) row.event.node = lead[2];
  row.event.message = trim(lead[3]);
  return row;
}

/// Whether a line that is no row goes on with the message above it.
bool continues_message(const std::string& line) {
  static const Regex kOther = Regex::of(R"(^(?:Name:|NAME|LAST SEEN|apiVersion:|</?\w+>|\S*[$#>%] ))");
  return !is_blank(line) && !is_fence(line) && !is_ellipsis(line) && !command_in(line) && !kOther.search(trim(line));
}

/// The container that an Event of the kubelet's names in its message, or nothing.
std::string container_named_in(const Event& event) {
  static const Regex kName = Regex::of(R"(^(?:Created|Started|Back-off restarting failed) container:? ([a-z0-9-]+))");
  const std::vector<std::string> found = kName.groups(event.message);
  return found.empty() ? "" : found[1];
}

Json status_for(const std::string& shown, bool all_ready) {
  const bool of_init = shown.starts_with("Init:");
  const std::string reason = shown.substr(of_init ? 5 : 0);
  const auto with_container = [&](std::string_view phase, std::string_view state, const Json& fields) {
    const Json status = Json::map({{"name", ""}, {"state", Json().set(state, fields)}});
    return Json::map({{"phase", phase}, {"containerStatuses", Json::list({status})}});
  };
  static const Regex kRejected =
      Regex::of("^(UnexpectedAdmission|OutOf|TopologyAffinity|Evicted|NodeAffinity|Failed$)");
  if (reason == "Pending" || reason == "SchedulingGated") return Json::map({{"phase", "Pending"}});
  if (reason == "Completed") return Json::map({{"phase", "Succeeded"}});
  if (reason == "Terminating") return {};
  if (kRejected.search(reason)) return Json::map({{"phase", "Failed"}, {"reason", reason}});
  if (reason == "Running") {
    const Json ready = Json::map({{"type", "Ready"}, {"status", all_ready ? "True" : "False"}});
    return with_container("Running", "running", Json::map()).set("conditions", Json::list({ready}));
  }
  const bool ended =
      reason == "Error" || reason == "StartError" || reason == "OOMKilled" || reason == "ContainerCannotRun";
  return with_container(!of_init && (ended || reason == "CrashLoopBackOff") ? "Running" : "Pending",
                        ended ? "terminated" : "waiting",
                        Json::map({{"reason", contains(reason, "/") ? "PodInitializing" : reason}}));
}

}  // namespace

std::size_t read_event_table(Collection& collection, PasteContext& context, Lines lines) {
  constexpr std::size_t kLongestMessage = 8;
  static const Regex kAssigned = Regex::of(R"(assigned ([^\s/]+)/(\S+) to )");
  std::vector<EventRow> rows;
  std::size_t length = 0;
  for (std::size_t continued = 0; length < lines.size(); ++length) {
    if (std::optional<EventRow> row = event_row(lines[length], context)) {
      rows.push_back(*std::move(row));
      continued = 0;
    } else if (!rows.empty() && continues_message(lines[length]) && ++continued <= kLongestMessage) {
      rows.back().event.message += " " + std::string(trim(lines[length]));
    } else {
      break;
    }
  }
  for (const EventRow& row : rows) {
    const std::vector<std::string> assigned = kAssigned.groups(row.subject.name.empty() ? row.event.message : "");
    if (!assigned.empty()) context.subject = {assigned[1], assigned[2]};
  }

  std::ranges::stable_sort(rows, std::greater(), &EventRow::age);
  for (EventRow& row : rows) {
    if (row.event.container.empty()) row.event.container = container_named_in(row.event);
    kube::Key subject = row.subject.name.empty() ? context.subject : row.subject;
    // Without a heading, only its reason tells whose Event this is.
    if (row.kind == &kube::kPods && row.event.reason == "FailedCreate") row.kind = &kube::kDaemonSets;
    if (row.kind == &kube::kPods) {
      PodSketch& sketch = collection.sketch(subject);
      sketch.events.push_back(row.event);
      sketch.firm = true;
    } else if (row.kind != nullptr) {
      subject.ns = !row.kind->namespaced ? "" : subject.ns.empty() ? "default" : subject.ns;
      collection.evidence().add_event(*row.kind, {subject.ns, subject.name.empty() ? "unnamed" : subject.name},
                                      row.event);
    }
  }
  if (!rows.empty()) collection.evidence().cover(kube::kEvents);
  return length;
}

std::size_t read_table_row(Collection& collection, PasteContext& context, Lines lines) {
  static const Regex kPod = Regex::of(
      R"(^\s*(?:([a-z0-9-]+)\s+)?(?:pod/)?([a-z0-9][a-z0-9.-]*)\s+(\d+)/(\d+)\s+([A-Z]\S*)\s+\d+(?: \(.* ago\))?)"
      R"((?:\s+\S+(?:\s+\S+\s+(\S+))?)?)");
  static const Regex kNode =
      Regex::of(R"(^\s*(?:node/)?([a-z0-9.-]+)\s+(?:Not)?Ready\S*\s.*\s(v1\.\d+\S*)(?:.*\s([\w-]+://\S+))?)");
  if (const std::vector<std::string> cells = kPod.groups(lines.front()); !cells.empty()) {
    PodSketch& sketch = collection.sketch({cells[1].empty() ? context.subject.ns : cells[1], cells[2]});
    // Of the rows of `kubectl get --watch` the last counts, and a description tells more, unless all was well then.
    if (!sketch.pod["spec"].has("containers") || (cells[5] != "Running" && !shows_trouble(sketch.pod, {})))
      sketch.pod.set("status", status_for(cells[5], cells[3] == cells[4]));
    if (cells[5] == "Terminating") sketch.pod.set_at({"metadata", "deletionTimestamp"}, format_time(Time()));
    if (!cells[6].empty() && cells[6] != "<none>") sketch.pod.set_at({"spec", "nodeName"}, cells[6]);
    sketch.firm = true;
    return 1;
  }
  const std::vector<std::string> cells = kNode.groups(lines.front());
  if (cells.empty()) return 0;
  const Json info = Json::map({{"kubeletVersion", cells[2]}, {"containerRuntimeVersion", cells[3]}});
  collection.add_shown(kube::kNodes,
                       Json().set_at({"metadata", "name"}, cells[1]).set_at({"status", "nodeInfo"}, info));
  return 1;
}

}  // namespace fauxlet::sim::explain
