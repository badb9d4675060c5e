#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/apiserver/http/openapi/documents.hpp"

// Each function gives the bytes of the message that it is named for.
namespace fauxlet::fakes::apiserver::http::openapi {

namespace {

std::string varint_bytes(std::size_t number) {
  std::string bytes;
  for (; number >= 0x80U; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes + static_cast<char>(number);
}

std::string nested(std::size_t number, std::string_view bytes) {
  return (varint_bytes(number << 3U | 2U) + varint_bytes(bytes.size())).append(bytes);
}

std::string text_field(std::size_t number, const Json& text) { return text.empty() ? "" : nested(number, text.str()); }

std::string flag_field(std::size_t number, const Json& flag) {
  return flag.boolean() ? varint_bytes(number << 3U) + '\1' : "";
}

/// The repeated field that stands for a map.
std::string named_items(std::size_t number, const Json& map, std::string (*encode)(const Json&)) {
  std::string bytes;
  for (const auto& [name, value] : map.members()) bytes += nested(number, nested(1, name) + nested(2, encode(value)));
  return bytes;
}

std::string extensions(std::size_t number, const Json& owner) {
  std::string bytes;
  for (const auto& [name, value] : owner.members()) {
    if (name.starts_with("x-")) bytes += nested(number, nested(1, name) + nested(2, nested(2, value.dump())));
  }
  return bytes;
}

std::string schema_message(const Json& schema) {
  std::string bytes =
      text_field(1, schema["$ref"]) + text_field(2, schema["format"]) + text_field(4, schema["description"]);
  for (const Json& name : schema["required"].items()) bytes += text_field(19, name);
  if (const Json& rest = schema["additionalProperties"]; !rest.is_null()) {
    bytes += nested(21, rest.is_map() ? nested(1, schema_message(rest)) : flag_field(2, rest));
  }
  if (schema.has("type")) bytes += nested(22, text_field(1, schema["type"]));
  if (schema.has("items")) bytes += nested(23, nested(1, schema_message(schema["items"])));
  if (schema.has("properties")) bytes += nested(25, named_items(1, schema["properties"], schema_message));
  return bytes + extensions(31, schema);
}

std::string parameters_item(const Json& parameter) {
  const Json& place = parameter["in"];
  if (place == "body") {
    return nested(
        1, nested(1, text_field(2, parameter["name"]) + text_field(3, place) + flag_field(4, parameter["required"]) +
                         nested(5, schema_message(parameter["schema"]))));
  }
  const bool in_query = place == "query";
  const std::string details = flag_field(1, parameter["required"]) + text_field(2, place) +
                              text_field(4, parameter["name"]) + text_field(in_query ? 6 : 5, parameter["type"]);
  return nested(1, nested(2, nested(in_query ? 3 : 4, details)));
}

std::string response_value(const Json& response) {
  const std::string schema = response.has("schema") ? nested(2, nested(1, schema_message(response["schema"]))) : "";
  return nested(1, text_field(1, response["description"]) + schema);
}

std::string operation_message(const Json& operation) {
  std::string bytes;
  for (const Json& type : operation["consumes"].items()) bytes += text_field(7, type);
  for (const Json& parameter : operation["parameters"].items()) bytes += nested(8, parameters_item(parameter));
  return bytes + nested(9, named_items(1, operation["responses"], response_value)) + extensions(13, operation);
}

std::string path_item(const Json& item) {
  static constexpr std::pair<std::string_view, std::size_t> kMethods[] = {
      {"get", 2}, {"put", 3}, {"post", 4}, {"delete", 5}, {"patch", 8}};
  std::string bytes;
  for (const auto& [method, number] : kMethods) {
    if (item.has(method)) bytes += nested(number, operation_message(item[method]));
  }
  for (const Json& parameter : item["parameters"].items()) bytes += nested(9, parameters_item(parameter));
  return bytes;
}

}  // namespace

std::string v2_protobuf(const Json& document) {
  const Json& info = document["info"];
  return text_field(1, document["swagger"]) + nested(2, text_field(1, info["title"]) + text_field(2, info["version"])) +
         nested(8, named_items(2, document["paths"], path_item)) +
         nested(9, named_items(1, document["definitions"], schema_message));
}

}  // namespace fauxlet::fakes::apiserver::http::openapi
