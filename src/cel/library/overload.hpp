#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fauxlet/cel/program.hpp"

namespace fauxlet::cel {

/// A receiver comes first. None is an error, and each is of its parameter's kind; a list's items may be of any.
using Arguments = std::span<const Value>;
using Implementation = Value (*)(Arguments);

/// The formula by which Kubernetes prices a call, both beforehand and as it runs.
enum class Price : std::uint8_t {
  Unit,
  Identity,  // a unit, and the result is as large as the argument
  Walk,      // a unit, though it visits every item
  Scan,      // a pass over the first argument
  ScanTwice,
  Rewrite,  // a pass that gives a result no longer
  Affix,
  Encode,
  Decode,
  Quote,
  Concatenate,
  Append,
  Compare,
  Equal,
  Membership,
  Substring,
  Match,
  Find,
  Traverse,
  Replace,
  Split,
  Join,
  ContainsAddress,
  ContainsNetwork,
  Validate,
  Pairs,
  PairsTwice,
  Allocate,
  Sort,
  Authorize,
};

/// A row of a library's table.
struct Function {
  std::string_view name;
  /// One or more, such as "(int, int) int | list(A).(A) bool". A type before a dot is the receiver's, and a
  /// capital letter stands for any type.
  std::string_view signatures;
  /// Null for what the evaluator does itself.
  Implementation implementation;
  Price price = Price::Unit;
  std::optional<Environment::Dialect> only_in = std::nullopt;
  /// What an environment of Kubernetes's dialect must offer for it to be there.
  bool Environment::* needs = nullptr;
};

struct Overload {
  const Function* function;
  bool has_receiver;
  std::vector<Type> parameters;
  Type result;
};

/// Empty if the environment has no function of this name.
std::vector<Overload> find_overloads(std::string_view name, const Environment& environment);

/// The first overload that takes these values, or null.
const Overload* dispatch(const std::vector<Overload>& overloads, Arguments arguments);

}  // namespace fauxlet::cel
