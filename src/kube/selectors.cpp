#include "fauxlet/kube/selectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::kube {
namespace {

using Operator = Requirement::Operator;

/// In the order of the operators.
constexpr std::array<std::string_view, 6> kOperatorNames = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};

/// Splits at the commas that are outside parentheses.
std::vector<std::string_view> selector_clauses(std::string_view text) {
  std::vector<std::string_view> clauses;
  std::size_t start = 0;
  bool in_set = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && !in_set)) {
      clauses.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '(' || text[i] == ')') {
      in_set = text[i] == '(';
    }
  }
  return clauses;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

Result<Requirement> read_clause(std::string_view clause) {
  if (take_prefix(clause, "!")) return Requirement{std::string(clause), Operator::DoesNotExist};
  const std::string key(clause.substr(0, clause.find_first_of(" \t=!<>(")));
  std::string_view rest = trim(clause.substr(key.size()));
  if (rest.empty()) return Requirement{key, Operator::Exists};

  const std::pair<std::string_view, Operator> comparisons[] = {{"==", Operator::In},
                                                               {"=", Operator::In},
                                                               {"!=", Operator::NotIn},
                                                               {">", Operator::GreaterThan},
                                                               {"<", Operator::LessThan}};
  for (const auto& [sign, op] : comparisons) {
    if (take_prefix(rest, sign)) return Requirement{key, op, {std::string(rest)}};
  }

  const bool in = take_prefix(rest, "in");
  if (!in && !take_prefix(rest, "notin"))
    return Error{fmt::format("found '{}', expected: in, notin, =, ==, !=, gt, lt", rest)};
  if (!rest.starts_with('(') || !rest.ends_with(')'))
    return Error{fmt::format("found '{}', expected: '(' and ')'", rest)};
  Requirement requirement{key, in ? Operator::In : Operator::NotIn};
  for (const std::string_view value : selector_clauses(rest.substr(1, rest.size() - 2)))
    requirement.values.emplace_back(value);
  return requirement;
}

Result<> check_requirement(const Requirement& requirement) {
  if (!is_qualified_name(requirement.key)) return Error{fmt::format("invalid label key {}", quote(requirement.key))};
  const bool numeric = requirement.op == Operator::GreaterThan || requirement.op == Operator::LessThan;
  for (const std::string& value : requirement.values) {
    if (!is_label_value(value)) return Error{fmt::format("invalid label value {}", quote(value))};
    if (numeric && !parse_integer(value)) return Error{"for 'Gt', 'Lt' operators, the value must be an integer"};
  }
  return {};
}

std::string clause_text(const Requirement& requirement) {
  const auto& [key, op, values] = requirement;
  const std::string list = join(values, ",");
  switch (op) {
    case Operator::In:
      return values.size() == 1 ? key + "=" + list : fmt::format("{} in ({})", key, list);
    case Operator::NotIn:
      return fmt::format("{} notin ({})", key, list);
    case Operator::Exists:
      return key;
    case Operator::DoesNotExist:
      return "!" + key;
    default:
      return key + (op == Operator::GreaterThan ? ">" : "<") + list;
  }
}

}  // namespace

Result<Requirement> Requirement::from_json(const Json& expression) {
  const std::string& name = expression["operator"].str();
  const auto* found = std::ranges::find(kOperatorNames, name);
  if (found == kOperatorNames.end()) return Error{fmt::format("{} is not a valid selector operator", quote(name))};
  return Requirement{expression["key"].str(), static_cast<Operator>(found - kOperatorNames.begin()),
                     expression["values"].strings()};
}

bool Requirement::matches(const Json& labels) const {
  const Json& label = labels[key];
  const bool present = label.is_string();
  if (op == Operator::Exists || op == Operator::DoesNotExist) return present == (op == Operator::Exists);
  if (op == Operator::In || op == Operator::NotIn) {
    return (present && std::ranges::find(values, label.str()) != values.end()) == (op == Operator::In);
  }
  const auto actual = parse_integer(label.str());
  const auto bound = values.size() == 1 ? parse_integer(values.front()) : std::nullopt;
  return actual && bound && (op == Operator::GreaterThan ? *actual > *bound : *actual < *bound);
}

Result<LabelSelector> LabelSelector::parse(std::string_view text) {
  LabelSelector selector;
  if (trim(text).empty()) return selector;
  for (const std::string_view clause : selector_clauses(text)) {
    Result<Requirement> requirement = read_clause(clause);
    const Result<> valid = requirement ? check_requirement(*requirement) : requirement.error();
    if (!valid) return Error{"unable to parse requirement: " + valid.error().message};
    selector.requirements_.push_back(*std::move(requirement));
  }
  return selector;
}

LabelSelector LabelSelector::from_labels(const Json& labels) {
  LabelSelector selector;
  for (const auto& [key, value] : labels.members())
    selector.requirements_.push_back({key, Operator::In, {value.str()}});
  return selector;
}

LabelSelector LabelSelector::from_json(const Json& selector) {
  LabelSelector made = from_labels(selector["matchLabels"]);
  made.nothing_ = selector.is_null();
  for (const Json& expression : selector["matchExpressions"].items()) {
    if (Result<Requirement> requirement = Requirement::from_json(expression)) {
      made.requirements_.push_back(*std::move(requirement));
    } else {
      made.nothing_ = true;
    }
  }
  return made;
}

bool LabelSelector::matches(const Json& labels) const {
  return !nothing_ && std::ranges::all_of(requirements_, [&](const Requirement& each) { return each.matches(labels); });
}

std::string LabelSelector::str() const {
  if (nothing_) return "nothing,!nothing";
  std::vector<std::string> clauses;
  for (const Requirement& requirement : requirements_) clauses.push_back(clause_text(requirement));
  return join(clauses, ",");
}

bool has_labels(const Json& labels, const Json& wanted) {
  return std::ranges::all_of(wanted.members(),
                             [&](const Json::Member& label) { return labels[label.key] == label.value; });
}

Result<std::vector<FieldTerm>> parse_field_selector(std::string_view text) {
  std::vector<FieldTerm> terms;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t sign = text.find_first_of("!=,", start);
    std::string_view rest = text.substr(std::min(sign, text.size()));
    FieldTerm term{.field = std::string(text.substr(start, sign - start)), .negated = rest.starts_with("!=")};
    if (term.field.empty() && rest.starts_with(',')) {
      ++start;
      continue;
    }
    if (!term.negated && !rest.starts_with('=')) {
      return Error{fmt::format("invalid selector: '{}'; can't understand '{}'", text, term.field)};
    }
    start = sign + (term.negated || rest.starts_with("==") ? 2 : 1);
    for (; start < text.size() && text[start] != ','; ++start) {
      if (text[start] == '\\' && start + 1 < text.size()) ++start;
      term.value += text[start];
    }
    terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace fauxlet::kube
