#include "fakes/apiserver/ownership/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

struct Part {
  std::string step;
  const Json* value;
  const Schema* schema;
};
using Parts = std::vector<Part>;

bool is_divided(const Json& value, const Schema& schema) {
  if (schema.ownership == Schema::Ownership::Atomic) return false;
  return schema.ownership == Schema::Ownership::Members ? value.is_map() : value.is_list();
}

/// Null if the item lacks it and it has no default.
Json key_value(const Json& item, const std::string& key, const Schema& list) {
  if (item.has(key)) return item[key];
  const Field* field = list.item->field(key);
  return field != nullptr && !field->key_default.empty() ? parse_json(field->key_default).value_or(Json()) : Json();
}

std::string item_step(const Json& item, const Schema& list) {
  if (list.ownership == Schema::Ownership::Set) return "v:" + item.dump();
  Json keys = Json::map();
  for (const std::string& key : split(list.keys, ',')) keys.set(key, key_value(item, key, list));
  return "k:" + keys.dump();
}

Parts parts_of(const Json& value, const Schema& schema) {
  Parts parts;
  if (!is_divided(value, schema)) return parts;
  for (const Json& item : value.items()) parts.push_back({item_step(item, schema), &item, schema.item});
  for (const auto& [key, member] : value.members()) {
    const Schema* member_schema = schema.member(key);
    parts.push_back({"f:" + key, &member, member_schema != nullptr ? member_schema : &kFreeForm});
  }
  return parts;
}

const Part* find_part(const Parts& parts, const std::string& step) {
  if (step.starts_with("f:")) {
    const auto found = std::ranges::lower_bound(parts, step, {}, &Part::step);
    return found != parts.end() && found->step == step ? &*found : nullptr;
  }
  const auto found = std::ranges::find(parts, step, &Part::step);
  return found != parts.end() ? &*found : nullptr;
}

FieldSet every_place(const Json& value, const Schema& schema) {
  FieldSet places = FieldSet::self();
  for (const Part& part : parts_of(value, schema)) places.set_under(part.step, every_place(*part.value, *part.schema));
  return places;
}

Result<> check_item(const Parts& items, const Part& item, const Schema& list) {
  for (const std::string& key : split(list.keys, ',')) {
    if (!key_value(*item.value, key, list).is_null()) continue;
    return Error{fmt::format(
        ": element {}: associative list with keys has an element that omits key field {} (and doesn't have default "
        "value)",
        &item - items.data(), quote(key))};
  }
  if (find_part(items, item.step) != &item) return Error{": duplicate entries for key " + describe_step(item.step)};
  return {};
}

/// Configured items keep their order. Items that only the live list has come as early as they can without passing
/// the configured item that they followed.
Json overlay_list(const Parts& live, const Parts& configured) {
  std::vector<Json> items;
  auto cursor = live.begin();
  const auto catch_up_with = [&](const Part* shared) {
    for (; cursor != live.end() && &*cursor != shared; ++cursor) {
      if (find_part(configured, cursor->step) == nullptr) items.push_back(*cursor->value);
    }
  };
  std::vector<const Part*> existing;
  for (const Part& part : configured) existing.push_back(find_part(live, part.step));

  auto shared = existing.begin();
  for (std::size_t i = 0; i < configured.size(); ++i) {
    shared = std::find_if(shared, existing.end(), [](const Part* part) { return part != nullptr; });
    catch_up_with(shared != existing.end() ? *shared : nullptr);
    const Part& part = configured[i];
    items.push_back(existing[i] != nullptr ? overlay(*existing[i]->value, *part.value, *part.schema) : *part.value);
    if (existing[i] != nullptr) ++shared;
  }
  catch_up_with(nullptr);
  return items;
}

}  // namespace

