#include "sim/views/denied_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/input/references.hpp"

namespace fauxlet::sim {
namespace {

enum class NameForm : std::uint8_t { Node, Driver, Subdomain, Label, ObjectName, About, Path, CdiDevice, Metric };

/// By the view and the keys that lead to the name; "[]" stands for an item of a list.
const std::map<std::string, NameForm>& name_forms() {
  using enum NameForm;
  static const std::map<std::string, NameForm> kForms = {{"call.claims[]", Subdomain},
                                                         {"call.driver", Driver},
                                                         {"call.node", Node},
                                                         {"claim.devices[]", Label},
                                                         {"claim.entry", Label},
                                                         {"claim.name", Subdomain},
                                                         {"claim.namespace", Label},
                                                         {"claim.owner", Subdomain},
                                                         {"claim.reservedFor[]", Subdomain},
                                                         {"container.cdiDevices[]", CdiDevice},
                                                         {"container.deviceNodes[]", Path},
                                                         {"container.name", Label},
                                                         {"container.namespace", Label},
                                                         {"container.node", Node},
                                                         {"container.pod", Subdomain},
                                                         {"daemonSet.name", Subdomain},
                                                         {"daemonSet.namespace", Label},
                                                         {"daemonSet.nodes[]", Node},
                                                         {"event.about", About},
                                                         {"event.namespace", Label},
                                                         {"file.node", Node},
                                                         {"file.path", Path},
                                                         {"metric.name", Metric},
                                                         {"metric.namespace", Label},
                                                         {"metric.node", Node},
                                                         {"metric.pod", Subdomain},
                                                         {"object.metadata.name", ObjectName},
                                                         {"object.metadata.namespace", Label},
                                                         {"podResources.claims[].devices[].driver", Driver},
                                                         {"podResources.container", Label},
                                                         {"podResources.namespace", Label},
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
    if (!key.starts_with('$')) return walk(member, path + "." + key, denied);
    if (key == "$not") return walk(member, path, !denied);
    if (key == "$contains" || key == "$every") return walk(member, path + "[]", denied);
    if (key == "$ordered") return walk(member, path, denied);
    if (key != "$anyOf" || !member.json().is_list()) return;
    for (const Field& choice : member.items()) walk(choice, path, denied);
  }

  std::optional<NameForm> form_at(const std::string& path) const {
    const kube::Resource& kind = expectation.resource();
    if (path == "object.spec.nodeName" && (kind == kube::kPods || kind == kube::kResourceSlices)) return NameForm::Node;
    if (path == "object.spec.driver" && kind == kube::kResourceSlices) return NameForm::Driver;
    if (path == "object.metadata.name" && kind == kube::kNodes) return NameForm::Node;
    if (path == "object.metadata.name" && kind == kube::kPods) return NameForm::Subdomain;
    const auto found = name_forms().find(path);
    return found != name_forms().end() ? std::optional(found->second) : std::nullopt;
  }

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
    const std::vector<std::string> parts = split(about.text(), '/');
    if (parts.size() != 2) about.fail(fmt::format("no Event is about {}; write KIND/NAME", quote(about.text())));
    const std::optional<Kind> kind = kinds.find("", parts[0]);
    if (!kind && cluster.live.on()) return;
    const std::string spelling = to_lower((kind ? *kind : kinds.require("", parts[0], about)).resource.kind);
    if (parts[0] != spelling) about.fail(unknown_message("subject", about.text(), {spelling + "/" + parts[1]}));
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
