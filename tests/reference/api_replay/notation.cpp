#include "tests/reference/api_replay/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::api_replay {

namespace {

using Steps = std::span<const std::string>;

std::vector<std::string> steps_of(std::string_view path) {
  std::vector<std::string> steps = split(replace_all(path, "\\.", "\n"), '.');
  for (std::string& step : steps) step = replace_all(step, "\n", ".");
  return steps;
}

std::string as_text(const Json& value) { return value.is_string() ? value.str() : value.dump(); }

Json filtered(const Json& value, const std::string& filter) {
  if (filter == "@len") return value.is_string() ? value.str().size() : value.size();
  if (filter == "@set") return !value.empty();
  std::vector<std::string> sorted = value.strings();
  std::ranges::sort(sorted);
  return Json::list_from(sorted);
}

Json follow(const Json& value, Steps steps) {
  if (steps.empty()) return value;
  const std::string& step = steps.front();
  const Steps rest = steps.subspan(1);
  if (step.starts_with('@')) return follow(filtered(value, step), rest);
  if (!value.is_list()) return follow(value[step], rest);
  if (step == "*") {
    const Steps each = rest.first(rest.size() - (!rest.empty() && rest.back() == "@sorted" ? 1 : 0));
    Json collected = Json::list();
    for (const Json& item : value.items()) collected.push(follow(item, each));
    return follow(collected, rest.subspan(each.size()));
  }
  if (const auto index = parse_integer(step)) return follow(value.item(static_cast<std::size_t>(*index)), rest);
  const std::size_t equals = step.find('=');
  return follow(value.item_with(step.substr(0, equals), step.substr(equals + 1)), rest);
}

std::string expand_text(const std::string& written, const Json& saved, int index) {
  std::string text = replace_all(replace_all(written, "$ns", kNamespace), "$i", std::to_string(index));
  for (std::size_t start = text.find("$("); start != std::string::npos; start = text.find("$(", start + 1)) {
    const std::size_t end = text.find(')', start);
    if (end == std::string::npos) break;
    text.replace(start, end + 1 - start, as_text(pick(saved, text.substr(start + 2, end - start - 2))));
  }
  return text;
}

Json repeated(const Json& recipe, const Json& saved) {
  std::string text;
  Json collection;
  for (int i = 0; i < recipe["$times"].integer(); ++i) {
    if (recipe.has("$text")) {
      text += recipe["$text"].str();
    } else if (recipe.has("$key")) {
      collection.set(expand_text(recipe["$key"].str(), saved, i), expand(recipe["$item"], saved, i));
    } else {
      collection.push(expand(recipe["$item"], saved, i));
    }
  }
  return recipe.has("$text") ? Json(std::move(text)) : collection;
}

void add_changed_paths(const Json& before, const Json& after, const std::string& path, Json& paths) {
  if (!before.is_map() || !after.is_map()) {
    if (before != after) paths.push(path);
    return;
  }
  std::set<std::string> keys;
  for (const Json* side : {&before, &after}) {
    for (const Json::Member& member : side->members()) keys.insert(member.key);
  }
  keys.erase("managedFields");
  for (const std::string& key : keys)
    add_changed_paths(before[key], after[key], path.empty() ? key : path + "." + key, paths);
}

}  // namespace

Json pick(const Json& value, std::string_view path) { return follow(value, steps_of(path)); }

void assign(Json& value, std::string_view path, const Json& assigned) {
  const std::vector<std::string> steps = steps_of(path);
  Json* parent = &value;
  for (const std::string& step : Steps(steps).first(steps.size() - 1)) {
    parent = parent->is_list() ? &parent->edit_items().at(std::stoul(step)) : &parent->edit(step);
  }
  parent->set(steps.back(), assigned);
  if (assigned.is_null()) parent->erase(steps.back());
}

Json expand(const Json& value, const Json& saved, int index) {
  if (value.is_string()) return expand_text(value.str(), saved, index);
  if (value.has("$times")) return repeated(value, saved);
  if (value.size() == 0) return value;
  Json expanded;
  for (const Json& item : value.items()) expanded.push(expand(item, saved, index));
  for (const auto& [key, member] : value.members())
    expanded.set(expand_text(key, saved, index), expand(member, saved, index));
  return expanded;
}

Json changed_paths(const Json& before, const Json& after) {
  Json paths = Json::list();
  add_changed_paths(before, after, "", paths);
  return paths;
}

std::vector<std::string> mismatches(const Json& expected, const Json& seen) {
  std::vector<std::string> lines;
  for (const auto& [key, wanted] : expected.members()) {
    const bool by_phrase = key.ends_with('~');
    const Json got = pick(seen, by_phrase ? key.substr(0, key.size() - 1) : key);
    const std::vector<std::string> phrases = wanted.is_list() ? wanted.strings() : std::vector{wanted.str()};
    const auto is_said = [&](const std::string& phrase) { return contains(as_text(got), phrase); };
    if (by_phrase ? std::ranges::all_of(phrases, is_said) : got == wanted) continue;
    lines.push_back(fmt::format("{}: expected {:.600}, got {:.600}", key, wanted.dump(), got.dump()));
  }
  return lines;
}

}  // namespace fauxlet::api_replay
