#include "fakes/apiserver/custom/constraints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/apiserver/custom/keywords.hpp"
#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// After these, a value may lack what its rules take for granted.
bool blocks_rules(const FieldError& error) {
  using Type = FieldError::Type;
  return error.type == Type::NotSupported || error.type == Type::Required || error.type == Type::TooLong ||
         error.type == Type::TooMany || error.type == Type::TypeInvalid;
}

/// Only in a keyed list does an item have an earlier self.
Json earlier_item(const Json& item, const Json& old_list, const Json& schema) {
  if (schema["x-kubernetes-list-type"] != "map") return {};
  const Json identity = item_identity(item, schema);
  for (const Json& other : old_list.items()) {
    if (item_identity(other, schema) == identity) return other;
  }
  return {};
}

/// `bound` is the keyword that limits the size of this list or map.
RulePlace place_of_others(RulePlace place, const Json& schema, std::string_view bound, const FieldPath& path) {
  if (place.occurrences && schema.has(bound)) {
    const std::int64_t most = std::clamp<std::int64_t>(schema[bound].integer(), 0, INT32_MAX);
    place.occurrences = std::min<std::uint64_t>(*place.occurrences * static_cast<std::uint64_t>(most), UINT32_MAX);
  } else {
    place.occurrences.reset();
  }
  if (bound == "maxItems" && schema["x-kubernetes-list-type"] != "map" && place.unkeyed_list.empty())
    place.unkeyed_list = path.str();
  return place;
}

void check_embedded_resource(const Part& resource) {
  for (const std::string_view member : {"apiVersion", "kind"}) {
    const Part text = resource[member];
    if (!text.present()) {
      text.required();
    } else if (text.str().empty()) {
      text.invalid(text.json().is_string() ? "must not be empty" : "must be a string");
    }
  }
  if (const Part version = resource["apiVersion"]; std::ranges::count(version.str(), '/') > 1)
    version.invalid("unexpected GroupVersion string: " + version.str());
  if (!resource["kind"].str().empty()) resource["kind"].must_be(formats::kind_name);
  Json metadata = resource.json()["metadata"];
  if (!metadata.is_map()) return;
  if (metadata["name"].empty()) metadata.set("name", "unnamed");
  check_metadata(resource["metadata"].holding(metadata), Json(), formats::path_segment);
  resource["metadata"]["namespace"].must_be_if_set(formats::dns_label);
}

}  // namespace

Constraints::Constraints(Json schema, const RulePlace& place, const FieldPath& path, RuleReport& report)
    : schema_(std::move(schema)), rules_(schema_, place, path, report), has_rules_within_(!rules_.empty()) {
  const auto compile_at = [&](const Json& inner, RulePlace inner_place, const FieldPath& inner_path) {
    inner_place.root = inner["x-kubernetes-embedded-resource"].boolean() ? cel::Type::Root::Yes : cel::Type::Root::No;
    Pointer compiled = std::make_shared<const Constraints>(inner, inner_place, inner_path, report);
    has_rules_within_ = has_rules_within_ || compiled->has_rules_within_;
    return compiled;
  };
  const auto compile = [&](const Json& inner, const FieldPath& inner_path) {
    return compile_at(inner, place, inner_path);
  };
  for (const auto& [name, inner] : schema_["properties"].members()) {
    properties_[name] = compile(inner, path.child("properties").key(name));
  }
  for (const auto& [keyword, bound] :
       {std::pair("items", "maxItems"), std::pair("additionalProperties", "maxProperties")}) {
    if (schema_[keyword].is_map())
      others_ = compile_at(schema_[keyword], place_of_others(place, schema_, bound, path), path.child(keyword));
  }
  for (const char* keyword : {"allOf", "anyOf", "oneOf"}) {
    for (std::size_t i = 0; i < schema_[keyword].size(); ++i) {
      alternatives_[keyword].push_back(compile(schema_[keyword].item(i), path.child(keyword).index(i)));
    }
  }
  if (schema_.has("not")) alternatives_["not"].push_back(compile(schema_["not"], path.child("not")));

  if (const Json& pattern = schema_["pattern"]; !pattern.empty()) {
    if (const Result<Regex> regex = Regex::compile(pattern.str())) pattern_ = *regex;
  }
}

void Constraints::check_defaults(const FieldPath& path, FieldErrors& errors) const {
  if (const Json& value = schema_["default"]; !value.is_null()) {
    const FieldPath place = path.child("default");
    if (has_unknown_fields(value)) errors.invalid(place, value, "must not have unknown fields");
    const std::size_t before = errors.size();
    check_keywords(value, Json(), place, errors);
    if (errors.size() == before) check_rules(value, Json(), place, errors);
  }
  if (schema_["items"].is_map()) others_->check_defaults(path.child("items"), errors);
  for (const auto& [name, inner] : properties_) inner->check_defaults(path.child("properties").key(name), errors);
}

