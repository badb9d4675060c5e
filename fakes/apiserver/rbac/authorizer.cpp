#include "fakes/apiserver/rbac/authorizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr const char* kRbacGroup = "rbac.authorization.k8s.io";
const kube::Resource kRoles{kRbacGroup, "v1", "roles", "Role", true};
const kube::Resource kRoleBindings{kRbacGroup, "v1", "rolebindings", "RoleBinding", true};
const kube::Resource kClusterRoles{kRbacGroup, "v1", "clusterroles", "ClusterRole", false};
const kube::Resource kClusterRoleBindings{kRbacGroup, "v1", "clusterrolebindings", "ClusterRoleBinding", false};

using PolicyRules = std::vector<Json>;

bool is_in_group(const kube::User& user, std::string_view group) {
  return std::ranges::find(user.groups, group) != user.groups.end();
}

bool is_unrestricted(const kube::User& user) {
  return is_in_group(user, "system:masters") || is_in_group(user, "system:nodes");
}

bool names_user(const Json& subject, const std::string& binding_ns, const kube::User& user) {
  const std::string& name = subject["name"].str();
  if (subject["kind"] == "Group") return is_in_group(user, name);
  if (subject["kind"] == "User") return name == user.name;
  if (!user.name.ends_with(name)) return false;
  const std::string& ns = subject.has("namespace") ? subject["namespace"].str() : binding_ns;
  return user.name == fmt::format("system:serviceaccount:{}:{}", ns, name);
}

/// The parts of an aggregated role count at once, and also where no controller fills it in.
void add_rules(const ObjectReader& objects, const kube::Object& role, std::set<std::string>& seen, PolicyRules& rules) {
  const Json& own = role.json()["rules"];
  rules.insert(rules.end(), own.items().begin(), own.items().end());
  for (const Json& selector : role.json()["aggregationRule"]["clusterRoleSelectors"].items()) {
    const auto parts = kube::LabelSelector::from_json(selector);
    for (const kube::Object& part : objects.all(kClusterRoles, "")) {
      if (parts.matches(part.labels()) && seen.insert(part.name()).second) add_rules(objects, part, seen, rules);
    }
  }
}

kube::Object bound_role(const ObjectReader& objects, const kube::Object& binding) {
  const Json& reference = binding.json()["roleRef"];
  if (reference["kind"] == "Role") return objects.find(kRoles, {binding.ns(), reference["name"].str()});
  return objects.find(kClusterRoles, {"", reference["name"].str()});
}

/// A binding, and its subject that names a user.
struct HeldBinding {
  kube::Object binding;
  Json subject;
};

std::vector<HeldBinding> bindings_held(const ObjectReader& objects, const kube::User& user, const std::string& ns) {
  std::vector<HeldBinding> held;
  const auto gather = [&](const std::vector<kube::Object>& bindings) {
    for (const kube::Object& binding : bindings) {
      const auto subjects = binding.json()["subjects"].items();
      const auto named =
          std::ranges::find_if(subjects, [&](const Json& subject) { return names_user(subject, binding.ns(), user); });
      if (named != subjects.end()) held.push_back({binding, *named});
    }
  };
  gather(objects.all(kClusterRoleBindings, ""));
  if (!ns.empty()) gather(objects.all(kRoleBindings, ns));
  return held;
}

PolicyRules rules_held(const ObjectReader& objects, const kube::User& user, const std::string& ns) {
  PolicyRules rules;
  std::set<std::string> seen;
  for (const HeldBinding& held : bindings_held(objects, user, ns)) {
    add_rules(objects, bound_role(objects, held.binding), seen, rules);
  }
  return rules;
}

/// What Kubernetes's default roles let every user read, and some of it anyone at all.
Json open_pages_rule(const kube::User& user) {
  Json urls = Json::list({"/healthz", "/livez", "/readyz", "/version", "/version/"});
  if (is_in_group(user, "system:authenticated")) {
    for (const char* url : {"/api", "/api/*", "/apis", "/apis/*", "/openapi", "/openapi/*"}) urls.push(url);
  }
  return Json::map({{"nonResourceURLs", urls}, {"verbs", Json::list({"get"})}});
}

bool lists(const Json& list, std::string_view value) {
  return std::ranges::any_of(list.items(), [&](const Json& item) { return item == value || item == "*"; });
}

bool covers(const Json& rule, const Access& access) {
  if (!lists(rule["verbs"], access.verb)) return false;
  if (!access.url.empty()) {
    return std::ranges::any_of(rule["nonResourceURLs"].items(),
                               [&](const Json& pattern) { return matches_wildcard(pattern.str(), access.url); });
  }
  if (!lists(rule["apiGroups"], access.group)) return false;
  if (rule.has("resourceNames") && !rule["resourceNames"].contains(access.name)) return false;
  if (access.subresource.empty()) return lists(rule["resources"], access.resource);
  return lists(rule["resources"], access.resource + "/" + access.subresource) ||
         lists(rule["resources"], "*/" + access.subresource);
}

