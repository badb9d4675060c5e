#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "fauxlet/core/json.hpp"

// Changes that leave a value shared with its copies unless there is something to change.
namespace fauxlet::fakes::apiserver {

/// For a field whose zero value is a choice of its own.
template <class Value>
void default_if_absent(Json& owner, std::string_view key, Value&& value) {
  if (!owner.has(key)) owner.set(key, Json(std::forward<Value>(value)));
}

/// For a field in which "" or 0 means the same as leaving it out.
template <class Value>
void default_if_zero(Json& owner, std::string_view key, Value&& value) {
  const Json& present = owner[key];
  if (present.empty() || (present.is_int() && present.integer() == 0)) owner.set(key, Json(std::forward<Value>(value)));
}

/// Gives `owner` the member that `source` has, or none if that has none.
inline void copy_member(Json& owner, const Json& source, std::string_view key) {
  if (!source.has(key)) {
    owner.erase(key);
  } else if (!owner[key].shares(source[key])) {
    owner.set(key, source[key]);
  }
}

inline void erase_members(Json& owner, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (owner.has(key)) owner.erase(key);
  }
}

/// Applies `change` to the member, if there is one.
template <class Change>
void edit_member(Json& owner, std::string_view key, const Change& change) {
  if (!owner.has(key)) return;
  Json value = owner[key];
  change(value);
  if (!value.shares(owner[key])) owner.set(key, std::move(value));
}

/// Applies `change` to each item of the member.
template <class Change>
void edit_each(Json& owner, std::string_view key, const Change& change) {
  for (std::size_t index = 0; index < owner[key].items().size(); ++index) {
    Json item = owner[key].item(index);
    change(item);
    if (!item.shares(owner[key].item(index))) owner.edit(key).edit_items()[index] = std::move(item);
  }
}

/// Applies `change` to each value of the member, which is a map.
template <class Change>
void edit_values(Json& owner, std::string_view key, const Change& change) {
  const Json before = owner[key];
  for (const Json::Member& member : before.members()) {
    Json value = member.value;
    change(value);
    if (!value.shares(member.value)) owner.edit(key).set(member.key, std::move(value));
  }
}

}  // namespace fauxlet::fakes::apiserver
