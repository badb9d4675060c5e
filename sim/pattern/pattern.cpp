#include "sim/pattern/pattern.hpp"

#include <algorithm>
#include <functional>

#include "fauxlet/core/text.hpp"
#include "sim/input/references.hpp"

namespace fauxlet::sim {
namespace {

const std::vector<std::string> kOperators = {"$contains", "$matches", "$length", "$not",
                                             "$anyOf",    "$ordered", "$every",  "$cel"};

bool uses_operators(const Json& value) {
  return std::ranges::any_of(value.members(), [](const Json::Member& member) { return member.key.starts_with('$'); });
}

std::string shown(const Json& value) {
  constexpr std::size_t kLongest = 400;
  const std::string text = value.is_null() ? "(none)" : to_flow_yaml(value);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

/// Leaves out of a value what the pattern does not speak of, so that the difference stands out.
Json relevant_part(const Json& value, const Json& pattern) {
  if (value.is_list()) {
    const Json& sample = pattern.has("$contains") ? pattern["$contains"] : pattern.item(0);
    Json items = Json::list();
    for (const Json& item : value.items()) items.push(relevant_part(item, sample));
    return items;
  }
  if (!value.is_map() || !pattern.is_map() || pattern.empty() || uses_operators(pattern)) return value;
  Json part = Json::map();
  for (const auto& [key, member] : pattern.members()) {
    if (value.has(key)) part.set(key, relevant_part(value[key], member));
  }
  return part;
}

}  // namespace

Pattern::Pattern(const Field& field, const Shape& shape) : source_(field.json()) {
  if (uses_operators(source_)) {
    field.allow(kOperators);
    form_ = Form::AllOf;
    for (const auto& [name, argument] : field.members()) parts_.push_back({name, argument, shape});
    return;
  }
  shape.admit(field, Shape::Side::Stored);
  if (source_.is_list()) {
    form_ = Form::List;
    if (!source_.empty()) add_parts(field, shape.item(field));
  } else if (source_.is_map()) {
    form_ = Form::Map;
    for (const auto& [key, member] : field.members()) parts_.emplace_back(member, shape.member(key, member));
  }
}

Pattern::Pattern(const std::string& name, const Field& argument, const Shape& shape)
    : form_(static_cast<Form>(static_cast<int>(Form::Contains) +
                              (std::ranges::find(kOperators, name) - kOperators.begin()))),
      source_(argument.json()) {
  // It is compiled again when its references have their values.
  const bool unresolved = source_.is_string() && has_references(source_);
  if (unresolved && form_ != Form::Not) return;

  if (form_ == Form::Contains) {
    parts_.emplace_back(argument, source_.is_string() && !shape.is_list() ? Shape() : shape.item(argument));
  } else if (form_ == Form::Not || form_ == Form::Every) {
    parts_.emplace_back(argument, form_ == Form::Not ? shape : shape.item(argument));
  } else if (form_ == Form::AnyOf || form_ == Form::Ordered) {
    if (!source_.is_list()) argument.fail_type("a list");
    add_parts(argument, form_ == Form::AnyOf ? shape : shape.item(argument));
  } else if (form_ == Form::Length) {
    argument.integer(0, INT32_MAX);
  } else if (form_ == Form::Matches) {
    const Result<Regex> regex = Regex::compile(argument.text());
    if (!regex) argument.fail(regex.error().message);
    regex_ = *regex;
  } else {
    const Result<cel::Program> program =
        cel::Program::compile(argument.text(), {.variables = {{"self"}}, .offers_bind = true});
    if (!program) argument.fail(program.error().message);
    program_ = *program;
  }
}

void Pattern::add_parts(const Field& list, const Shape& shape) {
  for (const Field& item : list.items()) parts_.emplace_back(item, shape);
}

bool Pattern::matches(const Json& value) const {
  const auto matched_by = [&value](const Pattern& part) { return part.matches(value); };
  const auto matches_first = [this](const Json& item) { return parts_.front().matches(item); };
  const bool list_or_none = value.is_list() || value.is_null();
  switch (form_) {
    case Form::Equal:
      return value == source_;
    case Form::Map:
      return value.is_map() &&
             std::ranges::equal(parts_, source_.members(), [&](const Pattern& part, const Json::Member& member) {
               return part.matches(value[member.key]);
             });
    case Form::List:
      return list_or_none && value.size() == parts_.size() && pairs_up(value.items());
    case Form::AllOf:
      return std::ranges::all_of(parts_, matched_by);
    case Form::Contains:
      if (value.is_string()) return source_.is_string() && contains(value.str(), source_.str());
      return std::ranges::any_of(value.items(), matches_first);
    case Form::Matches:
      return value.is_string() && regex_.value().search(value.str());
    case Form::Length:
      return (list_or_none || value.is_map()) && std::cmp_equal(value.size(), source_.integer());
    case Form::Not:
      return !parts_.front().matches(value);
    case Form::AnyOf:
      return std::ranges::any_of(parts_, matched_by);
    case Form::Ordered:
      return list_or_none && std::ranges::equal(parts_, value.items(), std::mem_fn(&Pattern::matches));
    case Form::Every:
      return list_or_none && std::ranges::all_of(value.items(), matches_first);
    case Form::Cel:
      return holds_cel(value);
  }
  return false;
}

// A bipartite matching by augmenting paths, since trying every order takes factorial time.
bool Pattern::pairs_up(std::span<const Json> items) const {
  std::vector<const Pattern*> partners(items.size());
  std::vector<bool> tried;
  const std::function<bool(const Pattern&)> seat = [&](const Pattern& part) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (tried[i] || !part.matches(items[i])) continue;
      tried[i] = true;
      if (partners[i] != nullptr && !seat(*partners[i])) continue;
      partners[i] = &part;
      return true;
    }
    return false;
  };
  return std::ranges::all_of(parts_, [&](const Pattern& part) {
    tried.assign(items.size(), false);
    return seat(part);
  });
}

bool Pattern::holds_cel(const Json& value) const {
  const cel::Evaluation outcome = program_.value().evaluate({{"self", cel::Value::from_json(value)}});
  // Taken for a mismatch, it would let `$not` and `count: 0` hold.
  if (outcome.cancelled) throw InputError{{}, "$cel: " + outcome.value.error().message};
  return outcome.value && outcome.value->is_true();
}

bool Pattern::denies() const {
  switch (form_) {
    case Form::Equal:
      return source_.is_null() || source_ == Json(false) || source_ == Json(0);
    case Form::Length:
      return source_ == Json(0);
    case Form::Not:
      return !source_.is_null();  // {$not: null} says that something is there
    case Form::Every:
    case Form::Cel:
      return true;
    default:
      return (source_.is_list() && source_.empty()) || std::ranges::any_of(parts_, &Pattern::denies);
  }
}

std::vector<reports::ComparedField> Pattern::compare(const Json& value) const {
  std::vector<reports::ComparedField> rows;
  compare_into(value, "", rows);
  return rows;
}

void Pattern::compare_into(const Json& value, const std::string& path,
                           std::vector<reports::ComparedField>& rows) const {
  if (form_ != Form::Map || !value.is_map()) {
    rows.push_back({path, shown(source_), shown(relevant_part(value, source_)), !matches(value)});
    return;
  }
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const std::string& key = source_.members()[i].key;
    parts_[i].compare_into(value[key], path.empty() ? key : path + "." + key, rows);
  }
}

}  // namespace fauxlet::sim
