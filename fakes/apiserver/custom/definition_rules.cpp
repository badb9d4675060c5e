#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "fakes/apiserver/custom/definition.hpp"
#include "fakes/apiserver/custom/version_checks.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

void check_defined_names(const Part& definition) {
  const Part spec = definition["spec"];
  const Part group = spec["group"];
  if (group.require(formats::dns_subdomain) && !contains(group.str(), ".")) {
    group.invalid("should be a domain with at least one dot");
  }
  const Part names = spec["names"];
  for (const std::string_view member : {"plural", "singular"}) names[member].require(formats::dns_1035_label);
  for (const std::string_view member : {"kind", "listKind"}) {
    if (!names[member].require()) continue;
    for (const std::string& fault : formats::dns_1035_label(to_lower(names[member].str())))
      names[member].invalid("may have mixed case, but should otherwise match: " + fault);
  }
  if (!names["kind"].empty() && names["kind"].str() == names["listKind"].str())
    names["listKind"].invalid("kind and listKind may not be the same");
  for (const std::string_view list : {"shortNames", "categories"}) {
    for (const Part name : names[list].items()) name.must_be(formats::dns_1035_label);
  }
  if (const Part name = definition["metadata"]["name"];
      name.str() != spec["names"]["plural"].str() + "." + group.str()) {
    name.invalid(R"(must be spec.names.plural+"."+spec.group)");
  }

  const std::string dotted = "." + group.str();
  const Part approval = definition["metadata"]["annotations"].entry("api-approved.kubernetes.io");
  if (dotted.ends_with(".k8s.io") || dotted.ends_with(".kubernetes.io")) {
    approval.require(R"(protected groups must have approval annotation "api-approved.kubernetes.io")");
  }
}

void check_defined_versions(const Part& definition) {
  const Part versions = definition["spec"]["versions"];
  for (const Part version : versions.items()) version["name"].must_be(formats::dns_1035_label);
  versions.unique("name");
  const auto is_storage = [](const Json& version) { return version["storage"].boolean(); };
  if (std::ranges::count_if(versions.json().items(), is_storage) != 1) {
    versions.invalid("must have exactly one version marked as storage version");
  }
  for (const Part stored : definition["status"]["storedVersions"].items()) {
    if (versions.json().item_with("name", stored.str()).is_null()) stored.invalid("must appear in spec.versions");
  }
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
  for (const Json& version : spec["versions"].items()) {
    if (version["storage"].boolean() && !status["storedVersions"].contains(version["name"])) {
      status.edit("storedVersions").push(version["name"]);
    }
  }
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
    if (keeps_spec(definition.json(), old)) return;
    const Part spec = definition["spec"];
    check_defined_names(definition);
    check_defined_versions(definition);
    spec["scope"].require_one_of({"Cluster", "Namespaced"});
    check_conversion(spec["conversion"]);
    check_version_extras(spec);
    if (spec["preserveUnknownFields"].present()) {
      spec["preserveUnknownFields"].invalid(
          "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead");
    }
    if (!old.is_null()) {
      spec["scope"].unchanged_from(old["spec"]["scope"]);
      spec["names"]["kind"].unchanged_from(old["spec"]["names"]["kind"]);
    }
    const Definition compiled = compile_definition(spec.json());
    for (const FieldError& error : compiled.errors.all()) definition.errors().add(error);
  }
};

}  // namespace

const KindRules& definition_rules() {
  static const DefinitionRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
