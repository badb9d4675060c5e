#include "sim/views/denied_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/input/references.hpp"

namespace fauxlet::sim {
namespace {

enum class NameForm : std::uint8_t {
  Node,
  Driver,
  Subdomain,
  Label,
  ObjectName,
  About,
  Path,
  CdiDevice,
  Metric,
  Namespace,
  Pool,
  PodPhase,
  Truth,
  Reason,
  CpuList
};

/// By the view and the keys that lead to the name; "[]" stands for an item of a list.
const std::map<std::string, NameForm>& name_forms() {
  using enum NameForm;
  static const std::map<std::string, NameForm> kForms = {{"call.claims[]", Subdomain},
                                                         {"call.driver", Driver},
                                                         {"call.node", Node},
                                                         {"claim.devices[]", Label},
                                                         {"claim.entry", Label},
                                                         {"claim.name", Subdomain},
                                                         {"claim.namespace", Namespace},
                                                         {"claim.owner", Subdomain},
                                                         {"claim.pools[]", Pool},
                                                         {"claim.reservedFor[]", Subdomain},
                                                         {"container.cdiDevices[]", CdiDevice},
                                                         {"container.cpuset", CpuList},
                                                         {"container.deviceNodes[]", Path},
                                                         {"container.name", Label},
                                                         {"container.namespace", Namespace},
                                                         {"container.node", Node},
                                                         {"container.pod", Subdomain},
                                                         {"container.reason", Reason},
                                                         {"daemonSet.name", Subdomain},
                                                         {"daemonSet.namespace", Namespace},
                                                         {"daemonSet.nodes[]", Node},
                                                         {"event.about", About},
                                                         {"event.namespace", Namespace},
                                                         {"file.node", Node},
                                                         {"file.path", Path},
                                                         {"metric.name", Metric},
                                                         {"metric.namespace", Namespace},
                                                         {"metric.node", Node},
                                                         {"metric.pod", Subdomain},
                                                         {"object.metadata.name", ObjectName},
                                                         {"object.metadata.namespace", Namespace},
                                                         {"podResources.claims[].devices[].driver", Driver},
                                                         {"podResources.container", Label},
                                                         {"podResources.namespace", Namespace},
                                                         {"podResources.node", Node},
                                                         {"podResources.pod", Subdomain}};
  return kForms;
}

bool mentions(const Json& value, const std::string& name, bool as_part) {
  return (as_part ? contains(value.str(), name) : value == name) ||
         std::ranges::any_of(value.items(), [&](const Json& item) { return mentions(item, name, as_part); }) ||
         std::ranges::any_of(value.members(), [&](const Json::Member& member) {
           return member.key == name || mentions(member.value, name, as_part);
         });
}

struct DeniedNames {
  const Expectation& expectation;
  const ClusterSpec& cluster;
  const Kinds& kinds;
  const std::vector<Json>& given;

  void walk(const Field& pattern, const std::string& path, bool denied) const {
    const Json& value = pattern.json();
    if (value.is_string() && denied && !has_references(value)) {
      if (const std::optional<NameForm> form = form_at(path)) check(pattern, *form);
    } else if (value.is_list()) {
      for (const Field& item : pattern.items()) walk(item, path + "[]", denied);
    } else if (value.is_map()) {
      for (const auto& [key, member] : pattern.members()) walk_member(key, member, path, denied);
    }
  }

  void walk_member(const std::string& key, const Field& member, const std::string& path, bool denied) const {
    if (key == "$cel" && path == expectation.view().name) return check_fields_of_self(member);
    if (denied && path == "container.mounts" && !key.starts_with('$') && member.given())
      check(member.with(key), NameForm::Path);
    if (denied && path == "file.path" && key == "$matches" && member.text().starts_with("^/run/"))
      member.fail("the file view spells /run as /var/run, so denying this proves nothing");
    if (!key.starts_with('$')) return walk(member, path + "." + key, denied);
    if (key == "$not") return walk(member, path, !denied);
    if (key == "$contains" || key == "$every") return walk(member, path + "[]", denied);
    if (key == "$ordered") return walk(member, path, denied);
    if (key != "$anyOf" || !member.json().is_list()) return;
    for (const Field& choice : member.items()) walk(choice, path, denied);
  }

  /// Within `has()` a misspelt field is no error, and with no document nothing is evaluated at all.
  void check_fields_of_self(const Field& expression) const {
    if (expectation.view().shape == nullptr) return;
    const Shape shape = expectation.view().shape();
    std::vector<std::string> known;
    for (const Json::Member& field : shape.openapi()["properties"].members()) known.push_back(field.key);
    constexpr std::string_view kSelf = "self.";
    for (std::string_view rest = expression.text(); contains(rest, kSelf);) {
      rest.remove_prefix(rest.find(kSelf) + kSelf.size());
      const auto end = std::ranges::find_if_not(rest, [](unsigned char letter) { return std::isalnum(letter) != 0; });
      const std::string field(rest.begin(), end);
      const bool is_call = end != rest.end() && *end == '(';
      if (!field.empty() && !is_call && std::ranges::count(known, field) == 0)
        expression.fail(unknown_message("field", field, known));
    }
  }

