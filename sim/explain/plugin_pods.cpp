#include "sim/explain/plugin_pods.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/symptom.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

/// How many words of "gpu.example.com" or "example.com/gpu" the pod's name and spec have.
std::ptrdiff_t likeness(const kube::Pod& pod, const std::string& name) {
  const std::string text = pod.key().str() + pod.spec()["containers"].dump() + pod.spec()["volumes"].dump();
  std::vector<std::string> words = split(replace_all(name, "/", "."), '.');
  std::erase_if(words, [](const std::string& word) { return word == "com" || word == "io" || word == "k8s"; });
  return std::ranges::count_if(words, [&](const std::string& word) { return contains(text, word); });
}

std::string ailment_text(const Symptom& symptom) {
  std::vector<std::string> parts;
  for (const Fact& fact : symptom.facts) {
    if (fact.value != symptom.state) parts.push_back(fact.where + ": " + fact.value);
  }
  return symptom.state + (parts.empty() ? "" : "; " + join(parts, "; "));
}

std::optional<Time> time_at(const Json& state, std::string_view key) { return parse_time(state[key].str()); }

/// When the last of its containers came up; none if one is down.
std::optional<Time> up_since(const kube::Pod& pod) {
  std::optional<Time> since;
  for (const Json& status : pod.status()["containerStatuses"].items()) {
    if (!status["state"].has("running")) return std::nullopt;
    since = std::max(since, time_at(status["state"]["running"], "startedAt"));
  }
  return since;
}

bool down_at(const kube::Pod& pod, Time moment) {
  return std::ranges::any_of(pod.status()["containerStatuses"].items(), [&](const Json& status) {
    const Json& end = status[status["state"].has("terminated") ? "state" : "lastState"]["terminated"];
    return !status["state"].has("running") && time_at(end, "finishedAt").value_or(Time::max()) < moment;
  });
}

LinkStatus nri_plugin_missed(const Subject& subject, std::vector<Fact> facts) {
  return LinkStatus::broken(
      Code::NriPluginMissed,
      "The container was created while its driver's NRI plugin was away. The runtime goes on without a plugin, so the "
      "container lacks what that would have given it.",
      std::move(facts),
      fmt::format("Get the plugin running on {}, then delete the pod and create it again. To make containers wait for "
                  "it, list it under required_plugins of the runtime's default NRI validator.",
                  subject.pod.node_name()));
}

}  // namespace

PluginPods::PluginPods(const Evidence& evidence) : evidence_(evidence) {
  for (const auto& [key, object] : evidence.all(kube::kPods)) {
    const kube::Pod pod = object;
    for (const Role role : roles_of(evidence.is_partial(kube::kPods, key) ? key.name : "", pod.spec()))
      by_node_[pod.node_name()].push_back({role, pod});
  }
}

std::vector<PluginPods::Role> PluginPods::roles_of(const std::string& name, const Json& pod_spec) {
  std::string paths;
  for (const Json& volume : pod_spec["volumes"].items()) paths += volume["hostPath"]["path"].str() + "/ ";
  if (name.empty() && !contains(paths, "plugins") && !contains(paths, "/nri")) return {};
  static const Regex kDriverName = Regex::of("(^|-)dra(-|net|cpu)|(kubelet-?|resource-driver.*)plugin");
  // CSI drivers register in the same folder.
  const bool is_csi = std::ranges::any_of(pod_spec["containers"].items(), [](const Json& container) {
    return contains(container["image"].str(), "csi-") || contains(container["name"].str(), "driver-registrar");
  });
  std::vector<Role> roles;
  if (!is_csi && (contains(paths, "/plugins_registry/") || contains(paths, "/plugins/") || kDriverName.search(name)))
    roles.push_back(Role::Driver);
  if (contains(paths, "/device-plugins/") || contains(name, "device-plugin")) roles.push_back(Role::DevicePlugin);
  if (contains(paths, "/nri/")) roles.push_back(Role::Nri);
  return roles;
}

