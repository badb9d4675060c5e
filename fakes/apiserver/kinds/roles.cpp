#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

KindTraits rbac_traits() { return {.name_format = formats::path_segment, .creates_on_update = true}; }

bool is_namespaced(const Part& object) { return !object["metadata"]["namespace"].empty(); }

void check_policy_rule(const Part& rule, bool namespaced) {
  rule["verbs"].require("verbs must contain at least one value");
  const Part urls = rule["nonResourceURLs"];
  if (urls.empty()) {
    rule["apiGroups"].require("resource rules must supply at least one api group");
    rule["resources"].require("resource rules must supply at least one resource");
    return;
  }
  if (namespaced) urls.invalid("namespaced rules cannot apply to non-resource URLs");
  if (!rule["apiGroups"].empty() || !rule["resources"].empty() || !rule["resourceNames"].empty()) {
    urls.invalid("rules cannot apply to both regular resources and non-resource URLs");
  }
}

void check_subject(const Part& subject, bool namespaced) {
  const Part name = subject["name"];
  name.require();
  if (!subject["kind"].one_of({"ServiceAccount", "User", "Group"})) return;
  if (subject["kind"].str() != "ServiceAccount") {
    subject["apiGroup"].one_of({kRbacGroup});
    return;
  }
  name.must_be_if_set(formats::dns_subdomain);
  subject["apiGroup"].one_of({""});
  if (!namespaced) subject["namespace"].require();
}

class RoleRules final : public StandardRules {
 public:
  RoleRules() : StandardRules(rbac_traits()) {}

 private:
  void check(const Part& role, const Json& /*old*/, WriteContext& /*context*/) const override {
    for (const Part rule : role["rules"].items()) check_policy_rule(rule, is_namespaced(role));
    if (!role.has("aggregationRule")) return;
    const Part selectors = role["aggregationRule"]["clusterRoleSelectors"];
    selectors.require("at least one clusterRoleSelector required if aggregationRule is non-nil");
    for (const Part selector : selectors.items()) {
      if (!check_label_selector(selector)) selector.invalid("invalid label selector.");
    }
  }
};

class RoleBindingRules final : public StandardRules {
 public:
  RoleBindingRules() : StandardRules(rbac_traits()) {}

  void set_defaults(Json& binding, const Json& /*old*/, const Features& /*features*/) const override {
    if (binding["roleRef"]["apiGroup"].empty()) binding.set_at({"roleRef", "apiGroup"}, kRbacGroup);
    edit_each(binding, "subjects", [](Json& subject) {
      if (is_one_of(subject["kind"].str(), {"User", "Group"})) default_if_zero(subject, "apiGroup", kRbacGroup);
    });
  }

 private:
  void check(const Part& binding, const Json& old, WriteContext& /*context*/) const override {
    const Part role = binding["roleRef"];
    role["apiGroup"].one_of({kRbacGroup});
    if (is_namespaced(binding)) {
      role["kind"].one_of({"Role", "ClusterRole"});
    } else {
      role["kind"].one_of({"ClusterRole"});
    }
    role["name"].require(formats::path_segment);
    for (const Part subject : binding["subjects"].items()) check_subject(subject, is_namespaced(binding));
    if (!old.is_null() && role.json() != old["roleRef"]) role.invalid("cannot change roleRef");
  }
};

}  // namespace

const KindRules& role_rules() {
  static const RoleRules rules;
  return rules;
}

const KindRules& role_binding_rules() {
  static const RoleBindingRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
