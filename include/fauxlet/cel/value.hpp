#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/cel/type.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::cel {

class Mapping;
class Opaque;

/// A CEL value. Immutable, and cheap to copy. One made from Json stays on that Json's thread.
class Value {
 public:
  enum class Kind : std::uint8_t {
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
    Optional,
    Type,
    Opaque,
    Error,  // only while an expression is evaluated; never a result
  };
  __extension__ using Nanos = __int128;

  /// null.
  Value() = default;
  static Value of_bool(bool value) { return {Kind::Bool, value ? 1 : 0}; }
  static Value of_int(std::int64_t value) { return {Kind::Int, value}; }
  static Value of_uint(std::uint64_t value) { return {Kind::Uint, static_cast<std::int64_t>(value)}; }
  static Value of_double(double value);
  static Value of_string(std::string text);
  static Value of_bytes(std::string bytes);
  static Value of_duration(std::int64_t nanoseconds) { return {Kind::Duration, nanoseconds}; }
  static Value of_timestamp(Nanos since_epoch);
  static Value of_list(std::vector<Value> items);
  /// Of two entries with one key, the later counts.
  static Value of_map(std::vector<std::pair<Value, Value>> entries);
  static Value of_mapping(std::shared_ptr<const Mapping> mapping);
  static Value of_optional(Value value);
  static Value none() { return {Kind::Optional, 0}; }
  static Value of_type(std::string name);
  static Value of_opaque(std::shared_ptr<const Opaque> opaque);
  static Value of_error(std::string message);

  /// Converts the parts of `json` as they are read. The type turns numbers into doubles and strings into
  /// timestamps, durations or bytes where it asks for those, and hides the fields that an object lacks.
  static Value from_json(const Json& json, const Type& type = {});
  /// An object whose fields are computed when first read and then remembered, as a policy's `variables` are.
  static Value lazy_object(std::vector<std::string> names, std::function<Result<Value>(std::string_view)> compute);

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  bool is_true() const { return kind_ == Kind::Bool && number_ != 0; }
  /// As `type(x)` names it.
  std::string type_name() const;

  // Each of these may be called only for the kinds that it names.
  /// Int, and Duration in nanoseconds.
  std::int64_t integer() const { return number_; }
  std::uint64_t unsigned_integer() const { return static_cast<std::uint64_t>(number_); }
  double real() const;
  /// String, Bytes, a Type's name and an Error's message.
  const std::string& text() const { return *static_cast<const std::string*>(content_.get()); }
  Nanos timestamp() const { return *static_cast<const Nanos*>(content_.get()); }
  const std::vector<Value>& items() const { return *static_cast<const std::vector<Value>*>(content_.get()); }
  const Mapping& mapping() const { return *static_cast<const Mapping*>(content_.get()); }
  /// An Optional's value, or null if it has none.
  const Value* present() const { return static_cast<const Value*>(content_.get()); }
  const Opaque& opaque() const { return *static_cast<const Opaque*>(content_.get()); }

  /// How deeply it nests, and roughly how many steps a walk over it takes. Evaluation bounds both.
  std::uint64_t depth() const;
  std::uint64_t weight() const;

  /// Bytes become base64; times, quantities and the like their usual text; an empty optional null.
  Result<Json> to_json() const;

 private:
  Value(Kind kind, std::int64_t number, std::shared_ptr<const void> content = nullptr)
      : kind_(kind), number_(number), content_(std::move(content)) {}

  Kind kind_ = Kind::Null;
  std::int64_t number_ = 0;  // for a container, its weight and depth
  std::shared_ptr<const void> content_;
};

}  // namespace fauxlet::cel