void PluginPods::add_ailing_pods(Role role, const std::string& name, const std::string& node, Reasons& reasons) const {
  std::vector<kube::Pod> likeliest;
  std::ptrdiff_t best = 0;
  const auto consider = [&](const std::vector<Plugin>& plugins) {
    for (const Plugin& plugin : plugins) {
      const std::ptrdiff_t score = plugin.role == role ? likeness(plugin.pod, name) : -1;
      if (score > best) likeliest.clear();
      best = std::max(best, score);
      if (score == best) likeliest.push_back(plugin.pod);
    }
  };
  if (node.empty() || node == kUnnamedNode) {
    for (const auto& [place, plugins] : by_node_) consider(plugins);
  } else {
    for (const std::string& place : {node, std::string(kUnnamedNode)}) {
      if (by_node_.contains(place)) consider(by_node_.at(place));
    }
  }

  std::size_t ailing = 0;
  for (const kube::Pod& pod : likeliest) {
    const std::optional<Symptom> symptom = symptom_of(Subject(evidence_, pod));
    if (!symptom || ++ailing > kShown) continue;
    reasons.facts.push_back({fmt::format("plugin pod/{}", pod.key().str()), ailment_text(*symptom)});
    if (reasons.fix.empty())
      reasons.fix = fmt::format("First get pod/{} running ({}).", pod.key().str(), symptom->command);
  }
  if (ailing > kShown) reasons.facts.push_back({"and", counted(ailing - kShown, "more such pod")});
}

void PluginPods::add_daemon_sets(Role role, Reasons& reasons) const {
  for (const kube::Key& key : evidence_.mentioned(kube::kDaemonSets)) {
    const kube::Object set = evidence_.find(kube::kDaemonSets, key);
    const Json& spec = set.spec()["template"]["spec"];
    // One that only an Event tells of may be the plugin's, whatever its name.
    if (spec.has("containers") && std::ranges::count(roles_of(key.name, spec), role) == 0) continue;
    const Json& wanted = set.status()["desiredNumberScheduled"];
    const bool complete = wanted.is_int() && set.status()["currentNumberScheduled"].integer() >= wanted.integer() &&
                          set.status()["currentNumberScheduled"].integer() > 0;
    std::vector<Event> events = evidence_.events_about(kube::kDaemonSets, kube::Object(kube::kDaemonSets, key));
    std::erase_if(events, [](const Event& each) { return !each.reason.ends_with("Create"); });
    const std::string name = "daemonset/" + key.str();
    std::string fix;
    if (!complete && !events.empty() && events.back().reason == "FailedCreate") {
      reasons.facts.push_back({name, "FailedCreate: " + events.back().message});
      fix = fmt::format("First remove what keeps {} from creating its pods.", name);
    } else if (wanted.is_int() && wanted.integer() == 0 && spec.has("containers")) {
      reasons.facts.push_back({name, "wants no node: none suits its nodeSelector, affinity and tolerations"});
      fix = fmt::format("First label the nodes for {}, or let it tolerate their taints.", name);
    }
    if (reasons.fix.empty()) reasons.fix = fix;
    if (reasons.facts.size() >= 2 * kShown) break;
  }
}

void PluginPods::add_wipe(const std::string& driver, Reasons& reasons) const {
  constexpr Duration kBoot = std::chrono::seconds(1);
  std::vector<std::string> unregistered;
  for (const kube::Key& key : evidence_.mentioned(kube::kNodes)) {
    const std::optional<bool> registered = evidence_.node_facts().registered(key.name, driver);
    if (!driver.empty() && registered == false) unregistered.push_back(key.name);
    const kube::Object node = evidence_.find(kube::kNodes, key);
    std::vector<Event> starts = evidence_.events_about(kube::kNodes, kube::Object(kube::kNodes, key));
    std::erase_if(starts,
                  [](const Event& each) { return each.reason != "Starting" || !contains(each.message, "kubelet"); });
    if (starts.empty() || registered == false || !reasons.fix.empty()) continue;
    const Time start = starts.back().time;
    if (starts.size() == 1 && start != Time() && start < node.created() + kBoot) continue;
    reasons.facts.push_back({"the kubelet of " + key.name,
                             fmt::format("restarted{}, and a kubelet that starts wipes its node's ResourceSlices",
                                         start == Time() ? "" : " at " + format_time(start))});
    reasons.fix = fmt::format(
        "First restart the driver on {}; it should publish again by itself when its slices are deleted.", key.name);
  }
  if (!unregistered.empty()) {
    reasons.facts.push_back({driver, fmt::format("is not registered on {}, and a kubelet wipes the slices of a driver "
                                                 "that has been away for 30 s",
                                                 listed(unregistered))});
  }
  const auto has_its_device = [&](const auto& entry) {
    return std::ranges::count(drivers_of(entry.second), driver) > 0;
  };
  const Evidence::Objects& claims = evidence_.all(kube::kResourceClaims);
  if (const auto claim = std::ranges::find_if(claims, has_its_device); claim != claims.end()) {
    reasons.facts.push_back({"claim " + claim->first.str(),
                             "holds a device of this driver, so its slices were there; a kubelet wipes them when it "
                             "starts, and 30 s after the driver has gone"});
  }
}

