#include <fmt/format.h>

#include <optional>
#include <string>

#include "fakes/apiserver/http/tables/cells.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver::http::tables {

namespace {

Json ready_replicas(const Row& row) {
  return fmt::format("{}/{}", row.status()["readyReplicas"].integer(), row.spec()["replicas"].integer());
}

Json job_state(const Row& row) {
  const kube::Object job(row.object);
  for (const char* type : {"Complete", "Failed"}) {
    if (job.condition_is_true(type)) return type;
  }
  if (job.deleting()) return "Terminating";
  for (const char* type : {"Suspended", "FailureTarget", "SuccessCriteriaMet"}) {
    if (job.condition_is_true(type)) return type;
  }
  return "Running";
}

Json job_completions(const Row& row) {
  const Json& spec = row.spec();
  const std::string done = fmt::format("{}/{}", row.status()["succeeded"].integer(), spec["completions"].integer(1));
  if (spec.has("completions") || spec["parallelism"].integer() <= 1) return done;
  return fmt::format("{} of {}", done, spec["parallelism"].integer());
}

Json job_duration(const Row& row) {
  if (!row.status().has("startTime")) return "";
  return time_since(row.status()["startTime"], parse_time(row.status()["completionTime"].str()).value_or(row.now));
}

Json last_schedule(const Row& row) {
  return row.status().has("lastScheduleTime") ? time_since(row.status()["lastScheduleTime"], row.now) : kNone;
}

Json revision_controller(const Row& row) {
  const kube::Object revision(row.object);
  const Json& owner = revision.controller();
  if (owner.is_null()) return kNone;
  const std::string& version = owner["apiVersion"].str();
  const std::string group = contains(version, "/") ? "." + version.substr(0, version.find('/')) : "";
  return fmt::format("{}{}/{}", to_lower(owner["kind"].str()), group, owner["name"].str());
}

/// Between its name and its age.
Columns own_workload_columns(std::string_view kind) {
  if (kind == "Deployment") {
    return {{"Ready", ready_replicas},
            number_column("Up-to-date", ".status.updatedReplicas"),
            number_column("Available", ".status.availableReplicas")};
  }
  if (kind == "ReplicaSet" || kind == "ReplicationController") {
    return {number_column("Desired", ".spec.replicas"), number_column("Current", ".status.replicas"),
            number_column("Ready", ".status.readyReplicas")};
  }
  if (kind == "DaemonSet") {
    return {
        number_column("Desired", ".status.desiredNumberScheduled"),
        number_column("Current", ".status.currentNumberScheduled"),
        number_column("Ready", ".status.numberReady"),
        number_column("Up-to-date", ".status.updatedNumberScheduled"),
        number_column("Available", ".status.numberAvailable"),
        {"Node Selector", [](const Row& row) { return labels_text(row.spec()["template"]["spec"]["nodeSelector"]); }}};
  }
  if (kind == "StatefulSet") return {{"Ready", ready_replicas}};
  if (kind == "Job") return {{"Status", job_state}, {"Completions", job_completions}, {"Duration", job_duration}};
  if (kind != "CronJob") return {};
  return {text_column("Schedule", ".spec.schedule"),
          text_column("Timezone", ".spec.timeZone", kNone),
          {"Suspend", [](const Row& row) { return row.spec()["suspend"].boolean() ? "True" : "False"; }, "boolean"},
          count_column("Active", ".status.active"),
          {"Last Schedule", last_schedule}};
}

}  // namespace

Columns workload_columns(std::string_view kind) {
  if (kind == "ControllerRevision") {
    return {name_column(), {"Controller", revision_controller}, number_column("Revision", ".revision"), age_column()};
  }
  if (kind == "Scale") {
    return {name_column(), number_column("Desired", ".spec.replicas"), number_column("Available", ".status.replicas"),
            age_column()};
  }
  if (kind == "PodTemplate") {
    return {name_column(),
            list_column("Containers", ".template.spec.containers[*].name"),
            list_column("Images", ".template.spec.containers[*].image"),
            {"Pod Labels", [](const Row& row) { return labels_text(row.object["template"]["metadata"]["labels"]); }}};
  }
  Columns columns = own_workload_columns(kind);
  if (columns.empty()) return columns;
  const bool nests_job = kind == "CronJob";
  const std::string containers =
      fmt::format("{}.spec.template.spec.containers[*]", nests_job ? ".spec.jobTemplate" : "");
  columns.insert(columns.begin(), name_column());
  columns.push_back(age_column());
  columns.push_back(wide(list_column("Containers", containers + ".name")));
  columns.push_back(wide(list_column("Images", containers + ".image")));
  if (kind == "StatefulSet") return columns;
  columns.push_back(wide({"Selector", [nests_job, is_plain = kind == "ReplicationController"](const Row& row) {
                            if (is_plain) return labels_text(row.spec()["selector"]);
                            return selector_text(
                                (nests_job ? row.spec()["jobTemplate"]["spec"] : row.spec())["selector"]);
                          }}));
  return columns;
}

}  // namespace fauxlet::fakes::apiserver::http::tables
