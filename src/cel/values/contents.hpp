#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/cel/value.hpp"

namespace fauxlet::cel {

/// The content of a map or an object.
class Mapping {
 public:
  virtual ~Mapping() = default;

  /// The value may be an error.
  virtual std::optional<Value> find(const Value& key) const = 0;
  virtual bool contains(const Value& key) const { return find(key).has_value(); }
  virtual std::size_t size() const = 0;
  /// In the same order in every run.
  virtual std::vector<Value> keys() const = 0;
};

/// A value of a library's own type.
class Opaque {
 public:
  virtual ~Opaque() = default;

  virtual std::string_view type_name() const = 0;
  /// `other` is of the same type.
  virtual bool equals(const Opaque& other) const = 0;
  virtual std::string str() const = 0;
};

}  // namespace fauxlet::cel
