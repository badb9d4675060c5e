#include "fakes/apiserver/custom/keywords.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "fakes/apiserver/custom/string_formats.hpp"
#include "fauxlet/core/text.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

std::string_view openapi_type(const Json& value) {
  if (value.is_list()) return "array";
  return value.is_map() ? "object" : value.type_name();
}

bool is_of_type(const Json& value, std::string_view type) {
  if (type == "integer") return value.is_number() && std::trunc(value.number()) == value.number();
  return type == "number" ? value.is_number() : type == openapi_type(value);
}

struct KeywordCheck {
  const Json& schema;
  const Json& value;
  const FieldPath& path;
  FieldErrors& errors;

  void should(const Json& shown, const std::string& demand) const {
    errors.invalid(path, shown, fmt::format("{} in body should {}", path.str(), demand));
  }

  void wrong_type(std::string_view wanted, std::string_view found) const {
    errors.add({FieldError::Type::TypeInvalid, path.str(), found,
                fmt::format("{} in body must be of type {}: {}", path.str(), wanted, quote(found))});
  }

  /// Nothing keeps a schema from naming a negative size.
  bool is_above(std::size_t size, std::string_view bound) const {
    return schema.has(bound) && std::cmp_greater(size, schema[bound].integer());
  }

  std::size_t count(std::string_view keyword) const {
    return static_cast<std::size_t>(std::max<std::int64_t>(schema[keyword].integer(), 0));
  }

  bool type() const {
    const bool either = schema["x-kubernetes-int-or-string"].boolean();
    const std::string wanted = either ? "integer,string" : schema["type"].str();
    if (wanted.empty() || (either ? value.is_string() || is_of_type(value, "integer") : is_of_type(value, wanted))) {
      return true;
    }
    wrong_type(wanted, openapi_type(value));
    return false;
  }

  void choice() const {
    const Json& choices = schema["enum"];
    if (choices.empty() || choices.contains(value)) return;
    std::vector<std::string> texts;
    for (const Json& option : choices.items()) texts.push_back(option.is_string() ? option.str() : option.dump());
    errors.not_supported(path, value, {texts.begin(), texts.end()});
  }

  void number() const {
    for (const auto& [keyword, exclusive, relation, sign] :
         {std::tuple("maximum", "exclusiveMaximum", "less", 1),
          std::tuple("minimum", "exclusiveMinimum", "greater", -1)}) {
      if (!schema.has(keyword)) continue;
      const bool strict = schema[exclusive].boolean();
      const double excess = sign * (value.number() - schema[keyword].number());
      if (strict ? excess < 0 : excess <= 0) continue;
      should(value, fmt::format("be {} than {}{}", relation, strict ? "" : "or equal to ", schema[keyword].number()));
    }
    if (const double step = schema["multipleOf"].number();
        step > 0 && std::abs(std::remainder(value.number(), step)) > 1e-9) {
      should(value, fmt::format("be a multiple of {}", step));
    }
  }

  void text() const {
    const std::size_t length = count_code_points(value.str());
    if (is_above(length, "maxLength")) errors.too_long(path, count("maxLength"));
    if (length < count("minLength")) should(value, fmt::format("be at least {} chars long", count("minLength")));
    if (!fits_format(value.str(), schema["format"].str())) wrong_type(schema["format"].str(), value.str());
  }

  void size(std::string_view least, std::string_view most, std::string_view noun) const {
    if (is_above(value.size(), most)) errors.too_many(path, value.size(), count(most));
    if (value.size() < count(least)) should(value.size(), fmt::format("have at least {} {}", count(least), noun));
  }

  void list() const {
    size("minItems", "maxItems", "items");
    const Json& list_type = schema["x-kubernetes-list-type"];
    if (list_type != "set" && list_type != "map") return;
    // Each value is reported once, where it first recurs.
    std::map<std::string, int> seen;
    for (std::size_t i = 0; i < value.size(); ++i) {
      const Json identity = item_identity(value.item(i), schema);
      if (++seen[identity.dump()] == 2) errors.duplicate(path.index(i), identity);
    }
  }

  void object() const {
    size("minProperties", "maxProperties", "properties");
    for (const Json& name : schema["required"].items()) {
      if (value.find(name.str()) == nullptr) errors.required(path.child(name.str()));
    }
  }
};

}  // namespace

bool check_own_keywords(const Json& schema, const Json& value, const FieldPath& path, FieldErrors& errors) {
  const KeywordCheck check{schema, value, path, errors};
  if ((value.is_null() && schema["nullable"].boolean()) || !check.type()) return false;
  check.choice();
  if (value.is_number()) check.number();
  if (value.is_string()) check.text();
  if (value.is_list()) check.list();
  if (value.is_map()) check.object();
  return true;
}

Json item_identity(const Json& item, const Json& list_schema) {
  if (list_schema["x-kubernetes-list-type"] != "map") return item;
  Json keys = Json::map();
  for (const Json& key : list_schema["x-kubernetes-list-map-keys"].items()) keys.set(key.str(), item[key.str()]);
  return keys;
}

}  // namespace fauxlet::fakes::apiserver
