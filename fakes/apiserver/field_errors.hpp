#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/api_error.hpp"

namespace fauxlet::fakes::apiserver {

/// A place in an object, such as `spec.containers[0].name`. It allocates nothing until it is printed.
///
/// A path refers to the named path that it was made from and to the texts that it was given, which must outlive it.
/// Chains are safe: `const FieldPath name = spec.child("containers").index(0).child("name")`.
class FieldPath {
 public:
  /// The object itself.
  FieldPath() = default;
  explicit FieldPath(std::string_view root) : count_(1) { steps_[0] = {root, kChild}; }

  FieldPath child(std::string_view name) const& { return {this, {name, kChild}}; }
  FieldPath index(std::size_t position) const& { return {this, {{}, position}}; }
  /// A map's entry: `limits[cpu]`.
  FieldPath key(std::string_view name) const& { return {this, {name, kKey}}; }
  /// A chain takes up to eight steps.
  FieldPath child(std::string_view name) && { return append({name, kChild}); }
  FieldPath index(std::size_t position) && { return append({{}, position}); }
  FieldPath key(std::string_view name) && { return append({name, kKey}); }

  std::string str() const;

 private:
  struct Step {
    std::string_view name;
    std::size_t index = 0;
  };
  static constexpr std::size_t kChild = SIZE_MAX;
  static constexpr std::size_t kKey = SIZE_MAX - 1;

  FieldPath(const FieldPath* parent, Step step) : parent_(parent), count_(1) { steps_[0] = step; }
  FieldPath append(Step step) {
    steps_.at(count_++) = step;
    return *this;
  }

  const FieldPath* parent_ = nullptr;
  std::size_t count_ = 0;
  std::array<Step, 8> steps_;
};

struct FieldError {
  enum class Type : std::uint8_t {
    Required,
    Invalid,
    TypeInvalid,
    NotSupported,
    Forbidden,
    Duplicate,
    NotFound,
    TooLong,
    TooMany,
    Internal,
  };

  Type type = Type::Invalid;
  std::string path;
  Json value;
  std::string detail;

  /// Without the path: `Invalid value: "x": must be unique`.
  std::string text() const;
  /// "FieldValueInvalid".
  std::string_view reason() const;
};

/// All that is wrong with an object.
class FieldErrors {
 public:
  void required(const FieldPath& path, std::string detail = "");
  void invalid(const FieldPath& path, Json value, std::string detail);
  void not_supported(const FieldPath& path, Json value, const std::vector<std::string_view>& supported);
  void forbidden(const FieldPath& path, std::string detail);
  void duplicate(const FieldPath& path, Json value);
  void not_found(const FieldPath& path, Json value);
  void too_long(const FieldPath& path, std::size_t most_bytes);
  void too_many(const FieldPath& path, std::size_t count, std::size_t most);
  void add(FieldError error);
  void add_all(const FieldErrors& others);

  bool empty() const { return errors_.empty(); }
  std::size_t size() const { return errors_.size(); }
  const std::vector<FieldError>& all() const { return errors_; }

  /// The 422 that lists them: `Pod "a" is invalid: [...]`.
  kube::ApiError to_api_error(std::string_view group, std::string_view kind, std::string_view name) const;

 private:
  std::vector<FieldError> errors_;
};

}  // namespace fauxlet::fakes::apiserver
