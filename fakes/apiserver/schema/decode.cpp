#include "fakes/apiserver/schema/decode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "fakes/apiserver/field_errors.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

using Type = Schema::Type;

std::string go_type_name(const Schema& schema) {
  switch (schema.type) {
    case Type::Bool:
      return "bool";
    case Type::Int32:
    case Type::IntOrString:
      return "int32";
    case Type::Int64:
      return "int64";
    case Type::Number:
      return "float64";
    case Type::Bytes:
      return "[]uint8";
    case Type::Struct:
      return fmt::format("v1.{}", schema.name);
    case Type::List:
      return "[]" + go_type_name(*schema.item);
    case Type::Map:
      return "map[string]" + go_type_name(*schema.item);
    default:
      return "string";
  }
}

std::string go_value_name(const Json& value, const Schema& schema) {
  if (value.is_number()) {
    const bool wants_integer = schema.type == Type::Int32 || schema.type == Type::Int64;
    return wants_integer ? "number " + value.dump() : "number";
  }
  if (value.is_bool()) return "bool";
  if (value.is_string()) return "string";
  return value.is_list() ? "array" : "object";
}

/// YAML's 1.0 reaches a real server as 1.
std::optional<std::int64_t> whole_number(const Json& value) {
  if (value.is_int()) return value.integer();
  if (!value.is_number() || std::trunc(value.number()) != value.number() || std::abs(value.number()) > 9e18) return {};
  return static_cast<std::int64_t>(value.number());
}

bool is_zero(const Json& value) {
  if (value.is_bool()) return !value.boolean();
  return value.is_number() ? value.number() == 0 : value.empty();
}

/// The same as `<`. Names differ early, and a call to memcmp costs more than finding where.
bool comes_before(std::string_view left, std::string_view right) {
  return std::ranges::lexicographical_compare(left, right, std::char_traits<char>::lt);
}

/// The text as Json, sharing `value` if it already reads so.
Json respelled(const Json& value, std::string text) { return value == text ? value : Json(std::move(text)); }

class Decoder {
 public:
  explicit Decoder(int minor_version) : minor_version_(minor_version) {}

  Result<Decoded> run(const Json& value, const Schema& schema, const Json& known) {
    Json decoded = any(value, schema, known, FieldPath());
    if (failure_) return Error{*failure_};
    return Decoded{std::move(decoded), std::move(unknown_)};
  }

 private:
  Json any(const Json& value, const Schema& schema, const Json& known, const FieldPath& path) {
    if (value.is_null()) return schema.lenient ? value : zero_value(schema, minor_version_);
    if (value.shares(known) || schema.is_free_form()) return value;
    if (schema.is_scalar()) return schema.lenient ? value : scalar(value, schema, path);
    if (schema.is_list() && value.is_list()) return list(value, schema, known, path);
    if (!schema.is_list() && value.is_map()) return members(value, schema, known, path);
    return schema.lenient ? value : wrong_type(value, schema, path);
  }

  Json list(const Json& value, const Schema& schema, const Json& known, const FieldPath& path) {
    Json result = value;
    for (std::size_t i = 0; i < value.size(); ++i) {
      Json item = any(value.item(i), *schema.item, known.item(i), path.index(i));
      if (!item.shares(value.item(i))) result.edit_items()[i] = std::move(item);
    }
    return result;
  }

  Json members(const Json& value, const Schema& schema, const Json& known, const FieldPath& path) {
    const Schema* const outer = std::exchange(struct_, schema.is_struct() ? &schema : struct_);
    Json result = value;
    // Fields and members are both sorted, so one walk pairs them and finds what is missing.
    auto next = schema.fields.begin();
    for (const auto& [key, given] : value.members()) {
      for (; next != schema.fields.end() && comes_before(next->name, key); ++next) fill_in(*next, result);
      const Field* field = nullptr;
      for (; next != schema.fields.end() && next->name == key; ++next) {
        if (field == nullptr && next->exists_in(minor_version_)) field = &*next;
      }
      std::optional<Json> kept;
      if (field != nullptr) {
        kept = field_value(given, *field, known[key], path);
      } else if (schema.item != nullptr) {
        kept = any(given, *schema.item, known[key], path.child(key));
      } else {
        unknown_.push_back(path.child(key).str());
      }
      if (!kept) result.erase(key);
      if (kept && !kept->shares(given)) result.set(key, std::move(*kept));
    }
    for (; next != schema.fields.end(); ++next) fill_in(*next, result);
    struct_ = outer;
    return result;
  }

  void fill_in(const Field& missing, Json& result) const {
    if (missing.absent < Field::Absent::Zero || !missing.exists_in(minor_version_)) return;
    const bool zero = missing.absent == Field::Absent::Zero;
    result.set(missing.name, zero ? zero_value(*missing.schema, minor_version_) : Json());
  }

