#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// The keys and types that a value may have: those of a built-in kind, or of an OpenAPI schema as in a CRD.
class Shape {
 public:
  /// Patterns are compared with what the server stored, and manifests are what it is sent, which may be looser.
  enum class Side : std::uint8_t { Stored, Sent };

  /// Takes anything.
  Shape() = default;
  explicit Shape(const fakes::apiserver::Schema* builtin) : builtin_(builtin) {}
  /// `is_object` adds the apiVersion, kind and metadata of an API object.
  static Shape of_openapi(Json schema, bool is_object);

  // Each throws InputError at `where` if the shape does not allow it.
  Shape member(const std::string& key, const Field& where) const;
  Shape item(const Field& where) const;
  /// Checks that a map, a list or a scalar may stand here, and for a scalar its type and value.
  void admit(const Field& value, Side side) const;

  /// Null for a built-in kind.
  const Json& openapi() const { return openapi_; }
  bool is_list() const { return form() == Form::List; }
  /// False only if no value of this shape has that type.
  bool may_be(Json::Type type) const;

 private:
  enum class Form : std::uint8_t { Any, Map, List, String, Quantity, IntOrString, Number, Bool };

  Form form() const;

  const fakes::apiserver::Schema* builtin_ = nullptr;
  Json openapi_;
  bool is_object_ = false;
};

/// Checks a manifest, or a patch with its nulls and directives, against a shape throughout.
void check_manifest(const Field& manifest, const Shape& shape);

}  // namespace fauxlet::sim
