#include "src/cel/values/comparison.hpp"

#include <algorithm>

#include "src/cel/values/contents.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

Value::Nanos widen(const Value& integer) {
  return integer.is(Value::Kind::Uint) ? Value::Nanos{integer.unsigned_integer()} : Value::Nanos{integer.integer()};
}

double approximate(const Value& number) {
  return number.is(Value::Kind::Double) ? number.real() : static_cast<double>(widen(number));
}

bool equal_mappings(const Mapping& left, const Mapping& right) {
  if (left.size() != right.size()) return false;
  return std::ranges::all_of(left.keys(), [&](const Value& key) {
    const auto theirs = right.find(key);
    return theirs && equal(left.find(key).value(), *theirs);
  });
}

}  // namespace

bool is_number(const Value& value) {
  return value.is(Value::Kind::Int) || value.is(Value::Kind::Uint) || value.is(Value::Kind::Double);
}

std::optional<std::partial_ordering> compare(const Value& left, const Value& right) {
  using enum Value::Kind;
  if (is_number(left) && is_number(right)) {
    if (left.is(Double) || right.is(Double)) return approximate(left) <=> approximate(right);
    return widen(left) <=> widen(right);
  }
  if (left.kind() != right.kind()) return std::nullopt;
  switch (left.kind()) {
    case Bool:
      return left.is_true() <=> right.is_true();
    case Duration:
      return left.integer() <=> right.integer();
    case Timestamp:
      return left.timestamp() <=> right.timestamp();
    case String:
    case Bytes:
      return left.text() <=> right.text();
    default:
      return std::nullopt;
  }
}

bool equal(const Value& left, const Value& right) {
  using enum Value::Kind;
  if (left.kind() != right.kind() && !(is_number(left) && is_number(right))) return false;
  switch (left.kind()) {
    case Null:
      return true;
    case Error:
      return false;
    case String:
    case Bytes:
    case Type:
      return left.text() == right.text();
    case List:
      return std::ranges::equal(left.items(), right.items(), equal);
    case Map:
      return equal_mappings(left.mapping(), right.mapping());
    case Optional:
      return left.present() && right.present() ? equal(*left.present(), *right.present())
                                               : left.present() == right.present();
    case Opaque:
      return left.opaque().type_name() == right.opaque().type_name() && left.opaque().equals(right.opaque());
    default:
      return std::is_eq(compare(left, right).value());
  }
}

std::uint64_t size_of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::String:
      return count_code_points(value.text());
    case Value::Kind::Bytes:
      return value.text().size();
    case Value::Kind::List:
      return value.items().size();
    case Value::Kind::Map:
      return value.mapping().size();
    default:
      return 1;
  }
}

}  // namespace fauxlet::cel
