#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes::apiserver {

struct Schema;

/// A named member of a struct.
struct Field {
  /// What Go writes for a member that was not given.
  enum class Absent : std::uint8_t {
    /// Nothing, but an explicit zero stays: a pointer, or a custom resource's property.
    Omitted,
    /// Nothing, and an explicit zero goes too.
    OmittedIfZero,
    /// The type's zero: "", 0, a struct of zeros, or null for a list or a time.
    Zero,
    /// A null.
    Null,
  };

  std::string_view name;
  const Schema* schema = nullptr;
  Absent absent = Absent::Omitted;
  /// Protobuf field numbers, through the messages that JSON inlines; zeros fill the rest.
  std::array<std::uint8_t, 3> protobuf{};
  /// The first and last Kubernetes 1.x that have it, among those that the table was made from.
  std::uint8_t first_minor = 0;
  std::uint8_t last_minor = UINT8_MAX;
  /// As JSON text, for a list's key that may be left out; otherwise empty.
  std::string_view key_default;
  /// Whether its patch strategy includes `retainKeys`.
  bool retains_keys = false;

  bool exists_in(int minor_version) const { return first_minor <= minor_version && minor_version <= last_minor; }
};

/// The shape of a value.
struct Schema {
  enum class Type : std::uint8_t {
    /// Free-form.
    Any,
    Bool,
    Int32,
    Int64,
    Number,
    String,
    Bytes,
    IntOrString,
    Quantity,
    Time,
    MicroTime,
    Struct,
    List,
    Map,
  };
  /// How server-side apply divides a value among owners.
  enum class Ownership : std::uint8_t { Atomic, Members, Set, Keyed };

  Type type = Type::Any;
  /// A built-in struct's Go name.
  std::string_view name;
  /// A struct's, sorted by name. One that a release changed comes once for each of its forms, the oldest first.
  std::span<const Field> fields;
  /// Of a list's items or a map's values; for a struct, of the members that are not fields, if it keeps any.
  const Schema* item = nullptr;
  Ownership ownership = Ownership::Atomic;
  /// The members that identify an item of a keyed list, sorted and joined by commas.
  std::string_view keys;
  /// Whether a strategic patch merges this list, and by which member if its items are structs.
  bool patch_merges = false;
  std::string_view patch_key;
  /// For a custom resource: decoding leaves wrong types and nulls to validation.
  bool lenient = false;
  /// A built-in struct's Go package, as OpenAPI spells it: "io.k8s.api.core.v1".
  std::string_view package;

  bool is_free_form() const { return type == Type::Any; }
  bool is_scalar() const { return type != Type::Any && type < Type::Struct; }
  bool is_struct() const { return type == Type::Struct; }
  bool is_list() const { return type == Type::List; }
  bool is_map() const { return type == Type::Map; }

  /// In its oldest form, whichever releases have it.
  const Field* field(std::string_view field_name) const;
  const Field* field(std::string_view field_name, int minor_version) const;
  /// What lies under this key of a struct, a map or a free-form value; null if nothing may.
  const Schema* member(std::string_view key) const;
  /// The items of a list or a free-form value; null for anything else.
  const Schema* list_item() const;
  std::vector<std::string> field_names() const;
};

/// Takes anything.
extern const Schema kFreeForm;

/// The schema of a built-in kind, such as ("apps/v1", "DaemonSet"); null if there is none.
const Schema* builtin_schema(std::string_view api_version, std::string_view kind);

}  // namespace fauxlet::fakes::apiserver
