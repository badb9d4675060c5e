#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <set>
#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/custom/version_checks.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

void check_defined_names(const Part& definition, const Json& old) {
  const Part spec = definition["spec"];
  const Part group = spec["group"];
  if (group.require(formats::dns_subdomain) && !contains(group.str(), ".")) {
    group.invalid("should be a domain with at least one dot");
  }
  const Part names = spec["names"];
  for (const std::string_view member : {"plural", "singular"}) names[member].require(formats::dns_1035_label);
  for (const std::string_view member : {"kind", "listKind"}) names[member].require(formats::kind_name);
  if (!names["kind"].empty() && names["kind"].str() == names["listKind"].str())
    names["listKind"].invalid("kind and listKind may not be the same");
  for (const std::string_view list : {"shortNames", "categories"}) {
    for (const Part name : names[list].items()) name.must_be(formats::dns_1035_label);
  }
  if (!old.is_null()) {
    group.unchanged_from(old["spec"]["group"]);
    spec["scope"].unchanged_from(old["spec"]["scope"]);
    for (const std::string_view member : {"kind", "plural"}) names[member].unchanged_from(old["spec"]["names"][member]);
  } else if (const Part name = definition["metadata"]["name"];
             name.str() != names["plural"].str() + "." + group.str()) {
    name.invalid(R"(must be spec.names.plural+"."+spec.group)");
  }
}

void check_group_approval(const Part& definition, const Json& old) {
  constexpr std::string_view kKey = "api-approved.kubernetes.io";
  const std::string dotted = "." + definition["spec"]["group"].str();
  if (!dotted.ends_with(".k8s.io") && !dotted.ends_with(".kubernetes.io")) return;
  const Part approval = definition["metadata"]["annotations"].entry(kKey);
  if (!old.is_null() && approval.json() == old["metadata"]["annotations"][kKey]) return;
  const std::string rule = "protected groups must have approval annotation " + quote(kKey);
  static const Regex kReason = Regex::of("^unapproved|^[[:alpha:]][[:alnum:]+.-]*://[^/?# ]+([/?#]|$)");
  if (approval.require(rule) && !kReason.search(approval.str()))
    approval.invalid(rule + R"( with either a URL or a reason starting with "unapproved")");
}

void check_defined_versions(const Part& definition) {
  const Part spec = definition["spec"];
  const Part versions = spec["versions"];
  const Part stored = definition["status"]["storedVersions"];
  std::set<std::string_view> names;
  int storage_count = 0;
  for (const Part version : versions.items()) {
    const Part name = version["name"];
    name.must_be(formats::dns_1035_label);
    // Kubernetes blames the first one twice.
    if (names.empty() && !name.empty()) spec["version"].must_be(formats::dns_1035_label, name.str());
    const bool is_repeated = !names.insert(name.str()).second;
    if (!version["storage"].json().boolean()) continue;
    ++storage_count;
    if (is_repeated || !stored.json().contains(name.json()))
      stored.invalid("must have the storage version " + name.str());
  }
  if (names.size() < versions.size()) versions.invalid("must contain unique version names");
  if (storage_count != 1) versions.invalid("must have exactly one version marked as storage version");
  if (stored.empty()) stored.invalid("must have at least one stored version");
  for (const Part name : stored.items()) {
    if (names.contains(name.str())) continue;
    name.invalid(
        fmt::format("missing from spec.versions; {0} was previously a storage version, and must remain in "
                    "spec.versions until a storage "
                    "migration ensures no data remains persisted in {0} and removes {0} from status.storedVersions",
                    name.str()));
  }
}

/// A new definition may hold a placeholder, and keep it until it has had a true authority.
void check_conversion_authority(const Part& conversion, const Json& old) {
  const auto is_sound = [](const Json& bundle) {
    return bundle.empty() || contains(decode_base64(bundle.str()).value_or(""), "-----BEGIN CERTIFICATE-----");
  };
  const Json::Path path = {"webhook", "clientConfig", "caBundle"};
  if (old.is_null() || !is_sound(old.at(path)) || is_sound(conversion.json().at(path))) return;
  conversion["webhookClientConfig"]["caBundle"].invalid(
      conversion.json().at(path), "unable to load root certificates: unable to parse bytes as PEM block");
}