  std::optional<NameForm> form_at(const std::string& path) const {
    const kube::Resource& kind = expectation.resource();
    if (path == "object.spec.nodeName" && (kind == kube::kPods || kind == kube::kResourceSlices)) return NameForm::Node;
    if (path == "object.spec.driver" && kind == kube::kResourceSlices) return NameForm::Driver;
    if (path == "object.metadata.name" && kind == kube::kNodes) return NameForm::Node;
    if (path == "object.metadata.name" && kind == kube::kPods) return NameForm::Subdomain;
    if (path == "object.status.phase" && kind == kube::kPods) return NameForm::PodPhase;
    if (path == "object.status.conditions[].status" && (kind == kube::kPods || kind == kube::kNodes))
      return NameForm::Truth;
    const auto found = name_forms().find(path);
    return found != name_forms().end() ? std::optional(found->second) : std::nullopt;
  }

  bool runs_own_code() const { return cluster.live.on() || !cluster.programs.empty(); }

  /// A step may name what the cluster does not start with, and a command may do so anywhere in its text.
  bool is_given(const std::string& name, bool as_part) const {
    return std::ranges::any_of(given,
                               [&](const Json& each) { return mentions(each, name, as_part || each.is_string()); });
  }

  template <class Specs>
  void require_known(const Field& name, std::string_view what, const Specs& specs, bool as_part) const {
    std::vector<std::string> known;
    for (const auto& spec : specs) known.push_back(spec.name);
    if (std::ranges::find(known, name.text()) == known.end() && !is_given(name.text(), as_part))
      name.fail(unknown_message(what, name.text(), known));
  }

  /// The kind must be spelt as the documents have it.
  void check_about(const Field& about) const {
    const std::optional<WrittenName> name = WrittenName::parse(about.text());
    if (!name || !name->key.ns.empty())
      about.fail(fmt::format("no Event is about {}; write KIND/NAME", quote(about.text())));
    if (!kinds.find("", name->kind) && cluster.live.on()) return;
    const std::string spelling = to_lower(kinds.require("", name->kind, about).resource.kind);
    if (name->kind != spelling) about.fail(unknown_message("subject", about.text(), {spelling + "/" + name->key.name}));
  }

  void check(const Field& name, NameForm form) const {
    const std::string& text = name.text();
    const auto require = [&](bool fits, std::string_view what) {
      if (!fits) name.fail(fmt::format("{} cannot be {}, so denying it proves nothing", quote(text), what));
    };
    switch (form) {
      case NameForm::Node:
        return require_known(name, "node", cluster.nodes, false);
      case NameForm::Driver:
        // A chart or a command may bring a driver that the scenario names nowhere.
        if (!cluster.live.serves_api) require_known(name, "driver", cluster.plugins, true);
        return;
      case NameForm::Pool:
        // A scripted driver's pool has its node's name.
        if (!runs_own_code()) require_known(name, "pool", cluster.nodes, false);
        return;
      case NameForm::Namespace:
        if (!runs_own_code() && !is_given(text, true))
          name.one_of({"default", "kube-node-lease", "kube-public", "kube-system"});
        return require(kube::is_dns_label(text), "a namespace");
      case NameForm::PodPhase:
        return static_cast<void>(name.one_of({"Pending", "Running", "Succeeded", "Failed", "Unknown"}));
      case NameForm::Truth:
        return static_cast<void>(name.one_of({"True", "False", "Unknown"}));
      case NameForm::Reason:
        return require(!text.empty() && text.front() < 'a' && !contains(text, " "),
                       "a reason, which reads as CrashLoopBackOff does");
      case NameForm::CpuList:
        return require(runs_own_code() || CpuSet::parse(text).value_or(CpuSet()).str() == text,
                       "a cpuset, which reads as 0-1,4 does");
      case NameForm::Subdomain:
        return require(kube::is_dns_subdomain(text), "an object's name, which has no kind, namespace or wildcard");
      case NameForm::Label:
        return require(kube::is_dns_label(text), "such a name, which is a DNS label");
      case NameForm::ObjectName:
        return require(is_given(text, false) || (!text.empty() && text.find_first_of("/%*") == std::string::npos),
                       "an object's name, which has no kind, namespace or wildcard");
      case NameForm::About:
        return check_about(name);
      case NameForm::Path:
        return require(text == clean_path(text) && !contains(text, "*"),
                       "a path, which is absolute and has no wildcard");
      case NameForm::CdiDevice:
        return require(matches_wildcard("*/*=*", text) && !contains(text, "*"),
                       "a CDI device, which reads VENDOR/CLASS=NAME");
      case NameForm::Metric:
        return require(text.find_first_of("{} *") == std::string::npos,
                       "a metric's name, which has no labels or wildcard");
    }
  }
};

}  // namespace

void check_denied_names(const Expectation& expectation, const ClusterSpec& cluster, const Kinds& kinds,
                        const std::vector<Json>& given) {
  const Field& pattern = expectation.source();
  const kube::Resource& kind = expectation.resource();
  if (expectation.denies_all() && !kind.kind.empty() && !kind.namespaced &&
      pattern.json()["metadata"]["namespace"].is_string())
    pattern["metadata"]["namespace"].fail(fmt::format("a {} is in no namespace", kind.kind));
  DeniedNames{expectation, cluster, kinds, given}.walk(pattern, std::string(expectation.view().name),
                                                       expectation.denies_all());
}

}  // namespace fauxlet::sim