bool any_covers(const PolicyRules& rules, const Access& access) {
  return std::ranges::any_of(rules, [&](const Json& rule) { return covers(rule, access); });
}

/// A list or a watch of one name counts as a request for that name.
std::string name_asked_for(const kube::Request& request) {
  if (request.verb == kube::Verb::Create && request.subresource.empty()) return "";
  if (request.verb != kube::Verb::List && request.verb != kube::Verb::Watch) return request.key.name;
  for (const kube::FieldTerm& term : kube::parse_field_selector(request.selection.fields).value_or({})) {
    if (term.field == "metadata.name" && !term.negated) return term.value;
  }
  return "";
}

kube::ApiResult<> authorize_verb(const ObjectReader& objects, const kube::User& user, const kube::Request& request,
                                 kube::Verb verb) {
  if (is_unrestricted(user)) return {};
  const kube::Resource& resource = request.resource;
  Access access{std::string(to_string(verb)),
                resource.group,
                resource.plural,
                request.subresource,
                request.key.ns,
                name_asked_for(request),
                ""};
  if (resource == kube::kNamespaces && verb != kube::Verb::List && verb != kube::Verb::Watch) access.ns = access.name;
  if (allows(objects, user, access)) return {};
  return denial(resource, user, access);
}

/// Each single thing that a rule allows.
std::vector<Access> accesses_granted(const Json& rule) {
  std::vector<Access> accesses;
  const std::vector<std::string> names =
      rule.has("resourceNames") ? rule["resourceNames"].strings() : std::vector<std::string>{""};
  for (const std::string& verb : rule["verbs"].strings()) {
    for (const std::string& url : rule["nonResourceURLs"].strings()) accesses.push_back({.verb = verb, .url = url});
    for (const std::string& group : rule["apiGroups"].strings()) {
      for (const std::string& resource : rule["resources"].strings()) {
        const std::size_t slash = std::min(resource.find('/'), resource.size());
        const std::string part = resource.substr(std::min(slash + 1, resource.size()));
        for (const std::string& name : names)
          accesses.push_back({verb, group, resource.substr(0, slash), part, "", name, ""});
      }
    }
  }
  return accesses;
}

std::string describe_grant(const Access& access) {
  if (!access.url.empty())
    return fmt::format("{{NonResourceURLs:[{}], Verbs:[{}]}}", quote(access.url), quote(access.verb));
  return fmt::format("{{APIGroups:[{}], Resources:[{}], Verbs:[{}]}}", quote(access.group),
                     quote(access.subresource.empty() ? access.resource : access.resource + "/" + access.subresource),
                     quote(access.verb));
}

kube::ApiResult<> require_held(const ObjectReader& objects, const admission::Attributes& write,
                               const kube::Object& role) {
  PolicyRules granted;
  std::set<std::string> seen;
  add_rules(objects, role, seen, granted);
  const PolicyRules held = rules_held(objects, write.user, write.key.ns);
  std::set<std::string> missing;
  for (const Json& rule : granted) {
    for (const Access& access : accesses_granted(rule)) {
      if (!any_covers(held, access)) missing.insert(describe_grant(access));
    }
  }
  if (missing.empty()) return {};
  return refusal::forbidden(
      write.resource, write.key.name,
      fmt::format("user {} (groups=[\"{}\"]) is attempting to grant RBAC permissions not currently held:\n{}",
                  quote(write.user.name), join(write.user.groups, "\" \""), join(missing, "\n")));
}

/// Names the binding that allows it; empty if none does or none is needed.
std::string reason_for_allowing(const ObjectReader& objects, const kube::User& user, const Access& access) {
  if (is_unrestricted(user)) return "";
  for (const auto& [binding, subject] : bindings_held(objects, user, access.ns)) {
    PolicyRules rules;
    std::set<std::string> seen;
    add_rules(objects, bound_role(objects, binding), seen, rules);
    if (!any_covers(rules, access)) continue;
    const auto named = [](const std::string& name, const std::string& home) {
      return quote(home.empty() ? name : name + "/" + home);
    };
    const Json& role = binding.json()["roleRef"];
    const std::string& ns = subject.has("namespace") ? subject["namespace"].str() : binding.ns();
    return fmt::format("RBAC: allowed by {} {} of {} {} to {} {}", binding.kind(), named(binding.name(), binding.ns()),
                       role["kind"].str(), quote(role["name"].str()), subject["kind"].str(),
                       named(subject["name"].str(), subject["kind"] == "ServiceAccount" ? ns : ""));
  }
  return "";
}