  /// None if the member is left out.
  std::optional<Json> field_value(const Json& given, const Field& field, const Json& known, const FieldPath& path) {
    if (given.is_null() && !field.schema->lenient) {
      if (field.absent < Field::Absent::Zero) return std::nullopt;
      if (field.absent == Field::Absent::Null) return Json();
    }
    Json value = holds_inner_schema(field, given) ? inner_schema(given, known, path.child(field.name))
                                                  : any(given, *field.schema, known, path.child(field.name));
    if (field.absent == Field::Absent::OmittedIfZero && is_zero(value)) return std::nullopt;
    // Storage does not tell an empty list from none.
    if (field.absent == Field::Absent::Zero && field.schema->is_list() && value.empty()) return Json();
    return value;
  }

  /// In a definition's schema, `items` and `additionalProperties` hold a schema or something else.
  bool holds_inner_schema(const Field& field, const Json& given) const {
    return field.schema->is_free_form() && given.is_map() && struct_->name == "JSONSchemaProps" &&
           (field.name == "items" || field.name == "additionalProperties");
  }

  /// Kubernetes drops unknown fields there without a word.
  Json inner_schema(const Json& given, const Json& known, const FieldPath& path) {
    const std::size_t reported = unknown_.size();
    Json value = any(given, *struct_, known, path);
    unknown_.resize(reported);
    return value;
  }

  Json scalar(const Json& value, const Schema& schema, const FieldPath& path) {
    if (schema.type == Type::Quantity) return quantity(value);
    if (value.is_string()) {
      if (schema.type == Type::String || schema.type == Type::IntOrString) return value;
      if (schema.type == Type::Time || schema.type == Type::MicroTime) return time(value, schema.type);
      if (schema.type == Type::Bytes) return decode_base64(value.str()) ? value : fail("illegal base64 data");
    }
    if (schema.type == Type::Bool && value.is_bool()) return value;
    if (schema.type == Type::Number && value.is_number()) return value;
    if (const std::optional<std::int64_t> number = whole_number(value)) {
      const bool narrow = schema.type == Type::Int32 || schema.type == Type::IntOrString;
      if (schema.type == Type::Int64 || (narrow && std::in_range<std::int32_t>(*number))) return *number;
    }
    return wrong_type(value, schema, path);
  }

  Json quantity(const Json& value) {
    const Result<kube::Quantity> amount = kube::Quantity::from_json(value);
    return amount ? respelled(value, amount->str()) : fail(amount.error().message);
  }

  Json time(const Json& value, Type type) {
    const std::optional<Time> parsed = parse_time(value.str());
    if (!parsed) return fail(fmt::format("parsing time {} as \"2006-01-02T15:04:05Z07:00\"", quote(value.str())));
    if (type == Type::MicroTime) return respelled(value, format_micro_time(*parsed));
    const bool canonical = value.str().size() == std::string_view("2006-01-02T15:04:05Z").size();
    return canonical ? value : Json(format_time(*parsed));
  }

  Json wrong_type(const Json& value, const Schema& schema, const FieldPath& path) {
    const std::string target =
        struct_ == nullptr ? "value" : fmt::format("struct field {}.{}", struct_->name, path.str());
    return fail(fmt::format("json: cannot unmarshal {} into Go {} of type {}", go_value_name(value, schema), target,
                            go_type_name(schema)));
  }

  Json fail(std::string why) {
    if (!failure_) failure_ = std::move(why);
    return {};
  }

  int minor_version_;
  /// The innermost one, for messages.
  const Schema* struct_ = nullptr;
  std::vector<std::string> unknown_;
  std::optional<std::string> failure_;
};

}  // namespace

Result<Decoded> decode(const Json& value, const Schema& schema, const Json& known, int minor_version) {
  return Decoder(minor_version).run(value, schema, known);
}

Json zero_value(const Schema& schema, std::optional<int> minor_version) {
  switch (schema.type) {
    case Type::Bool:
      return false;
    case Type::Int32:
    case Type::Int64:
    case Type::Number:
    case Type::IntOrString:
      return 0;
    case Type::String:
    case Type::Bytes:
      return "";
    case Type::Quantity:
      return "0";
    case Type::Struct:
      break;
    default:
      return {};
  }
  Json zeros = Json::map();
  for (const Field& field : schema.fields) {
    if (minor_version && !field.exists_in(*minor_version)) continue;
    if (field.absent == Field::Absent::Zero) zeros.set(field.name, zero_value(*field.schema, minor_version));
    if (field.absent == Field::Absent::Null) zeros.set(field.name, Json());
  }
  return zeros;
}

}  // namespace fauxlet::fakes::apiserver
