#include "src/cdi/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::cdi {

namespace {

enum class Type : std::uint8_t { String, Integer, Unsigned, Boolean, StringMap, Struct };

struct Field {
  std::string_view name;
  Type type = Type::String;
  bool list = false;
  const Field* members = nullptr;
  std::size_t member_count = 0;
};

constexpr Field list_of(Field field) {
  field.list = true;
  return field;
}

constexpr Field nested(std::string_view name, std::span<const Field> members) {
  return {name, Type::Struct, false, members.data(), members.size()};
}

constexpr std::array kDeviceNodeFields{Field{"path"},
                                       Field{"hostPath"},
                                       Field{"type"},
                                       Field{"major", Type::Integer},
                                       Field{"minor", Type::Integer},
                                       Field{"fileMode", Type::Unsigned},
                                       Field{"permissions"},
                                       Field{"uid", Type::Unsigned},
                                       Field{"gid", Type::Unsigned}};
constexpr std::array kMountFields{Field{"hostPath"}, Field{"containerPath"}, list_of({"options"}), Field{"type"}};
constexpr std::array kHookFields{Field{"hookName"}, Field{"path"}, list_of({"args"}), list_of({"env"}),
                                 Field{"timeout", Type::Integer}};
constexpr std::array kIntelRdtFields{Field{"closID"}, Field{"l3CacheSchema"}, Field{"memBwSchema"},
                                     list_of({"schemata"}), Field{"enableMonitoring", Type::Boolean}};
constexpr std::array kNetDeviceFields{Field{"hostInterfaceName"}, Field{"name"}};
constexpr std::array kEditsFields{list_of({"env"}),
                                  list_of(nested("deviceNodes", kDeviceNodeFields)),
                                  list_of(nested("netDevices", kNetDeviceFields)),
                                  list_of(nested("hooks", kHookFields)),
                                  list_of(nested("mounts", kMountFields)),
                                  nested("intelRdt", kIntelRdtFields),
                                  list_of({"additionalGids", Type::Unsigned})};
constexpr std::array kDeviceFields{Field{"name"}, Field{"annotations", Type::StringMap},
                                   nested("containerEdits", kEditsFields)};
constexpr std::array kSpecFields{Field{"cdiVersion"}, Field{"kind"}, Field{"annotations", Type::StringMap},
                                 list_of(nested("devices", kDeviceFields)), nested("containerEdits", kEditsFields)};

Error mistyped(const std::string& path, std::string_view wanted, const Json& value) {
  return {fmt::format("{}: expected {}, not {}", path.empty() ? "the document" : path, wanted, value.type_name())};
}

std::string beneath(const std::string& path, std::string_view key) {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

Result<Json> conform_string(const Json& value, const std::string& path) {
  if (value.is_list() || value.is_map()) return mistyped(path, "a string", value);
  if (value.is_null()) return Json("");
  return value.is_string() ? value : Json(value.dump());
}

Result<Json> conform_integer(const Json& value, Type type, const std::string& path) {
  constexpr double kLargestExact = 1e15;
  // The library cuts a fraction off.
  const double number = std::trunc(value.number());
  const bool fits = value.is_number() && std::abs(number) <= kLargestExact;
  if (!value.is_int() && !fits) return mistyped(path, "an integer", value);
  if (type == Type::Unsigned && (number < 0 || number > std::numeric_limits<std::uint32_t>::max())) {
    return Error{fmt::format("{}: expected an unsigned 32-bit number, not {}", path, value.dump())};
  }
  return value.is_int() ? value : Json(static_cast<std::int64_t>(number));
}

Result<Json> conform_string_map(const Json& value, const std::string& path) {
  if (!value.is_map()) return mistyped(path, "a map", value);
  Json conformed = Json::map();
  for (const auto& [key, member] : value.members()) {
    auto text = conform_string(member, beneath(path, key));
    if (!text) return text;
    conformed.set(key, *text);
  }
  return conformed;
}

Error unknown_field(std::span<const Field> fields, const std::string& key, const std::string& path) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.emplace_back(field.name);
  return {fmt::format("{}: unknown field; did you mean {}?", beneath(path, key), quote(nearest(key, names)))};
}

Result<Json> conform_field(const Json& value, const Field& field, const std::string& path);

Result<Json> conform_struct(const Json& value, std::span<const Field> fields, const std::string& path) {
  if (!value.is_map()) return mistyped(path, "a map", value);
  Json conformed = Json::map();
  for (const auto& [key, member] : value.members()) {
    const auto field = std::ranges::find(fields, std::string_view(key), &Field::name);
    if (field == fields.end()) return unknown_field(fields, key, path);
    if (member.is_null()) continue;
    auto part = conform_field(member, *field, beneath(path, field->name));
    if (!part) return part;
    conformed.set(field->name, *part);
  }
  return conformed;
}

Result<Json> conform_single(const Json& value, const Field& field, const std::string& path) {
  switch (field.type) {
    case Type::Integer:
    case Type::Unsigned:
      return conform_integer(value, field.type, path);
    case Type::Boolean:
      if (!value.is_bool()) return mistyped(path, "a boolean", value);
      return value;
    case Type::StringMap:
      return conform_string_map(value, path);
    case Type::Struct:
      return conform_struct(value, {field.members, field.member_count}, path);
    case Type::String:
      break;
  }
  return conform_string(value, path);
}

Result<Json> conform_field(const Json& value, const Field& field, const std::string& path) {
  if (!field.list) return conform_single(value, field, path);
  if (!value.is_list()) return mistyped(path, "a list", value);
  Json conformed = Json::list();
  for (const Json& item : value.items()) {
    if (item.is_null() && field.type != Type::Struct) continue;
    auto part = conform_single(item, field, fmt::format("{}[{}]", path, conformed.size()));
    if (!part) return part;
    conformed.push(*part);
  }
  return conformed;
}

}  // namespace

Result<Json> parse_document(std::string_view text) {
  // Most specs are JSON, which parses faster; the YAML parser has the last word on the rest.
  if (text.starts_with('{')) {
    std::vector<std::string> duplicates;
    if (auto json = parse_json(text, &duplicates); json && duplicates.empty()) return json;
  }
  const auto documents = parse_yaml_stream(text, Positions::Skip);
  if (!documents) {
    return Error{fmt::format("line {}: {}", documents.error().position.line, documents.error().message)};
  }
  if (documents->empty()) return Error{"the file is empty"};
  return documents->front().value;
}

Result<Json> conform_to_schema(const Json& document) { return conform_struct(document, kSpecFields, ""); }

}  // namespace fauxlet::cdi