bool changes_only_metadata(const admission::Attributes& write) {
  Json content = write.object.json();
  return content.set("metadata", write.old_object.metadata()) == write.old_object.json();
}

}  // namespace

bool allows(const ObjectReader& objects, const kube::User& user, const Access& access) {
  if (is_unrestricted(user) || (!access.url.empty() && covers(open_pages_rule(user), access))) return true;
  return any_covers(rules_held(objects, user, access.ns), access);
}

kube::ApiError denial(const kube::Resource& resource, const kube::User& user, const Access& access) {
  return refusal::forbidden(
      resource, access.name,
      fmt::format("User {} cannot {} resource {} in API group {} {}", quote(user.name), access.verb,
                  quote(access.subresource.empty() ? access.resource : access.resource + "/" + access.subresource),
                  quote(access.group),
                  access.ns.empty() ? "at the cluster scope" : "in the namespace " + quote(access.ns)));
}

kube::ApiResult<> authorize(const ObjectReader& objects, const kube::User& user, const kube::Request& request) {
  return authorize_verb(objects, user, request, request.verb);
}

kube::ApiResult<> authorize(const ObjectReader& objects, const kube::User& user, const Access& access) {
  if (allows(objects, user, access)) return {};
  if (access.url.empty()) return denial({.group = access.group, .plural = access.resource}, user, access);
  return kube::ApiError{
      403, "Forbidden",
      fmt::format("forbidden: User {} cannot {} path {}", quote(user.name), access.verb, quote(access.url)),
      Json::map()};
}

kube::ApiResult<> authorize_creation(const ObjectReader& objects, const kube::User& user,
                                     const kube::Request& request) {
  return authorize_verb(objects, user, request, kube::Verb::Create);
}

kube::ApiResult<> refuse_escalation(const ObjectReader& objects, const admission::Attributes& write) {
  if (write.resource.group != kRbacGroup || !write.object || is_unrestricted(write.user)) return {};
  if (changes_only_metadata(write)) return {};
  if (write.resource == kRoles || write.resource == kClusterRoles) {
    const Access escalate{"escalate", kRbacGroup, write.resource.plural, "", write.key.ns, write.key.name, ""};
    if (allows(objects, write.user, escalate)) return {};
    return require_held(objects, write, write.object);
  }

  const Json& reference = write.object.json()["roleRef"];
  const kube::Resource& roles = reference["kind"] == "Role" ? kRoles : kClusterRoles;
  const Access bind{"bind", kRbacGroup, roles.plural, "", write.key.ns, reference["name"].str(), ""};
  if (allows(objects, write.user, bind)) return {};
  const kube::Object role = bound_role(objects, write.object);
  if (!role) return refusal::not_found(roles, bind.name);
  return require_held(objects, write, role);
}

void report_missing_default_role(const admission::Attributes& write, WriteContext& context) {
  if (write.resource.group != kRbacGroup || write.operation != admission::Operation::Create) return;
  const Json& reference = write.object.json()["roleRef"];
  const std::string& name = reference["name"].str();
  const bool is_default = name.starts_with("system:");
  if (reference["kind"] != "ClusterRole" || !is_default || bound_role(context.objects, write.object)) return;
  context.platform.record(NotModelled{fmt::format("the default ClusterRole {} does not exist, so {} {} grants nothing",
                                                  name, write.resource.kind, write.key.str())});
}

Json access_verdict(const ObjectReader& objects, const kube::User& user, const Json& attributes) {
  const auto text = [&](std::string_view member) { return attributes[member].str(); };
  const Access access{text("verb"),      text("group"), text("resource"), text("subresource"),
                      text("namespace"), text("name"),  text("path")};
  Json verdict = Json::map({{"allowed", allows(objects, user, access)}});
  if (std::string reason = reason_for_allowing(objects, user, access); !reason.empty())
    verdict.set("reason", std::move(reason));
  return verdict;
}

std::vector<Json> rules_of_user(const ObjectReader& objects, const kube::User& user, const std::string& ns) {
  PolicyRules rules = rules_held(objects, user, ns);
  if (!objects.find(kClusterRoleBindings, {"", "system:discovery"})) rules.push_back(open_pages_rule(user));
  return rules;
}

Json user_info(const kube::User& user) {
  Json info = Json::map({{"username", user.name}, {"groups", Json::list_from(user.groups)}});
  Json extra = user.extra;
  if (extra.erase(kUidExtra)) info.set("uid", user.extra[kUidExtra]);
  if (!extra.empty()) info.set("extra", extra);
  return info;
}

}  // namespace fauxlet::fakes::apiserver
