#include "fakes/apiserver/webhooks/expression_types.hpp"
#include <initializer_list>
#include <utility>

namespace fauxlet::fakes::apiserver {
namespace {

using CelKind = cel::Type::Kind;

cel::Type record_type(const std::string& name, std::initializer_list<const char*> texts,
                      std::vector<cel::Type::Field> fields = {}) {
  for (const char* text : texts) fields.push_back({text, cel::Type(CelKind::String)});
  return cel::Type::object("kubernetes." + name, std::move(fields));
}

const cel::Type& request_type() {
  static const cel::Type type = [] {
    const cel::Type text(CelKind::String);
    const cel::Type kind = record_type("GroupVersionKind", {"group", "version", "kind"});
    const cel::Type resource = record_type("GroupVersionResource", {"group", "version", "resource"});
    const cel::Type user =
        record_type("UserInfo", {"username", "uid"},
                    {{"groups", cel::Type::list(text)}, {"extra", cel::Type::map(text, cel::Type::list(text))}});
    return record_type("AdmissionRequest", {"subResource", "requestSubResource", "name", "namespace", "operation"},
                       {{"kind", kind},
                        {"requestKind", kind},
                        {"resource", resource},
                        {"requestResource", resource},
                        {"userInfo", user},
                        {"dryRun", cel::Type(CelKind::Bool)},
                        {"options", cel::Type()}});
  }();
  return type;
}

const cel::Type& namespace_type() {
  static const cel::Type type = [] {
    const cel::Type text(CelKind::String);
    const cel::Type time(CelKind::Timestamp);
    const cel::Type number(CelKind::Int);
    const cel::Type::Field finalizers{"finalizers", cel::Type::list(text)};
    const cel::Type metadata =
        record_type("NamespaceMetadata", {"name", "generateName", "namespace", "UID", "resourceVersion"},
                    {{"labels", cel::Type::map(text, text)},
                     {"annotations", cel::Type::map(text, text)},
                     {"creationTimestamp", time},
                     {"deletionTimestamp", time},
                     {"deletionGracePeriodSeconds", number},
                     {"generation", number},
                     finalizers});
    const cel::Type condition =
        record_type("NamespaceCondition", {"type", "status", "reason", "message"}, {{"lastTransitionTime", time}});
    return record_type(
        "Namespace", {},
        {{"metadata", metadata},
         {"spec", record_type("NamespaceSpec", {}, {finalizers})},
         {"status", record_type("NamespaceStatus", {"phase"}, {{"conditions", cel::Type::list(condition)}})}});
  }();
  return type;
}

/// Kubernetes remembers only the plain types of a variable.
cel::Type type_of_variable(const cel::Type& computed) {
  const std::vector<cel::Type>& parts = computed.parameters();
  if (computed.kind() == CelKind::List) return cel::Type::list(type_of_variable(parts.at(0)));
  if (computed.kind() == CelKind::Map)
    return cel::Type::map(type_of_variable(parts.at(0)), type_of_variable(parts.at(1)));
  return computed.kind() < CelKind::List ? computed : cel::Type();
}

}  // namespace

ExpressionScope::ExpressionScope(const cel::Type& object, const std::optional<cel::Type>& params)
    : given_{{"object", object},
             {"oldObject", object},
             {"request", request_type()},
             {"namespaceObject", namespace_type()}} {
  if (params) given_.push_back({"params", *params});
}

cel::Environment ExpressionScope::environment() const {
  cel::Environment environment{.variables = given_};
  if (!declared_.empty())
    environment.variables.push_back({"variables", cel::Type::object("kubernetes.variables", declared_)});
  return environment;
}

Result<cel::Program> ExpressionScope::declare(const std::string& name, const std::string& expression) {
  Result<cel::Program> program = compile(expression);
  std::erase_if(declared_, [&](const cel::Type::Field& earlier) { return earlier.name == name; });
  declared_.push_back({name, program ? type_of_variable(program->result_type()) : cel::Type()});
  return program;
}

Result<cel::Program> ExpressionScope::compile(const std::string& expression) const {
  cel::Environment whole = environment();
  whole.variables.insert(whole.variables.end(), {{"authorizer"}, {"authorizer.requestResource"}});
  return cel::Program::compile(expression, whole);
}

Result<cel::Program> ExpressionScope::compile_message(const std::string& expression) const {
  return cel::Program::compile(expression, environment());
}

}  // namespace fauxlet::fakes::apiserver
