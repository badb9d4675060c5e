// Type::from_schema: how Kubernetes sees an OpenAPI schema from CEL.

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/cel/type.hpp"
#include "fauxlet/core/text.hpp"
#include "src/cel/syntax/lexer.hpp"

namespace fauxlet::cel {
namespace {

/// Whatever a schema leaves unbounded is bounded by the largest request, less a pair of quotes or brackets.
constexpr std::uint64_t kRequestPayload = 3 * 1024 * 1024 - 2;
constexpr std::uint64_t kLongestTimeText = 32;
constexpr std::uint64_t kDateText = 12;

struct Declared {
  Type type;
  /// The length of the shortest JSON text of such a value.
  std::uint64_t shortest;
};

std::uint64_t limit_or(const Json& limit, std::uint64_t fallback) {
  return limit.is_int() ? static_cast<std::uint64_t>(std::max<std::int64_t>(limit.integer(), 0)) : fallback;
}

/// The name by which a rule reaches a property, if it can.
std::optional<std::string> escape_property(const std::string& key) {
  if (is_reserved_word(key)) return "__" + key + "__";
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_.-/", std::string(1, static_cast<char>(c)));
  };
  if (key.empty() || std::isdigit(static_cast<unsigned char>(key[0])) != 0 || !std::ranges::all_of(key, allowed)) {
    return std::nullopt;
  }
  const std::string escaped = replace_all(replace_all(key, "__", "__underscores__"), ".", "__dot__");
  return replace_all(replace_all(escaped, "-", "__dash__"), "/", "__slash__");
}

Declared declare_string(const Json& schema) {
  const Json& format = schema["format"];
  if (format == "byte")
    return {Type(Type::Kind::Bytes).with_max_size(limit_or(schema["maxLength"], kRequestPayload)), 2};
  if (format == "duration") return {Type(Type::Kind::Duration).with_max_size(kLongestTimeText), 3};
  if (format == "date") return {Type(Type::Kind::Timestamp).with_max_size(kDateText), kDateText};
  if (format == "date-time") return {Type(Type::Kind::Timestamp).with_max_size(kLongestTimeText), 21};

  std::uint64_t size = schema["enum"].empty() ? kRequestPayload : 0;
  for (const Json& choice : schema["enum"].items()) size = std::max<std::uint64_t>(size, choice.str().size());
  // maxLength counts characters, each of up to four bytes.
  if (schema.has("maxLength")) size = std::min(limit_or(schema["maxLength"], 0), kUnbounded / 4) * 4;
  return {Type(Type::Kind::String).with_max_size(size), 2};
}

Json with_identity_properties(Json schema) {
  const Json text = Json::map({{"type", "string"}});
  Json& properties = schema.edit("properties");
  for (const char* key : {"apiVersion", "kind"}) {
    if (!properties.has(key)) properties.set(key, text);
  }
  properties.set_at({"metadata", "type"}, "object");
  for (const char* key : {"name", "generateName"}) {
    if (!properties.at({"metadata", "properties"}).has(key)) properties.set_at({"metadata", "properties", key}, text);
  }
  return schema;
}

std::optional<Declared> declare(const Json& schema, const std::string& name, bool whole_object);

std::optional<Declared> declare_part(const Json& schema, const std::string& name) {
  return declare(schema, name, schema["x-kubernetes-embedded-resource"].boolean());
}

Declared declare_object(const Json& schema, const std::string& name) {
  std::vector<Type::Field> fields;
  std::uint64_t shortest = 2;
  for (const auto& [key, property] : schema["properties"].members()) {
    const auto declared = declare_part(property, name + "." + key);
    if (!declared) continue;
    if (const auto escaped = escape_property(key)) {
      fields.push_back({*escaped, declared->type, key});
      if (is_reserved_word(key)) fields.push_back({key, declared->type, key});
    }
    if (schema["required"].contains(key) && !property.has("default")) shortest += key.size() + declared->shortest + 4;
  }
  return {Type::object(name, std::move(fields)), shortest};
}

/// Nothing for a schema that gives no type: rules cannot see such a value.
std::optional<Declared> declare(const Json& schema, const std::string& name, bool whole_object) {
  if (schema["x-kubernetes-int-or-string"].boolean()) return Declared{Type().with_max_size(kRequestPayload), 1};
  const Json& type = schema["type"];
  if (type == "string") return declare_string(schema);
  if (type == "boolean") return Declared{Type(Type::Kind::Bool), 4};
  if (type == "integer") return Declared{Type(Type::Kind::Int), 1};
  if (type == "number") return Declared{Type(Type::Kind::Double), 1};
  if (type == "array") {
    const auto item = declare_part(schema["items"], name + ".@idx");
    if (!item) return std::nullopt;
    return Declared{
        Type::list(item->type).with_max_size(limit_or(schema["maxItems"], kRequestPayload / (item->shortest + 1))), 2};
  }
  if (type != "object") return std::nullopt;
  if (!schema["additionalProperties"].is_map())
    return declare_object(whole_object ? with_identity_properties(schema) : schema, name);

  const auto value = declare_part(schema["additionalProperties"], name + ".@elem");
  if (!value) return std::nullopt;
  const std::uint64_t size = limit_or(schema["maxProperties"], kRequestPayload / (value->shortest + 6));
  return Declared{Type::map(Type(Type::Kind::String).with_max_size(0), value->type).with_max_size(size), 2};
}

}  // namespace

Type Type::from_schema(const Json& schema, Root root) {
  const auto declared = root == Root::Yes ? declare(schema, "selfType", true) : declare_part(schema, "selfType");
  return declared ? declared->type : Type();
}

}  // namespace fauxlet::cel
