#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "sim/explain/refusals.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using Outcome = cdi::Resolution::Outcome;

Fact asked_for(const std::string& id) { return {"the runtime was asked for", id}; }

std::optional<Time> reboot_under(const Subject& subject) {
  const kube::Object node(kube::kNodes, {"", subject.pod.node_name()});
  std::optional<Time> last;
  for (const Event& event : subject.evidence.events_about(kube::kNodes, node)) {
    if (event.reason == "Rebooted" && (event.time >= subject.pod.created() || event.time == Time())) last = event.time;
  }
  return last;
}

/// A container that has run was given this ID before, so its spec was there then.
bool has_run(const Subject& subject, const std::string& container) {
  const Json& end = subject.pod.container_status(container)["lastState"]["terminated"];
  return !end.is_null() && end["reason"] != "StartError" && end["reason"] != "ContainerStatusUnknown";
}

/// Adds the files that may have been meant for the ID.
void add_near_files(const std::vector<SpecFile>& files, const std::string& id, LinkStatus& verdict) {
  std::vector<std::string> ids;
  std::vector<Fact> unusable;
  for (const SpecFile& file : files) {
    ids.insert(ids.end(), file.ids.begin(), file.ids.end());
    if (!file.fault.empty() && unusable.size() < kShown)
      unusable.push_back({file.path, "is passed over: " + file.fault});
  }
  const std::string near = nearest(id, ids);
  for (const SpecFile& file : files) {
    if (std::ranges::count(file.ids, near) > 0) verdict.facts.push_back({"nearest", near + " in " + file.path});
  }
  verdict.facts.insert(verdict.facts.end(), unusable.begin(), unusable.end());
  const auto name_in = [](const std::string& each) { return each.substr(each.find('=') + 1); };
  if (!near.empty() && (name_in(near) == name_in(id) || name_in(near).starts_with(name_in(id)))) {
    verdict.fix = fmt::format("Make the ID and the spec agree: ask for {}, or let the spec define {}.", near, id);
  } else if (!unusable.empty()) {
    verdict.fix = fmt::format("If {} is meant for this ID, have it written anew. Otherwise: {}", unusable.front().where,
                              verdict.fix);
  }
}

LinkStatus spec_missing(const Subject& subject, const std::string& container, const std::string& id, bool files_known) {
  const std::string& node = subject.pod.node_name();
  LinkStatus verdict = LinkStatus::broken(
      Code::CdiSpecMissing, fmt::format("The runtime of {} finds no usable CDI spec for the device's ID.", node),
      {asked_for(id)},
      "Make the driver or plugin write a spec for this ID into the node's /var/run/cdi before it hands the ID out.");
  if (files_known) {
    verdict.facts.push_back({"files that define it", "none"});
    add_near_files(subject.evidence.node_facts().spec_files(node), id, verdict);
  } else {
    verdict.summary +=
        " Only the node's files can tell whether it is absent, invalid, defined twice, too new for the runtime or "
        "outside its cdi_spec_dirs.";
    verdict.command = fmt::format("copy /etc/cdi and /var/run/cdi from {}, and add --cdi-dir for each", node);
  }
  if (const auto parsed = cdi::DeviceId::parse(id); !parsed) verdict.facts.push_back({"rule", parsed.error().message});

  verdict.lost = has_run(subject, container);
  if (const std::optional<Time> reboot = reboot_under(subject)) {
    verdict.facts.push_back({"node " + node, fmt::format("rebooted{}, which empties /var/run/cdi",
                                                         *reboot == Time() ? "" : " at " + format_time(*reboot))});
    verdict.fix =
        "Make the driver write the spec again whenever it is asked to prepare, even for a claim that its checkpoint "
        "lists. Until then, delete the pod so that its claim is prepared anew.";
  } else if (verdict.lost) {
    verdict.facts.push_back({"the container has run before", "so the spec was there, and is gone"});
    verdict.fix = subject.pod.claims().empty()
                      ? "Restart the plugin, so that it writes its spec again, and find out what removed the file."
                      : "Delete the pod and create it again, since a kubelet has a claim prepared only once for a pod. "
                        "Then find out what removed the file.";
  }
  return verdict;
}

LinkStatus spec_conflict(const std::string& id, const std::string& files) {
  return LinkStatus::broken(Code::CdiSpecConflict,
                            "Several CDI specs in one directory define the device, so the runtime uses none.",
                            {asked_for(id), {"files that define it", files}},
                            "Delete all but one; an older version of the driver may have left the others.");
}

LinkStatus spec_invalid(const std::string& id, const std::string& file, const std::string& rule) {
  LinkStatus verdict = LinkStatus::broken(
      Code::CdiSpecInvalid, "The CDI spec for the device breaks a rule, so the runtime passes over the whole file.",
      {asked_for(id), {"file", file}, {"rule", rule}}, "Make the driver write a spec that keeps this rule.");
  if (file.empty()) verdict.facts.erase(verdict.facts.begin() + 1);
  return verdict;
}

