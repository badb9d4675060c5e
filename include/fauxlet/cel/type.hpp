#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::cel {

/// Stands for a size or a cost that has no bound.
inline constexpr std::uint64_t kUnbounded = std::numeric_limits<std::uint64_t>::max();

/// What the checker knows of a value. Immutable; copies are cheap and may cross threads.
class Type {
 public:
  enum class Kind : std::uint8_t {
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List,
    Map,
    Object,
    Optional,
    Meta,       // the type of a type
    Opaque,     // a library's own, such as a quantity
    Parameter,  // a placeholder in a function's signature
  };
  struct Field;

  /// dyn: anything, checked when it is evaluated.
  Type();
  /// A kind that has no parameters, such as Kind::String.
  explicit Type(Kind kind);
  Type(Kind kind, std::string name, std::vector<Type> parameters = {});
  static Type list(Type item);
  static Type map(Type key, Type value);
  static Type optional(Type value);
  static Type object(std::string name, std::vector<Field> fields);

  /// Whether a schema describes a whole object, whose apiVersion, kind and metadata.name rules may always read.
  enum class Root : std::uint8_t { No, Yes };
  /// The type of `self` for a rule at this node of a CRD's OpenAPI schema, with the sizes that Kubernetes assumes.
  static Type from_schema(const Json& schema, Root root);

  /// The same type, of at most so many characters, bytes, items or entries. Only cost estimates heed this.
  Type with_max_size(std::uint64_t size) const;

  Kind kind() const;
  /// As `type(x)` names it: "int", "list", "kubernetes.Quantity".
  const std::string& name() const;
  /// A list's item; a map's key and value; an optional's value.
  const std::vector<Type>& parameters() const;
  const std::vector<Field>& fields() const;
  /// Null if the object has no such field.
  const Field* field(std::string_view name) const;
  std::uint64_t max_size() const;
  /// As messages print it: "map(string, list(int))".
  std::string str() const;

  /// Ignores sizes; objects are the same if their names are.
  bool operator==(const Type& other) const;

 private:
  struct Node;
  explicit Type(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

struct Type::Field {
  std::string name;
  Type type;
  /// The key in JSON, where that is not `name`: "x-y" for `x__dash__y`.
  std::string json_key = {};
};

}  // namespace fauxlet::cel
