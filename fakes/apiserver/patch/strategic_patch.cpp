#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/apiserver/refusals.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::string_view kOrderDirective = "$setElementOrder/";
constexpr std::string_view kDeleteDirective = "$deleteFromPrimitiveList/";

/// Tells the items of one list apart: by a member, or by their whole value.
struct MergeKey {
  std::string_view member;

  const Json& of(const Json& item) const { return member.empty() ? item : item[member]; }
  /// The size of `items` if the item is not among them.
  std::size_t position(std::span<const Json> items, const Json& item) const {
    const auto found = std::ranges::find_if(items, [&](const Json& other) { return of(other) == of(item); });
    return static_cast<std::size_t>(found - items.begin());
  }
};

/// The items that `order` names follow it. Each other one comes before a named item that it preceded in `original`.
Json in_patch_order(std::span<const Json> merged, std::span<const Json> order, std::span<const Json> original,
                    MergeKey key) {
  std::vector<Json> named;
  std::vector<Json> others;
  for (const Json& item : merged) (key.position(order, item) < order.size() ? named : others).push_back(item);
  std::ranges::stable_sort(named, {}, [&](const Json& item) { return key.position(order, item); });

  std::vector<Json> result;
  auto other = others.begin();
  for (const Json& item : named) {
    const std::size_t was_at = key.position(original, item);
    while (other != others.end() && was_at < original.size() && key.position(original, *other) < was_at) {
      result.push_back(*other++);
    }
    result.push_back(item);
  }
  result.insert(result.end(), other, others.end());
  return result;
}

class StrategicMerger {
 public:
  kube::ApiResult<Json> run(const Json& target, const Json& patch, const Schema& schema) {
    Json merged = merge_map(target, patch, schema);
    if (failure_) return refusal::bad_request(*failure_);
    return merged;
  }

 private:
  Json merge_value(const Json& target, const Json& patch, const Schema& schema) {
    if (patch.is_map()) return merge_map(target, patch, schema);
    if (patch.is_list() && schema.patch_merges) return merge_list(target, patch, schema);
    return patch == target ? target : patch;
  }

  Json merge_map(const Json& target, const Json& patch, const Schema& schema) {
    const Json& directive = patch["$patch"];
    if (directive == "delete") return Json::map();
    if (!directive.is_null() && directive != "replace") failure_ = "unknown patch type: " + directive.dump();
    Json result = target.is_map() && directive.is_null() ? target : Json::map();
    if (patch.has("$retainKeys")) retain_keys(result, patch);

    for (const auto& [key, value] : patch.members()) {
      if (is_directive(key)) continue;
      if (value.is_null()) {
        result.erase(key);
        continue;
      }
      Json merged = merge_value(result[key], value, member_schema(schema, key));
      if (!merged.shares(result[key])) result.set(key, std::move(merged));
    }
    for (const Json::Member& member : patch.members()) follow_list_directive(result, target, member, schema);
    return result;
  }

  void retain_keys(Json& result, const Json& patch) {
    const Json& retained = patch["$retainKeys"];
    for (const auto& [key, value] : patch.members()) {
      if (!value.is_null() && !is_directive(key) && !retained.contains(key)) {
        failure_ = fmt::format("invalid patch format of retainKeys: {} is not retained", key);
      }
    }
    const Json before = result;
    for (const Json::Member& member : before.members()) {
      if (!retained.contains(member.key)) result.erase(member.key);
    }
  }

  static void follow_list_directive(Json& result, const Json& target, const Json::Member& directive,
                                    const Schema& schema) {
    const bool orders = directive.key.starts_with(kOrderDirective);
    if (!orders && !directive.key.starts_with(kDeleteDirective)) return;
    const std::string name = directive.key.substr(directive.key.find('/') + 1);
    if (!result[name].is_list()) return;
    if (orders) {
      const MergeKey key{member_schema(schema, name).patch_key};
      result.set(name, in_patch_order(result[name].items(), directive.value.items(), target[name].items(), key));
    } else {
      std::erase_if(result.edit(name).edit_items(), [&](const Json& item) { return directive.value.contains(item); });
    }
  }

  Json merge_list(const Json& target, const Json& patch, const Schema& schema) {
    const MergeKey key{schema.patch_key};
    const bool replaces = !patch.item_with("$patch", "replace").is_null();
    std::vector<Json> merged;
    if (!replaces) merged.assign(target.items().begin(), target.items().end());

    std::vector<Json> given;
    for (const Json& item : patch.items()) {
      if (item["$patch"] == "replace") continue;
      if (key.of(item).is_null()) {
        failure_ = fmt::format("map: {} does not contain declared merge key: {}", item.dump(), key.member);
      } else if (item["$patch"] == "delete") {
        std::erase_if(merged, [&](const Json& other) { return key.of(other) == key.of(item); });
      } else {
        given.push_back(item);
      }
    }
    for (const Json& item : given) {
      const std::size_t position = key.position(merged, item);
      if (position == merged.size()) merged.emplace_back();
      merged[position] = merge_value(merged[position], item, *schema.item);
    }
    return in_patch_order(merged, given, replaces ? std::span<const Json>() : target.items(), key);
  }

  static bool is_directive(const std::string& key) {
    return key == "$patch" || key == "$retainKeys" || key.starts_with(kOrderDirective) ||
           key.starts_with(kDeleteDirective);
  }

  /// Unknown members are left for decoding to report.
  static const Schema& member_schema(const Schema& schema, std::string_view key) {
    const Schema* member = schema.member(key);
    return member != nullptr ? *member : kFreeForm;
  }

  std::optional<std::string> failure_;
};

}  // namespace

kube::ApiResult<Json> strategic_patch(const Json& target, const Json& patch, const Schema& schema) {
  return StrategicMerger().run(target, patch, schema);
}

}  // namespace fauxlet::fakes::apiserver