LinkStatus spec_not_loaded(const std::string& id, const SpecFile& spec, std::string summary, Fact fact,
                           std::string fix) {
  LinkStatus verdict = LinkStatus::broken(
      Code::CdiSpecNotLoaded, std::move(summary),
      {asked_for(id),
       {"its spec", fmt::format("{}{}of cdiVersion {}", spec.path, spec.path.empty() ? "" : ", ", spec.version)},
       std::move(fact)},
      std::move(fix));
  verdict.spec_version = spec.version;
  return verdict;
}

LinkStatus spec_too_new(const std::string& id, const SpecFile& spec, Fact proof) {
  LinkStatus verdict =
      spec_not_loaded(id, spec, "The device's CDI spec is of a version that the runtime's CDI library does not know.",
                      std::move(proof), "Upgrade the runtime, or have the spec written with a lower cdiVersion.");
  verdict.too_new = true;
  return verdict;
}

/// For an ID that a valid spec defines. None if the runtime is known to read that spec.
std::optional<LinkStatus> why_not_loaded(const Subject& subject, const std::string& id, const std::string& path) {
  const std::string& node = subject.pod.node_name();
  const std::vector<SpecFile> files = subject.evidence.node_facts().spec_files(node);
  const auto found = std::ranges::find(files, path, &SpecFile::path);
  const SpecFile spec = found == files.end() ? SpecFile{path} : *found;
  const std::optional<RuntimeFacts> runtime = subject.evidence.node_facts().runtime(node);
  if (!runtime) {
    const std::string version = runtime_version_of(subject.evidence, node);
    LinkStatus verdict = spec_not_loaded(
        id, spec,
        "A valid CDI spec defines the device, yet the runtime refuses the ID. It reads other folders, or its CDI "
        "library is older than the spec, or the spec came after its last attempt.",
        {"the runtime", version.empty() ? "is not in the dump" : version},
        "Make the runtime's cdi_spec_dirs include the spec's folder, and restart it. If they do, upgrade the runtime "
        "or "
        "have the spec written with a lower cdiVersion; its log then says: invalid version.");
    verdict.command = fmt::format("on {}: containerd config dump | grep cdi, or crio config | grep -A3 cdi", node);
    return verdict;
  }
  if (std::ranges::count(runtime->spec_directories, parent_path(path)) == 0) {
    return spec_not_loaded(
        id, spec, "The device's CDI spec lies in a folder that the runtime does not read.",
        {"its cdi_spec_dirs", listed(runtime->spec_directories)},
        fmt::format("Add {} to the runtime's cdi_spec_dirs, or have the spec written into one of them.",
                    parent_path(path)));
  }
  if (!is_later_version(spec.version, runtime->newest_spec_version)) return std::nullopt;
  return spec_too_new(id, spec, {"the runtime knows", "up to " + runtime->newest_spec_version});
}

/// The runtime logs every spec that it passes over, whichever device that is for.
std::optional<LinkStatus> logged_cause(const Subject& subject, const std::string& id) {
  for (const Complaint& line : subject.logged(Complaint::Stage::Specs)) {
    if (line.kind == Complaint::Kind::SpecTooNew)
      return spec_too_new(id, {.path = line.name, .version = line.detail}, {"the runtime's log", line.text});
    if (line.kind == Complaint::Kind::SpecInvalid) return spec_invalid(id, line.name, line.detail);
    if (line.name == id) return spec_conflict(id, line.detail);
  }
  return std::nullopt;
}

}  // namespace

std::optional<LinkStatus> why_unresolvable(const Subject& subject, const std::string& container,
                                           const std::string& id) {
  const NodeFacts& facts = subject.evidence.node_facts();
  const std::string& node = subject.pod.node_name();
  const std::optional<cdi::Resolution> resolution = facts.resolve(node, id);
  const Outcome outcome = resolution ? resolution->outcome : Outcome::Missing;
  if (outcome == Outcome::Conflict) return spec_conflict(id, listed(resolution->files));
  if (outcome == Outcome::Invalid) return spec_invalid(id, resolution->files.front(), resolution->rule);
  if (!resolution || outcome == Outcome::Resolved) {
    if (std::optional<LinkStatus> logged = logged_cause(subject, id)) return logged;
  }
  if (outcome == Outcome::Resolved) return why_not_loaded(subject, id, resolution->files.front());
  if (const std::optional<StraySpec> stray = facts.stray_spec(node, id)) {
    return LinkStatus::broken(
        Code::CdiDirNotMounted,
        "The driver wrote the CDI spec inside its own container, where the runtime cannot see it.",
        {asked_for(id),
         {"its spec", stray->path},
         {"lies in", fmt::format("pod/{}, container {}", stray->container.pod.str(), stray->container.name)},
         {"on node " + node, "no such file"}},
        fmt::format("Mount the node's {0} at {0} in that container, as a hostPath volume.", parent_path(stray->path)));
  }
  return spec_missing(subject, container, id, resolution.has_value());
}

}  // namespace fauxlet::sim::explain