bool Constraints::has_unknown_fields(const Json& value) const {
  const bool keeps_all =
      schema_["x-kubernetes-preserve-unknown-fields"].boolean() || schema_.has("additionalProperties");
  for (const auto& [key, member] : value.members()) {
    if (schema_.has("x-kubernetes-embedded-resource") && is_one_of(key, {"apiVersion", "kind", "metadata"})) continue;
    const Constraints* inner = of_member(key);
    if (inner != nullptr ? inner->has_unknown_fields(member) : !keeps_all) return true;
  }
  return others_ && !keeps_all &&
         std::ranges::any_of(value.items(), [&](const Json& item) { return others_->has_unknown_fields(item); });
}

const Constraints* Constraints::of_member(const std::string& key) const {
  const auto found = properties_.find(key);
  return found != properties_.end() ? found->second.get() : others_.get();
}

Json Constraints::with_defaults(const Json& value) const {
  if (value.is_null()) {
    return schema_["nullable"].boolean() || !schema_.has("default") ? value : with_defaults(schema_["default"]);
  }
  Json result = value;
  for (std::size_t i = 0; others_ && i < value.items().size(); ++i) {
    Json item = others_->with_defaults(value.item(i));
    if (!item.shares(value.item(i))) result.edit_items()[i] = std::move(item);
  }
  if (!value.is_map()) return result;

  for (const auto& [key, given] : value.members()) {
    const Constraints* inner = of_member(key);
    if (inner == nullptr) continue;
    Json member = inner->with_defaults(given);
    if (member.is_null() && !inner->schema_["nullable"].boolean()) {
      result.erase(key);
    } else if (!member.shares(given)) {
      result.set(key, std::move(member));
    }
  }
  for (const auto& [name, inner] : properties_) {
    const Json& fallback = inner->schema_["default"];
    if (!fallback.is_null() && value.find(name) == nullptr) result.set(name, inner->with_defaults(fallback));
  }
  return result;
}

void Constraints::check(const Json& value, const Json& old, FieldErrors& errors) const {
  check_keywords(value, old, FieldPath(), errors);
  if (!has_rules_within_) return;
  if (std::ranges::none_of(errors.all(), blocks_rules)) return check_rules(value, old, FieldPath(), errors);
  errors.invalid(FieldPath(), Json(),
                 "some validation rules were not checked because the object was invalid; correct the existing errors "
                 "to complete validation");
}

void Constraints::descend(Check check, const Json& value, const Json& old, const FieldPath& path,
                          FieldErrors& errors) const {
  for (const auto& [key, member] : value.members()) {
    if (const Constraints* inner = of_member(key)) (inner->*check)(member, old[key], path.child(key), errors);
  }
  for (std::size_t i = 0; others_ && i < value.items().size(); ++i) {
    const Json earlier = value == old ? value.item(i) : earlier_item(value.item(i), old, schema_);
    (others_.get()->*check)(value.item(i), earlier, path.index(i), errors);
  }
}

void Constraints::check_keywords(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const {
  if (!old.is_null() && value == old) return;
  if (!check_own_keywords(schema_, value, path, errors)) return;
  if (pattern_ && value.is_string() && !pattern_->search(value.str())) {
    errors.invalid(path, value, fmt::format("{} in body should match '{}'", path.str(), schema_["pattern"].str()));
  }
  check_alternatives(value, path, errors);
  if (value.is_map() && schema_.has("x-kubernetes-embedded-resource"))
    check_embedded_resource(Part(value, path, errors));
  descend(&Constraints::check_keywords, value, old, path, errors);
}

void Constraints::check_alternatives(const Json& value, const FieldPath& path, FieldErrors& errors) const {
  for (const auto& [keyword, options] : alternatives_) {
    std::vector<FieldErrors> faults(options.size());
    for (std::size_t i = 0; i < options.size(); ++i) options[i]->check_keywords(value, Json(), path, faults[i]);
    const auto met = static_cast<std::size_t>(std::ranges::count_if(faults, &FieldErrors::empty));
    std::string_view demand;
    if (keyword == "allOf" && met < options.size()) demand = "must validate all the schemas";
    if (keyword == "anyOf" && met == 0) demand = "must validate at least one schema";
    if (keyword == "oneOf" && met != 1) demand = "must validate one and only one schema";
    if (keyword == "not" && met > 0) demand = "must not validate the schema";
    if (demand.empty()) continue;
    errors.invalid(FieldPath(), "", fmt::format("{} {} ({})", quote(path.str()), demand, keyword));
    // Where one alternative would do, the faults of the nearest are told.
    if (keyword != "allOf") faults = {std::ranges::min(faults, {}, &FieldErrors::size)};
    for (const FieldErrors& of_option : faults) errors.add_all(of_option);
  }
}

void Constraints::check_rules(const Json& value, const Json& old, const FieldPath& path, FieldErrors& errors) const {
  if (!has_rules_within_ || value.is_null()) return;
  rules_.check(value, old, path, errors);
  descend(&Constraints::check_rules, value, old, path, errors);
}

}  // namespace fauxlet::fakes::apiserver
