#include "sim/pattern/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "fauxlet/core/text.hpp"
#include "sim/input/references.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::sim {
namespace {

const std::vector<std::string> kOperators = {"$contains", "$matches", "$length", "$not",
                                             "$anyOf",    "$ordered", "$every",  "$cel"};

bool uses_operators(const Json& value) {
  return std::ranges::any_of(value.members(), [](const Json::Member& member) { return member.key.starts_with('$'); });
}

Fit fit_if(bool holds) { return holds ? Fit::Yes : Fit::No; }
Fit negated(Fit fit) { return fit == Fit::Open ? fit : fit_if(fit == Fit::No); }

Fit left_open(std::string* why_open, std::string why) {
  if (why_open != nullptr) *why_open = std::move(why);
  return Fit::Open;
}

template <class FitOf>
Fit all_fit(std::size_t count, const FitOf& fit_of) {
  Fit least = Fit::Yes;
  for (std::size_t index = 0; index < count && least != Fit::No; ++index) least = std::min(least, fit_of(index));
  return least;
}

template <class FitOf>
Fit any_fits(std::size_t count, const FitOf& fit_of) {
  return negated(all_fit(count, [&](std::size_t index) { return negated(fit_of(index)); }));
}

/// Refuses an operator that no value of the shape can satisfy, since its denial could not fail.
void check_operand(const std::string& name, const Field& argument, const Shape& shape) {
  const bool text = shape.may_be(Json::Type::String);
  const bool list = shape.may_be(Json::Type::List);
  if (name == "$matches" && !text)
    argument.fail_at_key(list ? "$matches is for a string, and a list stands here; write {$contains: {$matches: ...}}"
                              : "$matches is for a string, and none stands here");
  if (name == "$length" && !list && !shape.may_be(Json::Type::Map))
    argument.fail_at_key("$length is for a list or a map, and neither stands here");
  if (name == "$contains" && !list && !text)
    argument.fail_at_key(
        "$contains is for a string or a list, and neither stands here; for a key of a map, write {KEY: {$not: null}}");
  if (name == "$anyOf" && argument.json() == Json::list()) argument.fail("nothing matches an empty $anyOf");
}

std::string shown(const Json& value) {
  constexpr std::size_t kLongest = 400;
  const std::string text = value.is_null() ? "(none)" : to_flow_yaml(value);
  return text.size() > kLongest ? std::string(whole_code_points(text, kLongest)) + "..." : text;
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
  check_operand(name, argument, shape);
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

Fit Pattern::fit(const Json& value, std::string* why_open) const {
  const auto of_part = [&](std::size_t index) { return parts_[index].fit(value, why_open); };
  switch (form_) {
    case Form::Equal:
      return fit_if(value == source_);
    case Form::Map:
      if (!value.is_map()) return Fit::No;
      return all_fit(parts_.size(),
                     [&](std::size_t i) { return parts_[i].fit(value[source_.members()[i].key], why_open); });
    case Form::List:
      if ((!value.is_list() && !value.is_null()) || value.size() != parts_.size()) return Fit::No;
      if (pairs_up(value.items(), Fit::Yes, why_open)) return Fit::Yes;
      return pairs_up(value.items(), Fit::Open, why_open) ? Fit::Open : Fit::No;
    case Form::AllOf:
      return all_fit(parts_.size(), of_part);
    case Form::AnyOf:
      return any_fits(parts_.size(), of_part);
    case Form::Not:
      return negated(of_part(0));
    case Form::Cel:
      return fit_of_cel(value, why_open);
    default:
      if (value.is_null() || applies_to(value)) return fit_of_operator(value, why_open);
      return left_open(why_open, fmt::format("{} cannot be applied to a {}", name_of_operator(), value.type_name()));
  }
}

bool Pattern::applies_to(const Json& value) const {
  if (value.is_string()) return form_ == Form::Matches || (form_ == Form::Contains && source_.is_string());
  return value.is_list() ? form_ != Form::Matches : value.is_map() && form_ == Form::Length;
}

const std::string& Pattern::name_of_operator() const {
  return kOperators.at(static_cast<std::size_t>(form_) - static_cast<std::size_t>(Form::Contains));
}

Fit Pattern::fit_of_operator(const Json& value, std::string* why_open) const {
  const auto of_item = [&](std::size_t i) {
    return parts_[form_ == Form::Ordered ? i : 0].fit(value.item(i), why_open);
  };
  switch (form_) {
    case Form::Contains:
      return value.is_string() ? fit_if(contains(value.str(), source_.str())) : any_fits(value.size(), of_item);
    case Form::Matches:
      return fit_if(value.is_string() && regex_.value().search(value.str()));
    case Form::Length:
      return fit_if(std::cmp_equal(value.size(), source_.integer()));
    case Form::Ordered:
      return value.size() == parts_.size() ? all_fit(value.size(), of_item) : Fit::No;
    default:
      return all_fit(value.size(), of_item);
  }
}

// A bipartite matching by augmenting paths, since trying every order takes factorial time.
bool Pattern::pairs_up(std::span<const Json> items, Fit least, std::string* why_open) const {
  std::vector<const Pattern*> partners(items.size());
  std::vector<bool> tried;
  const std::function<bool(const Pattern&)> seat = [&](const Pattern& part) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (tried[i] || part.fit(items[i], why_open) < least) continue;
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

Fit Pattern::fit_of_cel(const Json& value, std::string* why_open) const {
  const cel::Evaluation outcome = program_.value().evaluate({{"self", cel::Value::from_json(value)}});
  if (outcome.cancelled) throw InputError{{}, "$cel: " + outcome.value.error().message};
  if (outcome.value && outcome.value->is(cel::Value::Kind::Bool)) return fit_if(outcome.value->is_true());
  // A key that is missing fits no operator.
  if (!outcome.value && value.is_null()) return Fit::No;
  return left_open(why_open,
                   fmt::format("$cel {}: {}", quote(source_.str()),
                               outcome.value ? "it is neither true nor false" : outcome.value.error().message));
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
    std::string why_open;
    const Fit found = fit(value, &why_open);
    const std::string remark = found == Fit::Open ? " (" + why_open + ")" : "";
    rows.push_back({path, shown(source_), shown(relevant_part(value, source_)) + remark, found != Fit::Yes});
    return;
  }
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const std::string& key = source_.members()[i].key;
    parts_[i].compare_into(value[key], path.empty() ? key : path + "." + key, rows);
  }
}

}  // namespace fauxlet::sim
