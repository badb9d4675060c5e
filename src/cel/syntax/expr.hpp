#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fauxlet/cel/type.hpp"
#include "fauxlet/cel/value.hpp"
#include "src/cel/library/overload.hpp"

namespace fauxlet::cel {

/// Thrown by each stage of compilation, and caught by Program::compile.
struct Rejection {
  std::size_t offset;
  std::string message;
};

/// A node of the syntax tree. Macros keep their own shapes instead of being expanded.
struct Expr {
  enum class Kind : std::uint8_t {
    Constant,        // value
    Name,            // name, until it is resolved
    Variable,        // slot
    Select,          // {object}.name; value is the name too
    OptionalSelect,  // {object}.?name
    Has,             // has({object}.name)
    Index,           // {container, key}
    OptionalIndex,
    Call,      // name({arguments}); a receiver comes first
    Fallback,  // {optional}.or({other}), or orValue
    And,       // two or more operands
    Or,
    Conditional,  // {condition, then, else}
    List,         // {items}
    Map,          // {key, value, key, value, ...}
    Loop,         // {range, [filter,] body}, with locals
    Bind,         // {value, body}, with a local
    OptMap,       // {optional, body}, with a local
    OptFlatMap,
  };
  enum class Loop : std::uint8_t { All, Exists, ExistsOne, Filter, ToList, ToMap, ToEntries, SortBy };

  Kind kind = Kind::Constant;
  /// Into the source, in bytes.
  std::size_t offset = 0;
  std::string name = {};
  Value value = {};
  std::vector<Expr> operands = {};
  Loop loop = Loop::All;
  /// The variables that a macro declares. They take the slots from `slot` on.
  std::vector<std::string> locals = {};
  bool has_receiver = false;
  /// Marked with `?` as a list's item or a map's value, so left out if it is empty.
  bool is_optional_entry = false;
  /// Of the tree from here down.
  std::size_t height = 1;

  std::size_t slot = 0;
  std::vector<Overload> overloads = {};
  Type type = {};
  /// What a call that was folded into this constant costs each time.
  std::uint64_t folded_cost = 0;

  bool is(Kind other) const { return kind == other; }
  bool is_string_constant() const { return kind == Kind::Constant && value.is(Value::Kind::String); }
  const Expr& body() const { return operands.back(); }
  const Expr* filter() const { return operands.size() == 3 ? &operands[1] : nullptr; }
};

}  // namespace fauxlet::cel
