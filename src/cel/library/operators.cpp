#include <algorithm>
#include <compare>
#include <limits>
#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

/// Whole numbers and times are computed in 128 bits, where they cannot overflow, and then narrowed.
using Wide = Value::Nanos;

Wide exact(const Value& value) {
  if (value.is(Value::Kind::Timestamp)) return value.timestamp();
  return value.is(Value::Kind::Uint) ? Wide{value.unsigned_integer()} : Wide{value.integer()};
}

Value narrow(Wide number, Value::Kind kind) {
  if (kind == Value::Kind::Timestamp) return checked_timestamp(number);
  if (kind == Value::Kind::Uint) {
    const auto narrowed = static_cast<std::uint64_t>(number);
    return narrowed == number ? Value::of_uint(narrowed) : Value::of_error("unsigned integer overflow");
  }
  const auto narrowed = static_cast<std::int64_t>(number);
  if (narrowed != number) return Value::of_error("integer overflow");
  return kind == Value::Kind::Int ? Value::of_int(narrowed) : Value::of_duration(narrowed);
}

Value add_exactly(Arguments in) {
  return narrow(exact(in[0]) + exact(in[1]), in[in[1].is(Value::Kind::Timestamp) ? 1 : 0].kind());
}

Value subtract_exactly(Arguments in) {
  return narrow(exact(in[0]) - exact(in[1]), in[1].is(Value::Kind::Timestamp) ? Value::Kind::Duration : in[0].kind());
}

Value multiply_exactly(Arguments in) {
  const bool too_wide = in[0].is(Value::Kind::Uint) && exact(in[1]) != 0 &&
                        exact(in[0]) > std::numeric_limits<std::uint64_t>::max() / exact(in[1]);
  return narrow(too_wide ? -1 : exact(in[0]) * exact(in[1]), in[0].kind());
}

Value divide_exactly(Arguments in) {
  return exact(in[1]) == 0 ? Value::of_error("division by zero") : narrow(exact(in[0]) / exact(in[1]), in[0].kind());
}

Value remainder_exactly(Arguments in) {
  if (exact(in[1]) == 0) return Value::of_error("modulus by zero");
  const Value quotient = divide_exactly(in);
  return quotient.is(Value::Kind::Error) ? quotient : narrow(exact(in[0]) % exact(in[1]), in[0].kind());
}

Value concatenate(Arguments in) {
  if (in[0].text().size() + in[1].text().size() > kLongestString) return too_large();
  std::string joined = in[0].text() + in[1].text();
  return in[0].is(Value::Kind::String) ? Value::of_string(std::move(joined)) : Value::of_bytes(std::move(joined));
}

Value append_lists(Arguments in) {
  if (in[0].items().size() + in[1].items().size() > kLongestList) return too_large();
  std::vector<Value> items = in[0].items();
  items.insert(items.end(), in[1].items().begin(), in[1].items().end());
  return Value::of_list(std::move(items));
}

/// A quantity or a version refuses to be compared with a value of another type.
Value equals_operator(Arguments in) {
  if (in[0].is(Value::Kind::Opaque) && !in[1].is(Value::Kind::Null) && in[0].type_name() != in[1].type_name())
    return no_such_overload();
  return Value::of_bool(equal(in[0], in[1]));
}

template <bool WhenLess, bool WhenEqual, bool WhenGreater>
Value order_operator(Arguments in) {
  const auto order = compare(in[0], in[1]);
  if (!order) return no_such_overload();
  if (*order == std::partial_ordering::unordered) return Value::of_error("NaN values cannot be ordered");
  return Value::of_bool(std::is_lt(*order) ? WhenLess : std::is_eq(*order) ? WhenEqual : WhenGreater);
}

Value in_list(Arguments in) {
  return Value::of_bool(std::ranges::any_of(in[1].items(), [&](const Value& item) { return equal(in[0], item); }));
}

Value size_function(Arguments in) { return Value::of_int(static_cast<std::int64_t>(size_of(in[0]))); }

