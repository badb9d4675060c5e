#include "fakes/apiserver/webhooks/match_checks.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <set>
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_choice_list(const Part& list, std::string_view noun) {
  if (list.require() && list.size() > 1 && list.json().contains("*"))
    list.invalid(fmt::format("if '*' is present, must not specify other {}", noun));
}

// Kubernetes notices a pattern that covers another only if it comes first, and `*` only if a plain name comes last.
void check_resource_patterns(const Part& patterns) {
  patterns.require();
  std::set<std::string> earlier;
  std::string_view last_plain = "*";
  for (const Part pattern : patterns.items()) {
    if (!pattern.require()) continue;
    const std::string& text = pattern.str();
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) {
      last_plain = text;
      continue;
    }
    for (const std::string& wider : {text.substr(0, slash) + "/*", "*" + text.substr(slash)}) {
      if (earlier.contains(wider)) pattern.invalid(fmt::format("if '{}' is present, must not specify {}", wider, text));
    }
    earlier.insert(text);
  }
  if (patterns.size() > 1 && earlier.contains("*/*"))
    patterns.invalid("if '*/*' is present, must not specify other resources");
  if (last_plain != "*" && patterns.json().contains("*"))
    patterns.invalid("if '*' is present, must not specify other resources without subresources");
}

}  // namespace

void check_admission_rule(const Part& rule) {
  check_choice_list(rule["operations"], "operations");
  for (const Part operation : rule["operations"].items())
    operation.one_of({"*", "CONNECT", "CREATE", "DELETE", "UPDATE"});
  check_choice_list(rule["apiGroups"], "API groups");
  check_choice_list(rule["apiVersions"], "API versions");
  for (const Part version : rule["apiVersions"].items()) version.require();
  check_resource_patterns(rule["resources"]);
  rule["scope"].one_of({"*", "Cluster", "Namespaced"});
}

void check_match_conditions(const Part& conditions, const ExpressionScope& scope) {
  conditions.at_most_items(64);
  std::set<std::string_view> names;
  for (const Part condition : conditions.items()) {
    const Part expression = condition["expression"];
    if (require_text(expression, ""))
      check_compiled(expression, scope.compile(expression.str()), {cel::Type::Kind::Bool});
    const Part name = condition["name"];
    name.require(formats::qualified_name);
    if (!name.empty() && !names.insert(name.str()).second) name.duplicate(name.json());
  }
}

void check_compiled(const Part& expression, const Result<cel::Program>& program,
                    std::initializer_list<cel::Type::Kind> results) {
  if (!program) return expression.invalid("compilation failed: " + program.error().message);
  if (results.size() == 0 || std::ranges::count(results, program->result_type().kind()) > 0) return;
  std::vector<std::string> names;
  for (const cel::Type::Kind kind : results) names.push_back(cel::Type(kind).name());
  const std::string wanted = names.size() == 1 ? names.front() : "one of [" + join(names, " ") + "]";
  expression.invalid(fmt::format("must evaluate to {} but got {}", wanted, program->result_type().str()));
}

bool require_text(const Part& text, std::string_view detail) {
  const bool blank = trim(text.str()).empty();
  if (blank) text.required(std::string(detail));
  return !blank;
}

}  // namespace fauxlet::fakes::apiserver
