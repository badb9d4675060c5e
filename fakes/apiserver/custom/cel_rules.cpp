#include "fakes/apiserver/custom/cel_rules.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::uint64_t kRuleCostBudget = 10'000'000;
constexpr std::uint64_t kSchemaCostBudget = 100'000'000;

/// How many values of the schema fit into one request.
std::uint64_t most_values(const Json& schema) {
  return cel::Type::from_schema(Json::map({{"type", "array"}, {"items", schema}}), cel::Type::Root::No).max_size();
}

std::string cost_complaint(std::string_view subject, std::uint64_t cost, std::uint64_t budget) {
  const double factor = static_cast<double>(cost) / static_cast<double>(budget);
  return fmt::format(
      "{} exceeds budget by factor of {}x (try simplifying the rule, or adding maxItems, maxProperties, and maxLength "
      "where arrays, maps, and strings are declared)",
      subject, factor > 100 ? "more than 100" : fmt::format("{:.{}f}", factor, factor < 1.5 ? 6 : 1));
}

void charge_expression(std::string_view field, std::uint64_t once, std::uint64_t times, const FieldPath& rule,
                       RuleReport& report) {
  // Far beyond every budget, and small enough to add up.
  constexpr std::uint64_t kCeiling = std::uint64_t{1} << 40U;
  const std::uint64_t cost = times != 0 && once > kCeiling / times ? kCeiling : once * times;
  report.cost += cost;
  if (cost > kRuleCostBudget)
    report.errors.forbidden(rule.child(field),
                            cost_complaint(fmt::format("estimated {} cost", field), cost, kRuleCostBudget));
}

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

void check_total_cost(const RuleReport& report, const FieldPath& schema, FieldErrors& errors) {
  if (report.cost <= kSchemaCostBudget) return;
  errors.forbidden(schema,
                   cost_complaint("x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema",
                                  report.cost, kSchemaCostBudget));
}

CelRules::CelRules(const Json& schema, const RulePlace& place, const FieldPath& path, RuleReport& report) {
  const Json& written = schema["x-kubernetes-validations"];
  if (written.empty()) return;
  type_ = cel::Type::from_schema(schema, place.root);
  type_name_ = schema["type"].str();
  RulePlace bounded = place;
  if (!bounded.occurrences) bounded.occurrences = most_values(schema);
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (trim(written.item(i)["rule"].str()).empty()) continue;
    rules_.push_back(compile(written.item(i), bounded, path.child("x-kubernetes-validations").index(i), report));
  }
}

CelRules::Rule CelRules::compile(const Json& written, const RulePlace& place, const FieldPath& path,
                                 RuleReport& report) const {
  cel::Environment environment;
  environment.variables.push_back({"self", type_});
  environment.variables.push_back(
      {"oldSelf", written["optionalOldSelf"].boolean() ? cel::Type::optional(type_) : type_});
  Rule rule{written, cel::Program::compile(written["rule"].str(), environment), std::nullopt};
  if (!rule.program) {
    rule.program = Error{"compilation failed: " + rule.program.error().message};
  } else if (rule.program->result_type().kind() != cel::Type::Kind::Bool) {
    rule.program = Error{"cel expression must evaluate to a bool"};
  }
  FieldErrors& errors = report.errors;
  if (!rule.program || !rule.program->reads("oldSelf")) {
    if (written.has("optionalOldSelf"))
      errors.invalid(path.child("optionalOldSelf"), written["optionalOldSelf"],
                     "may not be set if oldSelf is not used in rule");
  } else if (!place.unkeyed_list.empty()) {
    errors.invalid(path.child("rule"), written["rule"],
                   "oldSelf cannot be used on the uncorrelatable portion of the schema within " + place.unkeyed_list);
  }
  if (!rule.program) {
    errors.invalid(path.child("rule"), written, rule.program.error().message);
    return rule;
  }
  charge_expression("rule", rule.program->estimated_cost(), place.occurrences.value_or(1), path, report);
  if (!written.has("messageExpression")) return rule;

  const Result<cel::Program> message = cel::Program::compile(written["messageExpression"].str(), environment);
  if (message && message->result_type().kind() == cel::Type::Kind::String) {
    charge_expression("messageExpression", message->estimated_cost(), 1, path, report);
    rule.message = *message;
  } else {
    errors.invalid(path.child("messageExpression"), written,
                   message ? "messageExpression must evaluate to a string"
                           : "messageExpression compilation failed: " + message.error().message);
  }
  return rule;
}

void CelRules::check(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const {
  for (const Rule& rule : rules_) {
    if (!rule.program) {
      errors.invalid(path, type_name_, "rule compile error: " + rule.program.error().message);
      continue;
    }
    const bool old_is_optional = rule.written["optionalOldSelf"].boolean();
    if (rule.program->reads("oldSelf") ? old.is_null() && !old_is_optional : value == old) continue;

    cel::Value old_self = cel::Value::from_json(old, type_);
    if (old_is_optional) old_self = old.is_null() ? cel::Value::none() : cel::Value::of_optional(old_self);
    const std::vector<cel::Binding> bindings = {{"self", cel::Value::from_json(value, type_)}, {"oldSelf", old_self}};
    const Result<cel::Value> verdict = rule.program->evaluate(bindings).value;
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
