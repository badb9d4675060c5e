#include "sim/explain/reading/outline.hpp"

#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {
namespace {

using fakes::apiserver::Schema;

Outline line_of(std::string_view text) {
  const std::size_t colon =
      text.ends_with(':') ? std::min(text.find(": "), text.size() - 1) : std::min(text.find(": "), text.find(":\t"));
  if (colon == std::string_view::npos) return {std::string(text)};
  return {std::string(text.substr(0, colon)), std::string(trim(text.substr(colon + 1)))};
}

/// "Product Name" is productName, and "UUID Of Parent" uuidOfParent.
std::string name_from_words(const std::string& label) {
  const std::size_t space = std::min(label.find(' '), label.size());
  if (space == label.size() && label.find_first_of("./0123456789") != std::string::npos) return label;
  return to_lower(label.substr(0, space)) + replace_all(label.substr(space), " ", "");
}

const fakes::apiserver::Field* field_labelled(const Schema& schema, const std::string& label) {
  const std::string wanted = to_lower(replace_all(label, " ", ""));
  const auto found =
      std::ranges::find_if(schema.fields, [&](const auto& field) { return to_lower(field.name) == wanted; });
  return found == schema.fields.end() ? nullptr : &*found;
}

/// Nothing marks the start of an item, but the fields of each are sorted.
Json items_of(const Outline& outline, const Schema& item) {
  Json items = Json::list();
  std::string_view previous;
  for (const Outline& child : outline.children) {
    if (!item.is_struct()) items.push(child.key);
    const fakes::apiserver::Field* field = field_labelled(item, child.key);
    if (field == nullptr) continue;
    if (items.empty() || field->name <= previous) items.push(Json::map());
    items.edit_items().back().set(field->name, child.as(*field->schema));
    previous = field->name;
  }
  return items;
}

}  // namespace

Outline Outline::of(Lines lines, std::size_t& length) {
  constexpr std::size_t kDeepest = 32;
  static const Regex kHeading = Regex::of(R"(^[A-Z][\w-]*(?: [A-Za-z][\w-]*){0,7}:(?:\s|$))");
  const std::size_t margin = indent_of(lines.front());
  Outline root;
  std::vector<std::pair<std::size_t, Outline*>> path;
  for (length = 0; length < lines.size(); ++length) {
    const std::string& line = lines[length];
    const std::size_t indent = indent_of(line);
    const std::string_view text = std::string_view(line).substr(indent);
    if (text.empty() || is_ellipsis(line)) continue;
    if (is_fence(line) || text.starts_with("Events:") || text.starts_with("Warning ") || text.starts_with("Normal "))
      break;
    if (indent <= margin && length > 0) {
      if (text.starts_with("Name:") || command_in(text) || (indent < margin && kHeading.search(text))) break;
      if (!kHeading.search(text)) {
        // A value of several lines goes on at the margin.
        if (is_blank(lines[length - 1]) || path.back().second->value.empty()) break;
        path.back().second->value += " " + std::string(text);
        continue;
      }
    }
    while (!path.empty() && (path.back().first >= indent || path.size() > kDeepest)) path.pop_back();
    Outline& parent = path.empty() ? root : *path.back().second;
    path.emplace_back(indent, &parent.children.emplace_back(line_of(text)));
  }
  return root;
}

const Outline& Outline::operator[](std::string_view child) const {
  static const Outline kNone;
  const auto found = std::ranges::find(children, child, &Outline::key);
  return found == children.end() ? kNone : *found;
}

Json Outline::as(const Schema& schema) const {
  if (value == "<none>" || value == "<nil>" || schema.is_free_form()) return {};
  if (schema.type == Schema::Type::Bool) return value == "true";
  if (schema.type == Schema::Type::Int32 || schema.type == Schema::Type::Int64) return parse_integer(value).value_or(0);
  if (schema.is_scalar()) return value;
  if (schema.is_list()) return items_of(*this, *schema.item);
  Json map = Json::map();
  // The first label or annotation stands on the line of the heading.
  if (schema.is_map() && !value.empty()) map.set(line_of(value).key, line_of(value).value);
  for (const Outline& child : children) {
    const fakes::apiserver::Field* field = field_labelled(schema, child.key);
    if (field != nullptr) map.set(field->name, child.as(*field->schema));
    if (schema.is_map()) map.set(name_from_words(child.key), child.as(*schema.item));
  }
  return map;
}

}  // namespace fauxlet::sim::explain
