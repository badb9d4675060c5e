#include "fakes/apiserver/webhooks/candidate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fakes/apiserver/kinds/versions.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fauxlet/cel/authorizer.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::size_t kMostCachedExpressions = 1024;

std::string_view operation_name(admission::Operation operation) {
  if (operation == admission::Operation::Create) return "CREATE";
  return operation == admission::Operation::Update ? "UPDATE" : "DELETE";
}

std::string_view options_kind(admission::Operation operation) {
  if (operation == admission::Operation::Create) return "CreateOptions";
  return operation == admission::Operation::Update ? "UpdateOptions" : "DeleteOptions";
}

bool includes(const Json& list, std::string_view value) { return list.contains(value) || list.contains("*"); }

/// "pods", "pods/status", "*", "*/*".
bool names_resource(std::string_view pattern, const admission::Attributes& write) {
  const std::size_t slash = pattern.find('/');
  const std::string_view resource = pattern.substr(0, slash);
  const std::string_view part = slash == std::string_view::npos ? "" : pattern.substr(slash + 1);
  return (resource == "*" || resource == write.resource.plural) && (part == "*" || part == write.subresource);
}

bool selects(const Json& selector, const kube::Object& object) {
  return object && kube::LabelSelector::from_json(selector).matches(object.labels());
}

Json in_version(const kube::Object& object, const kube::Resource& resource) {
  return object.kind() == resource.kind ? converted_to(resource.api_version(), object.json()) : object.json();
}

}  // namespace

bool Candidate::match_rule(const Json& rule) const {
  const Json& scope = rule["scope"];
  if (scope == (write_.resource.namespaced ? "Cluster" : "Namespaced")) return false;
  if (rule.has("resourceNames") && !rule["resourceNames"].contains(write_.key.name)) return false;
  return std::ranges::any_of(rule["resources"].items(),
                             [&](const Json& pattern) { return names_resource(pattern.str(), write_); }) &&
         includes(rule["operations"], operation_name(write_.operation)) &&
         includes(rule["apiGroups"], write_.resource.group);
}

std::optional<std::string> Candidate::match_rules(const Json& rules, const Json& match_policy) const {
  std::optional<std::string> equivalent;
  for (const Json& rule : rules.items()) {
    if (!match_rule(rule)) continue;
    if (includes(rule["apiVersions"], write_.resource.version)) return write_.resource.version;
    kube::Resource other = write_.resource;
    for (const Json& version : rule["apiVersions"].items()) {
      other.version = version.str();
      if (!equivalent && match_policy != "Exact" && backend_.catalog.find(other)) equivalent = other.version;
    }
  }
  return equivalent;
}

bool Candidate::match_selectors(const Json& owner) const {
  const Json& objects = owner["objectSelector"];
  if (!objects.empty() && !selects(objects, write_.object) && !selects(objects, write_.old_object)) return false;
  const Json& namespaces = owner["namespaceSelector"];
  if (namespaces.empty()) return true;
  if (write_.resource == kube::kNamespaces)
    return selects(namespaces, write_.object ? write_.object : write_.old_object);
  return !write_.resource.namespaced ||
         selects(namespaces, backend_.store.find(kube::kNamespaces, {"", write_.key.ns}));
}

Json Candidate::request(const std::string& version) const {
  kube::Resource wanted = write_.resource;
  wanted.version = version;
  const std::string& kind = (write_.object ? write_.object : write_.old_object).kind();
  const auto named = [&](const std::string& in, const char* member, const std::string& value) {
    return Json::map({{"group", wanted.group}, {"version", in}, {member, value}});
  };
  Json request = Json::map({
      {"kind", named(version, "kind", kind)},
      {"resource", named(version, "resource", wanted.plural)},
      {"requestKind", named(write_.resource.version, "kind", kind)},
      {"requestResource", named(write_.resource.version, "resource", wanted.plural)},
      {"operation", operation_name(write_.operation)},
      {"userInfo", user_info(write_.user)},
      {"object", in_version(write_.object, wanted)},
      {"oldObject", in_version(write_.old_object, wanted)},
      {"dryRun", write_.dry_run},
      {"options", Json::map({{"apiVersion", "meta.k8s.io/v1"}, {"kind", options_kind(write_.operation)}})},
  });
  if (!write_.key.name.empty()) request.set("name", write_.key.name);
  const std::string& ns = write_.resource == kube::kNamespaces ? write_.key.name : write_.key.ns;
  if (!ns.empty()) request.set("namespace", ns);
  if (!write_.subresource.empty())
    request.set("subResource", write_.subresource).set("requestSubResource", write_.subresource);
  return request;
}

std::vector<cel::Binding> Candidate::bindings(const std::string& version, const Json& params) const {
  const Json asked = request(version);
  const cel::AccessCheck check = [&store = backend_.store, user = write_.user](const Json& question) {
    const Json& account = question["serviceAccount"];
    if (account.is_null()) return access_verdict(store, user, question);
    return access_verdict(store, kube::User::service_account(account.item(0).str(), account.item(1).str()), question);
  };
  const Json own_question = Json::map({{"group", write_.resource.group},
                                       {"resource", write_.resource.plural},
                                       {"subresource", write_.subresource},
                                       {"namespace", write_.key.ns},
                                       {"name", write_.key.name}});
  return {
      {"authorizer", cel::authorizer_value(check, Json())},
      {"authorizer.requestResource", cel::authorizer_value(check, own_question)},
      {"object", cel::Value::from_json(asked["object"])},
      {"oldObject", cel::Value::from_json(asked["oldObject"])},
      {"request", cel::Value::from_json(asked)},
      {"params", cel::Value::from_json(params)},
      {"namespaceObject", cel::Value::from_json(backend_.store.find(kube::kNamespaces, {"", write_.key.ns}).json())}};
}

Result<cel::Program> compile_admission_expression(const std::string& expression) {
  thread_local std::map<std::string, Result<cel::Program>> cache;
  if (const auto known = cache.find(expression); known != cache.end()) return known->second;
  if (cache.size() == kMostCachedExpressions) cache.clear();
  cel::Environment environment;
  for (const char* name : {"object", "oldObject", "request", "params", "namespaceObject", "variables", "authorizer",
                           "authorizer.requestResource"}) {
    environment.variables.push_back({name});
  }
  return cache.emplace(expression, cel::Program::compile(expression, environment)).first->second;
}

Result<cel::Value> evaluate_admission_expression(const Json& expression, const std::vector<cel::Binding>& bindings) {
  const Result<cel::Program> program = compile_admission_expression(expression.str());
  if (!program) return Error{"compilation error: compilation failed: " + program.error().message};
  Result<cel::Value> value = program->evaluate(bindings).value;
  if (value) return value;
  return Error{fmt::format("expression '{}' resulted in error: {}", expression.str(), value.error().message)};
}

Result<bool> match_conditions(const Json& conditions, const std::vector<cel::Binding>& bindings) {
  Result<bool> verdict = true;
  for (const Json& condition : conditions.items()) {
    const Result<cel::Value> value = evaluate_admission_expression(condition["expression"], bindings);
    if (value && !value->is_true()) return false;
    if (!value) verdict = value.error();
  }
  return verdict;
}

}  // namespace fauxlet::fakes::apiserver
