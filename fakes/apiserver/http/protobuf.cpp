#include "fakes/apiserver/http/protobuf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/apiserver/schema/schema.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr std::string_view kProtobufMagic("k8s\0", 4);
/// A message is up to two levels of JSON.
constexpr int kDeepestMessage = kMaxNesting / 4;

enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Bytes = 2, Fixed32 = 5 };

/// One field of a message, as it is on the wire. A missing one reads as zero or empty.
struct WireField {
  std::uint64_t number = 0;
  WireType type = WireType::Bytes;
  std::uint64_t value = 0;
  std::string_view bytes;
};

/// The field numbers that lead into a struct's inlined messages; zeros fill the rest.
using InlinePath = std::array<std::uint8_t, 3>;

/// Protobuf spells out zeros that JSON does not.
bool is_left_out(const Json& value, const Field& field) {
  return value.is_null() || (field.absent == Field::Absent::OmittedIfZero && field.schema->is_scalar() &&
                             value == zero_value(*field.schema));
}

/// After the first fault, every message reads as empty.
class ProtobufReader {
 public:
  explicit ProtobufReader(int minor_version) : minor_version_(minor_version) {}

  Result<Json> envelope(std::string_view bytes) {
    const std::string_view type = field_of(bytes, 1).bytes;
    const std::string_view api_version = field_of(type, 1).bytes;
    const std::string_view kind = field_of(type, 2).bytes;
    // Every group has its own DeleteOptions.
    const Schema* schema = builtin_schema(kind == "DeleteOptions" ? "meta.k8s.io/v1" : api_version, kind);
    if (schema == nullptr)
      fail(fmt::format("no kind {} is registered for version {}", quote(kind), quote(api_version)));
    Json object = schema != nullptr ? value(field_of(bytes, 2), *schema) : Json();
    if (failure_) return Error{*failure_};
    return object.set("apiVersion", api_version).set("kind", kind);
  }

 private:
  Json fail(std::string why) {
    if (!failure_) failure_ = std::move(why);
    return {};
  }