const PluginPods::Reasons& PluginPods::reasons(Role role, const std::string& name, const std::string& node) {
  const auto [entry, added] = known_.try_emplace({role, name, node});
  if (!added) return entry->second;
  add_ailing_pods(role, name, node, entry->second);
  if (entry->second.facts.empty()) add_daemon_sets(role, entry->second);
  if (role == Role::Driver && node.empty()) add_wipe(name, entry->second);
  return entry->second;
}

void PluginPods::add_cause_behind(const Subject& subject, const Chain& chain, LinkStatus& verdict) {
  const std::string driver = verdict.drivers.empty() ? "" : verdict.drivers.front();
  const std::string& node = subject.pod.node_name();
  const Reasons* found = nullptr;
  switch (verdict.code) {
    case Code::NoSlices:
    case Code::DriverNotRegistered:
    case Code::PrepareFailed:
    case Code::UnprepareBlocked:
      found = &reasons(Role::Driver, driver, node);
      break;
    case Code::ResourceUnavailable:
    case Code::DevicePluginUnavailable:
    case Code::AllocateFailed:
      found = &reasons(Role::DevicePlugin, chain.resource, node);
      break;
    case Code::NriRefused:
      found = &reasons(Role::Nri, "", node);
      break;
    default:
      return;
  }
  verdict.facts.insert(verdict.facts.end(), found->facts.begin(), found->facts.end());
  if (!found->fix.empty()) verdict.fix = found->fix + " " + verdict.fix;
}

void PluginPods::add_cause_behind(Symptom& symptom) {
  const Reasons& found = reasons(Role::Driver, "", "");
  symptom.facts.insert(symptom.facts.end(), found.facts.begin(), found.facts.end());
}

std::optional<LinkStatus> PluginPods::missed_by(const Subject& subject, const std::string& container,
                                                const std::vector<std::string>& drivers) const {
  if (const auto missed = evidence_.node_facts().missed_nri_plugins(subject.pod, container)) {
    for (const std::string& plugin : *missed) {
      const auto is_its = [&](const std::string& driver) {
        return contains(plugin, driver) || contains(driver, plugin);
      };
      if (std::ranges::any_of(drivers, is_its))
        return nri_plugin_missed(subject, {{"the NRI plugin " + plugin, "has not seen the container"}});
    }
    return std::nullopt;
  }
  const auto started = time_at(subject.pod.container_status(container)["state"]["running"], "startedAt");
  const auto neighbours = by_node_.find(subject.pod.node_name());
  if (!started || neighbours == by_node_.end()) return std::nullopt;
  for (const Plugin& plugin : neighbours->second) {
    if (plugin.role != Role::Nri) continue;
    const auto is_its = [&](const std::string& driver) { return likeness(plugin.pod, driver) > 0; };
    if (plugin.pod == subject.pod || std::ranges::none_of(drivers, is_its)) continue;
    const std::string name = "pod/" + plugin.pod.key().str();
    if (down_at(plugin.pod, *started)) {
      return nri_plugin_missed(subject, {{"the container started", format_time(*started)},
                                         {"plugin " + name, "had ended before that, and is still down"}});
    }
    if (up_since(plugin.pod).value_or(Time::max()) <= *started) continue;
    return LinkStatus::suspected(
        Code::NriPluginMissed,
        fmt::format("the NRI plugin in {} has not been running since the container started at {}; if it was away "
                    "then, the container lacks what it gives",
                    name, format_time(*started)),
        fmt::format("kubectl logs {} -n {} | grep {}", plugin.pod.name(), plugin.pod.ns(), subject.pod.name()));
  }
  return std::nullopt;
}

}  // namespace fauxlet::sim::explain