constexpr std::string_view kIntegerPairs = "(int, int) int | (uint, uint) uint";
constexpr std::string_view kDoublePair = "(double, double) double";
constexpr std::string_view kTextOrder = "(string, string) bool | (bytes, bytes) bool";
constexpr std::string_view kScalarOrder =
    "(int, int) bool | (int, uint) bool | (int, double) bool | (uint, int) bool | (uint, uint) bool | (uint, double) "
    "bool | "
    "(double, int) bool | (double, uint) bool | (double, double) bool | (bool, bool) bool | "
    "(timestamp, timestamp) bool | (duration, duration) bool";

constexpr Function kOperators[] = {
    {"_?_:_", "(bool, A, A) A", nullptr},
    {"_[_]", "(list(A), int) A | (map(A, B), A) B", nullptr},
    {"!_", "(bool) bool", [](Arguments in) { return Value::of_bool(!in[0].is_true()); }},
    {"-_", "(int) int", [](Arguments in) { return narrow(-exact(in[0]), Value::Kind::Int); }},
    {"-_", "(double) double", [](Arguments in) { return Value::of_double(-in[0].real()); }},
    {"_==_", "(A, A) bool", equals_operator, Price::Equal},
    {"_!=_", "(A, A) bool", [](Arguments in) { return Value::of_bool(!equal(in[0], in[1])); }, Price::Compare},
    {"_<_", kScalarOrder, order_operator<true, false, false>},
    {"_<_", kTextOrder, order_operator<true, false, false>, Price::Compare},
    {"_<=_", kScalarOrder, order_operator<true, true, false>},
    {"_<=_", kTextOrder, order_operator<true, true, false>, Price::Compare},
    {"_>_", kScalarOrder, order_operator<false, false, true>},
    {"_>_", kTextOrder, order_operator<false, false, true>, Price::Compare},
    {"_>=_", kScalarOrder, order_operator<false, true, true>},
    {"_>=_", kTextOrder, order_operator<false, true, true>, Price::Compare},
    {"_+_", kIntegerPairs, add_exactly},
    {"_+_", "(duration, duration) duration | (timestamp, duration) timestamp | (duration, timestamp) timestamp",
     add_exactly},
    {"_+_", kDoublePair, [](Arguments in) { return Value::of_double(in[0].real() + in[1].real()); }},
    {"_+_", "(string, string) string | (bytes, bytes) bytes", concatenate, Price::Concatenate},
    {"_+_", "(list(A), list(A)) list(A)", append_lists, Price::Append},
    {"_-_", kIntegerPairs, subtract_exactly},
    {"_-_", "(duration, duration) duration | (timestamp, duration) timestamp | (timestamp, timestamp) duration",
     subtract_exactly},
    {"_-_", kDoublePair, [](Arguments in) { return Value::of_double(in[0].real() - in[1].real()); }},
    {"_*_", kIntegerPairs, multiply_exactly},
    {"_*_", kDoublePair, [](Arguments in) { return Value::of_double(in[0].real() * in[1].real()); }},
    {"_/_", kIntegerPairs, divide_exactly},
    {"_/_", kDoublePair, [](Arguments in) { return Value::of_double(in[0].real() / in[1].real()); }},
    {"_%_", kIntegerPairs, remainder_exactly},
    {"@in", "(A, list(A)) bool", in_list, Price::Membership},
    {"@in", "(A, map(A, B)) bool", [](Arguments in) { return Value::of_bool(in[1].mapping().contains(in[0])); }},
    {"size", "(string) int | (bytes) int | (list(A)) int | (map(A, B)) int", size_function},
    {"size", "string.() int | bytes.() int | list(A).() int | map(A, B).() int", size_function},
};

}  // namespace

std::span<const Function> operator_functions() { return kOperators; }

Value sum_of(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return no_such_overload();
  const Value pair[] = {left, right};
  return left.is(Value::Kind::Double) ? Value::of_double(left.real() + right.real()) : add_exactly(pair);
}

}  // namespace fauxlet::cel
