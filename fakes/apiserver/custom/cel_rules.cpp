#include "fakes/apiserver/custom/cel_rules.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "fakes/apiserver/custom/version_checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::uint64_t kRuleCostBudget = 10'000'000;

FieldError::Type failure_type(const Json& reason) {
  if (reason == "FieldValueRequired") return FieldError::Type::Required;
  if (reason == "FieldValueForbidden") return FieldError::Type::Forbidden;
  return reason == "FieldValueDuplicate" ? FieldError::Type::Duplicate : FieldError::Type::Invalid;
}

/// `suffix` reads ".a.b" or ".a['b.c']".
std::string extended_path(const FieldPath& path, const std::string& suffix) {
  const std::string joined = path.str() + replace_all(replace_all(suffix, "['", "["), "']", "]");
  return joined.starts_with('.') ? joined.substr(1) : joined;
}

}  // namespace

CelRules::CelRules(const Json& schema, cel::Type::Root root, const FieldPath& path, FieldErrors& errors) {
  const Json& written = schema["x-kubernetes-validations"];
  if (written.empty()) return;
  type_ = cel::Type::from_schema(schema, root);
  type_name_ = schema["type"].str();
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (const Json& field = written.item(i)["fieldPath"]; schema_at(schema, field.str()).is_null())
      errors.invalid(path.child("x-kubernetes-validations").index(i).child("fieldPath"), field, "must be a valid path");
    std::optional<Rule> rule = compile(written.item(i), path.child("x-kubernetes-validations").index(i), errors);
    if (rule) rules_.push_back(*std::move(rule));
  }
}

std::optional<CelRules::Rule> CelRules::compile(const Json& written, const FieldPath& path, FieldErrors& errors) const {
  if (trim(written["rule"].str()).empty()) {
    errors.required(path.child("rule"), "rule is not specified");
    return std::nullopt;
  }
  cel::Environment environment;
  environment.variables.push_back({"self", type_});
  environment.variables.push_back(
      {"oldSelf", written["optionalOldSelf"].boolean() ? cel::Type::optional(type_) : type_});

  const Result<cel::Program> program = cel::Program::compile(written["rule"].str(), environment);
  if (!program || program->result_type().kind() != cel::Type::Kind::Bool) {
    errors.invalid(
        path.child("rule"), written,
        program ? "cel expression must evaluate to a bool" : "compilation failed: " + program.error().message);
    return std::nullopt;
  }
  if (program->estimated_cost() > kRuleCostBudget) {
    errors.forbidden(path.child("rule"),
                     "estimated rule cost exceeds budget (try simplifying the rule, or adding maxItems, maxProperties, "
                     "and maxLength where arrays, maps, and strings are declared)");
  }
  if (!written.has("messageExpression")) return Rule{written, *program, std::nullopt};

  const Result<cel::Program> message = cel::Program::compile(written["messageExpression"].str(), environment);
  if (message && message->result_type().kind() == cel::Type::Kind::String) return Rule{written, *program, *message};
  errors.invalid(path.child("messageExpression"), written,
                 message ? "messageExpression must evaluate to a string"
                         : "messageExpression compilation failed: " + message.error().message);
  return std::nullopt;
}

void CelRules::check(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const {
  for (const Rule& rule : rules_) {
    const bool old_is_optional = rule.written["optionalOldSelf"].boolean();
    if (rule.program.reads("oldSelf") ? old.is_null() && !old_is_optional : value == old) continue;

    cel::Value old_self = cel::Value::from_json(old, type_);
    if (old_is_optional) old_self = old.is_null() ? cel::Value::none() : cel::Value::of_optional(old_self);
    const std::vector<cel::Binding> bindings = {{"self", cel::Value::from_json(value, type_)}, {"oldSelf", old_self}};
    const Result<cel::Value> verdict = rule.program.evaluate(bindings).value;
    if (verdict && verdict->is_true()) continue;

    const bool has_message = rule.written.has("message");
    const std::string label(trim(rule.written[has_message ? "message" : "rule"].str()));
    if (!verdict) {
      errors.invalid(path, type_name_, fmt::format("{} evaluating rule: {}", verdict.error().message, label));
      continue;
    }
    std::string detail = has_message ? label : "failed rule: " + label;
    if (rule.message) {
      const cel::Value computed = rule.message->evaluate(bindings).value.value_or(cel::Value());
      if (computed.is(cel::Value::Kind::String) && !trim(computed.text()).empty()) detail = trim(computed.text());
    }
    errors.add({failure_type(rule.written["reason"]), extended_path(path, rule.written["fieldPath"].str()), type_name_,
                std::move(detail)});
  }
}

}  // namespace fauxlet::fakes::apiserver