FieldSet places_in(const Json& configuration, const Schema& schema) {
  if (!is_divided(configuration, schema) || (configuration.is_map() && configuration.empty())) return FieldSet::self();
  FieldSet places;
  for (const Part& part : parts_of(configuration, schema)) {
    FieldSet inner = places_in(*part.value, *part.schema);
    if (configuration.is_list() || schema.field(std::string_view(part.step).substr(2)) == nullptr) inner.add_self();
    places.set_under(part.step, inner);
  }
  return places;
}

Difference difference_between(const Json& before, const Json& after, const Schema& schema) {
  if (before == after) return {};
  // Go writes a list that has no items as null.
  if (!is_divided(after, schema) || !(is_divided(before, schema) || before.is_null())) {
    return {every_place(after, schema), every_place(before, schema) - FieldSet::self()};
  }
  const Parts old_parts = parts_of(before, schema);
  const Parts new_parts = parts_of(after, schema);
  Difference difference;
  for (const Part& part : new_parts) {
    const Part* old_part = find_part(old_parts, part.step);
    const Difference inner = old_part != nullptr ? difference_between(*old_part->value, *part.value, *part.schema)
                                                 : Difference{every_place(*part.value, *part.schema), {}};
    difference.changed.set_under(part.step, inner.changed);
    difference.removed.set_under(part.step, inner.removed);
  }
  for (const Part& part : old_parts) {
    if (find_part(new_parts, part.step) != nullptr) continue;
    difference.removed.set_under(part.step, every_place(*part.value, *part.schema));
  }
  return difference;
}

Result<> check_configuration(const Json& configuration, const Schema& schema) {
  if (schema.is_free_form() || schema.is_scalar()) return {};
  for (const auto& [key, value] : configuration.members()) {
    if (schema.is_list()) return Error{": expected list, got map"};
    const Schema* member = schema.member(key);
    const Result<> checked =
        member != nullptr ? check_configuration(value, *member) : Error{": field not declared in schema"};
    if (!checked) return Error{"." + key + checked.error().message};
  }
  if (!configuration.is_list()) return {};
  if (!schema.is_list()) return Error{": expected map, got list"};

  const Parts items = parts_of(configuration, schema);
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    if (Result<> checked = items.empty() ? Result<>() : check_item(items, items[i], schema); !checked) return checked;
    const Result<> inner = check_configuration(configuration.item(i), *schema.item);
    if (inner) continue;
    return Error{(items.empty() ? fmt::format("[{}]", i) : describe_step(items[i].step)) + inner.error().message};
  }
  return {};
}

Json overlay(const Json& live, const Json& configuration, const Schema& schema) {
  if (configuration == live) return live;
  if (!is_divided(live, schema)) return configuration;
  // A null says nothing about parts that others may own.
  if (configuration.is_null()) return live;
  if (!is_divided(configuration, schema)) return configuration;
  if (live.is_list()) return overlay_list(parts_of(live, schema), parts_of(configuration, schema));

  Json result = live;
  for (const Part& part : parts_of(configuration, schema)) {
    const std::string_view key = std::string_view(part.step).substr(2);
    Json merged = overlay(live[key], *part.value, *part.schema);
    if (!merged.shares(live[key])) result.set(key, std::move(merged));
  }
  return result;
}

Json prune(const Json& value, const FieldSet& given_up, const FieldSet& owned, const Schema& schema) {
  if (given_up.empty() || !is_divided(value, schema)) return value;
  Json result = value.is_list() ? Json::list() : Json::map();
  for (const Part& part : parts_of(value, schema)) {
    const FieldSet lost = given_up.under(part.step);
    const FieldSet held = owned.under(part.step);
    // An item goes with the last owner of the item itself, a member with the last owner of anything in it.
    if (value.is_list() ? lost.has_self() && !held.has_self() : !lost.empty() && held.empty()) continue;
    Json kept = prune(*part.value, lost, held, *part.schema);
    if (value.is_list()) {
      result.push(std::move(kept));
    } else {
      result.set(std::string_view(part.step).substr(2), std::move(kept));
    }
  }
  return result == value ? value : result;
}

}  // namespace fauxlet::fakes::apiserver