/// The reason and the message of a condition, if another definition in the group has one of the names.
std::optional<std::pair<std::string, std::string>> name_conflict(const Json& spec, const ObjectReader& objects) {
  const Json& names = spec["names"];
  for (const kube::Object& other : objects.all(kube::kCustomResourceDefinitions, "")) {
    if (other.spec()["group"] != spec["group"] || other.spec()["names"]["plural"] == names["plural"]) continue;
    const Json& taken = other.status()["acceptedNames"];
    for (const auto& [member, reason] :
         {std::pair("listKind", "ListKindConflict"), std::pair("kind", "KindConflict"),
          std::pair("shortNames", "ShortNamesConflict"), std::pair("singular", "SingularConflict"),
          std::pair("plural", "PluralConflict")}) {
      const Json wanted = names[member].is_list() ? names[member] : Json::list({names[member].str()});
      for (const Json& name : wanted.items()) {
        const auto holds_it = [&](const Json::Member& held) {
          return held.key != "categories" && (held.value == name || held.value.contains(name));
        };
        if (std::ranges::any_of(taken.members(), holds_it))
          return std::pair(reason, quote(name.str()) + " is already in use");
      }
    }
  }
  return std::nullopt;
}

void establish(Json& status, const Json& spec, const WriteContext& context) {
  const auto state = [&](const char* type, const char* holds, std::string_view reason, std::string_view message) {
    kube::set_condition(status,
                        Json::map({{"type", type}, {"status", holds}, {"reason", reason}, {"message", message}}),
                        context.executor().now());
  };
  if (const auto conflict = name_conflict(spec, context.objects)) {
    state("NamesAccepted", "False", conflict->first, conflict->second);
    if (status["acceptedNames"]["kind"].empty())
      state("Established", "False", "NotAccepted", "not all names are accepted");
  } else {
    state("NamesAccepted", "True", "NoConflicts", "no conflicts found");
    state("Established", "True", "InitialNamesAccepted", "the initial names have been accepted");
    status.set("acceptedNames", spec["names"]);
  }
  const auto versions = spec["versions"].items();
  const auto storage = std::ranges::find_if(versions, [](const Json& version) { return version["storage"].boolean(); });
  if (storage != versions.end() && !status["storedVersions"].contains((*storage)["name"]))
    status.edit("storedVersions").push((*storage)["name"]);
}

class DefinitionRules final : public StandardRules {
 public:
  DefinitionRules()
      : StandardRules({.has_generation = true, .strict_finalizers = false, .needs_resource_version = true}) {}

  void set_defaults(Json& definition, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(definition, "spec", [](Json& spec) {
      edit_member(spec, "names", [](Json& names) {
        const std::string kind = names["kind"].str();
        if (kind.empty()) return;
        default_if_zero(names, "singular", to_lower(kind));
        default_if_zero(names, "listKind", kind + "List");
      });
      default_if_absent(spec, "conversion", Json::map({{"strategy", "None"}}));
      if (const Json::Path service = {"conversion", "webhook", "clientConfig", "service"}; !spec.at(service).is_null())
        default_if_absent(spec.edit_at(service), "port", 443);
    });
  }

 private:
  void prepare(Json& definition, const Json& /*old*/, WriteContext& context) const override {
    const Json spec = definition["spec"];
    establish(definition.edit("status"), spec, context);
  }

  void check(const Part& definition, const Json& old, WriteContext& /*context*/) const override {
    check_group_approval(definition, old);
    if (keeps_spec(definition.json(), old)) return;
    const Part spec = definition["spec"];
    check_defined_names(definition, old);
    check_defined_versions(definition);
    spec["scope"].require_one_of({"Cluster", "Namespaced"});
    check_conversion(spec["conversion"]);
    check_conversion_authority(spec["conversion"], old["spec"]["conversion"]);
    check_version_extras(spec);
    if (spec["preserveUnknownFields"].present()) {
      spec["preserveUnknownFields"].invalid(
          "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead");
    }
    definition.errors().add_all(compile_definition(spec.json()).errors);
  }
};

}  // namespace

const KindRules& definition_rules() {
  static const DefinitionRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