  std::uint64_t varint(std::string_view& bytes) {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(bytes.front());
      bytes.remove_prefix(1);
      number |= (byte & 0x7fU) << shift;
      if (byte < 0x80U) return number;
    }
    fail("proto: a number does not end");
    return 0;
  }

  std::string_view take(std::string_view& bytes, std::uint64_t count) {
    if (count > bytes.size()) fail("proto: unexpected EOF");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
  }

  std::optional<WireField> next(std::string_view& bytes) {
    if (bytes.empty() || failure_) return std::nullopt;
    const std::uint64_t tag = varint(bytes);
    WireField field{tag >> 3U, static_cast<WireType>(tag & 7U)};
    if (field.type == WireType::Varint) {
      field.value = varint(bytes);
    } else if (field.type == WireType::Bytes) {
      const std::uint64_t length = varint(bytes);
      field.bytes = take(bytes, length);
    } else if (field.type == WireType::Fixed64 || field.type == WireType::Fixed32) {
      const std::string_view fixed = take(bytes, field.type == WireType::Fixed64 ? 8 : 4);
      for (std::size_t i = fixed.size(); i-- > 0;)
        field.value = field.value << 8U | static_cast<unsigned char>(fixed[i]);
    } else {
      fail(fmt::format("proto: illegal wireType {}", tag & 7U));
    }
    if (field.number == 0) fail("proto: illegal tag 0");
    return failure_ ? std::nullopt : std::optional(field);
  }

  /// The last of that number; if there is none, its number is 0.
  WireField field_of(std::string_view message, std::uint64_t number) {
    WireField found;
    while (const std::optional<WireField> field = next(message)) {
      if (field->number == number) found = *field;
    }
    return found;
  }

  static WireType wire_type_of(const Schema& schema) {
    using Type = Schema::Type;
    if (schema.type == Type::Bool || schema.type == Type::Int32 || schema.type == Type::Int64) return WireType::Varint;
    return schema.type == Type::Number ? WireType::Fixed64 : WireType::Bytes;
  }

  Json value(const WireField& field, const Schema& schema) {
    using Type = Schema::Type;
    if (field.number != 0 && field.type != wire_type_of(schema)) {
      return fail(fmt::format("proto: wrong wireType = {} for field {}", static_cast<int>(field.type), field.number));
    }
    switch (schema.type) {
      case Type::Bool:
        return field.value != 0;
      case Type::Int32:
        return static_cast<std::int32_t>(field.value);
      case Type::Int64:
        return static_cast<std::int64_t>(field.value);
      case Type::Number:
        return std::isfinite(std::bit_cast<double>(field.value)) ? Json(std::bit_cast<double>(field.value))
                                                                 : fail("proto: a number is not finite");
      case Type::String:
        return field.bytes;
      case Type::Bytes:
        return encode_base64(field.bytes);
      case Type::Quantity:
        return field.bytes.empty() ? "0" : field_of(field.bytes, 1).bytes;
      case Type::IntOrString:
        if (field_of(field.bytes, 1).value != 0) return field_of(field.bytes, 3).bytes;
        return static_cast<std::int32_t>(field_of(field.bytes, 2).value);
      case Type::Time:
      case Type::MicroTime:
        return time(field.bytes, schema.type == Type::MicroTime);
      case Type::Any:
        return embedded_json(field_of(field.bytes, 1).bytes);
      case Type::Struct:
        return message(field.bytes, schema);
      default:
        return wrapped_list(field.bytes, schema);
    }
  }

  Json time(std::string_view bytes, bool micro) {
    if (bytes.empty()) return {};
    // What a Time can hold.
    constexpr std::int64_t kFarthest = 9'000'000'000;
    const auto seconds = std::clamp(static_cast<std::int64_t>(field_of(bytes, 1).value), -kFarthest, kFarthest);
    const Time whole{std::chrono::seconds(seconds)};
    if (!micro) return format_time(whole);
    return format_micro_time(whole + Duration(static_cast<std::int32_t>(field_of(bytes, 2).value)));
  }

  Json embedded_json(std::string_view text) {
    if (text.empty()) return {};
    Result<Json> parsed = parse_json(text);
    return parsed ? *std::move(parsed) : fail(parsed.error().message);
  }

  /// A list that is a map's value has a message of its own.
  Json wrapped_list(std::string_view bytes, const Schema& schema) {
    Json list = Json::list();
    while (const std::optional<WireField> field = next(bytes)) {
      if (field->number == 1) list.push(value(*field, *schema.item));
    }
    return list;
  }

  Json message(std::string_view bytes, const Schema& schema) {
    if (depth_ == kDeepestMessage) return fail(fmt::format("nested more than {} messages deep", kDeepestMessage));
    ++depth_;
    Json object = Json::map();
    read_members(bytes, schema, {}, 0, object);
    --depth_;
    return object;
  }

  void read_members(std::string_view bytes, const Schema& schema, InlinePath path, std::size_t level, Json& object) {
    // Gathered apart, since a map that grows out of order costs its size with every entry.
    std::vector<std::pair<const Field*, std::vector<Json::Member>>> maps;
    while (const std::optional<WireField> given = next(bytes)) {
      if (given->number > UINT8_MAX) continue;
      path.at(level) = static_cast<std::uint8_t>(given->number);
      const auto field = std::ranges::find_if(schema.fields, [&](const Field& known) {
        return std::equal(path.begin(), path.begin() + level + 1, known.protobuf.begin()) &&
               known.exists_in(minor_version_);
      });
      if (field == schema.fields.end()) continue;
      if (field->protobuf != path) {
        read_members(given->bytes, schema, path, level + 1, object);
      } else if (field->schema->is_map()) {
        auto entries = std::ranges::find(maps, &*field, [](const auto& map) { return map.first; });
        if (entries == maps.end()) entries = maps.insert(entries, {&*field, {}});
        entries->second.push_back({std::string(field_of(given->bytes, 1).bytes),
                                   member(field_of(given->bytes, 2), schema, *field, *field->schema->item)});
      } else if (field->schema->is_list()) {
        add_items(*given, *field->schema->item, object.edit(field->name));
      } else if (Json read = member(*given, schema, *field, *field->schema); !is_left_out(read, *field)) {
        object.set(field->name, std::move(read));
      }
    }
    for (auto& [field, entries] : maps) object.set(field->name, Json::map_from(std::move(entries)));
  }

  void add_items(const WireField& given, const Schema& item, Json& list) {
    if (given.type != WireType::Bytes || wire_type_of(item) != WireType::Varint) {
      list.push(value(given, item));
      return;
    }
    for (std::string_view packed = given.bytes; !packed.empty() && !failure_;) {
      list.push(value({given.number, WireType::Varint, varint(packed)}, item));
    }
  }

  /// Some members of a CustomResourceDefinition's schema are either a schema or something else.
  Json member(const WireField& given, const Schema& owner, const Field& field, const Schema& schema) {
    if (!schema.is_free_form() || owner.name != "JSONSchemaProps") return value(given, schema);
    if (field.name == "additionalProperties" || field.name == "additionalItems") {
      const WireField inner = field_of(given.bytes, 2);
      return inner.number != 0 ? value(inner, owner) : Json(field_of(given.bytes, 1).value != 0);
    }
    if (field.name != "items" && field.name != "dependencies") return value(given, schema);
    if (const WireField inner = field_of(given.bytes, 1); inner.number != 0) return value(inner, owner);
    Json list = Json::list();
    std::string_view rest = given.bytes;
    while (const std::optional<WireField> item = next(rest)) {
      list.push(field.name == "items" ? value(*item, owner) : Json(item->bytes));
    }
    return list;
  }

  int minor_version_;
  int depth_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace

Result<Json> decode_protobuf(std::string_view bytes, int minor_version) {
  if (!bytes.starts_with(kProtobufMagic)) {
    return Error{"provided data does not appear to be a protobuf message, expected prefix [107 56 115 0]"};
  }
  return ProtobufReader(minor_version).envelope(bytes.substr(kProtobufMagic.size()));
}

}  // namespace fauxlet::fakes::apiserver::http
