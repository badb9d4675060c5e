#include "fakes/apiserver/ownership/field_set.hpp"

#include <algorithm>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

void FieldSet::add_self() {
  if (empty()) tree_ = Json::map();
  if (!has_self()) tree_.set(".", Json::map());
}

void FieldSet::set_under(std::string_view step, const FieldSet& places) {
  if (places.empty() && !tree_.has(step)) return;
  const bool had_self = has_self();
  tree_.erase(".");
  if (places.empty()) {
    tree_.erase(step);
  } else {
    tree_.set(step, places.tree_);
  }
  if (tree_.empty()) tree_ = Json();
  if (had_self) add_self();
}

FieldSet FieldSet::operator|(const FieldSet& other) const {
  if (empty() || tree_.shares(other.tree_)) return other;
  FieldSet result = *this;
  for (const auto& [step, tree] : other.tree_.members()) {
    if (step != ".") result.set_under(step, under(step) | FieldSet(tree));
  }
  if (other.has_self()) result.add_self();
  return result;
}

FieldSet FieldSet::operator-(const FieldSet& other) const {
  if (empty() || other.empty()) return *this;
  FieldSet result;
  for (const auto& [step, tree] : tree_.members()) {
    if (step != ".") result.set_under(step, FieldSet(tree) - other.under(step));
  }
  if (has_self() && !other.has_self()) result.add_self();
  return result;
}

std::vector<std::string> FieldSet::paths() const {
  std::vector<std::string> paths;
  if (has_self()) paths.emplace_back();
  for (const auto& [step, tree] : tree_.members()) {
    if (step == ".") continue;
    for (const std::string& rest : FieldSet(tree).paths()) paths.push_back(describe_step(step) + rest);
  }
  return paths;
}

std::string describe_step(std::string_view step) {
  const std::string text(step.substr(std::min<std::size_t>(2, step.size())));
  if (step.starts_with("f:")) return "." + text;
  if (step.starts_with("v:")) return "[=" + text + "]";
  const Json keys = parse_json(text).value_or(Json());
  std::vector<std::string> parts;
  for (const auto& [name, value] : keys.members()) parts.push_back(name + "=" + value.dump());
  return "[" + join(parts, ",") + "]";
}

}  // namespace fauxlet::fakes::apiserver
