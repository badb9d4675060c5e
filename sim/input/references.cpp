#include "sim/input/references.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/input/kinds.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kOpening = "${{";
constexpr std::string_view kClosing = "}}";

struct Reference {
  std::string_view before;
  std::string_view object;
  std::string_view path;
  std::string_view after;
};

/// The first reference of a text that has one. Its path is empty if it is malformed.
Reference first_reference(std::string_view text) {
  const std::size_t start = text.find(kOpening);
  const std::size_t end = text.find(kClosing, start);
  if (end == std::string_view::npos) return {};
  const std::string_view inside = trim(text.substr(start + kOpening.size(), end - start - kOpening.size()));
  const std::string_view object = inside.substr(0, inside.find(' '));
  return {text.substr(0, start), object, trim(inside.substr(object.size())), text.substr(end + kClosing.size())};
}

/// Follows ".a.b[0].c".
Json follow_path(Json value, std::string_view path) {
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of(".[", 1));
    path.remove_prefix(part.size());
    const auto index = part.starts_with('[') ? parse_integer(part.substr(1, part.size() - 2)) : std::nullopt;
    value = index ? value.item(static_cast<std::size_t>(*index)) : value[part.substr(1)];
  }
  return value;
}

Result<Json> value_of(const Reference& reference, const fakes::apiserver::ApiServer& objects) {
  const auto [kind, key] = WrittenName::parse(reference.object).value_or(WrittenName());
  const std::optional<kube::Resource> resource = objects.find_resource(kind);
  const kube::Object object =
      resource ? objects.peek(*resource, key_within(*resource, key.ns, key.name)) : kube::Object();
  if (!object) return Error{fmt::format("{} does not exist", reference.object)};
  Json value = follow_path(object.json(), reference.path);
  if (value.is_null()) return Error{fmt::format("{} has no {}", reference.object, reference.path)};
  return value;
}

Result<Json> resolve_text(std::string_view text, const fakes::apiserver::ApiServer& objects) {
  std::string resolved;
  for (bool first = true; contains(text, kOpening); first = false) {
    const Reference reference = first_reference(text);
    Result<Json> value = value_of(reference, objects);
    if (!value || (first && reference.before.empty() && reference.after.empty())) return value;
    resolved.append(reference.before).append(value->is_string() ? value->str() : value->dump());
    text = reference.after;
  }
  return resolved.append(text);
}

}  // namespace

bool has_references(const Json& value) {
  return contains(value.str(), kOpening) || std::ranges::any_of(value.items(), has_references) ||
         std::ranges::any_of(value.members(), has_references, &Json::Member::value);
}

void check_references(const Field& value, const Kinds& kinds) {
  if (!has_references(value.json())) return;
  if (value.json().is_list()) {
    for (const Field& item : value.items()) check_references(item, kinds);
  } else if (value.json().is_map()) {
    for (const auto& [key, member] : value.members()) check_references(member, kinds);
  }
  static const Regex kPath = *Regex::compile(R"(^(\.[^.\[\s]+|\[\d+\])+$)");
  for (std::string_view rest = value.json().str(); contains(rest, kOpening);) {
    const Reference reference = first_reference(rest);
    if (!kPath.search(reference.path)) value.fail("a reference reads ${{ pod/NAME .path.to[0].field }}");
    kinds.object_named(reference.object, value);
    rest = reference.after;
  }
}

Result<Json> resolve_references(const Json& value, const fakes::apiserver::ApiServer& objects) {
  if (!has_references(value)) return value;
  if (value.is_string()) return resolve_text(value.str(), objects);
  Json resolved = value.is_list() ? Json::list() : Json::map();
  for (const Json& item : value.items()) {
    Result<Json> part = resolve_references(item, objects);
    if (!part) return part;
    resolved.push(*std::move(part));
  }
  for (const auto& [key, member] : value.members()) {
    Result<Json> part = resolve_references(member, objects);
    if (!part) return part;
    resolved.set(key, *std::move(part));
  }
  return resolved;
}

}  // namespace fauxlet::sim
