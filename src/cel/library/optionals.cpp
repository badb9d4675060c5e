#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/comparison.hpp"

namespace fauxlet::cel {
namespace {

bool is_zero_value(const Value& value) {
  using enum Value::Kind;
  switch (value.kind()) {
    case Null:
      return true;
    case Bool:
      return !value.is_true();
    case Duration:
      return value.integer() == 0;
    case String:
    case Bytes:
    case List:
    case Map:
      return size_of(value) == 0;
    default:
      return equal(value, Value::of_int(0));
  }
}

Value unwrap_all(Arguments in) {
  std::vector<Value> values;
  for (const Value& item : in[0].items()) {
    if (!item.is(Value::Kind::Optional)) return no_such_overload();
    if (item.present() != nullptr) values.push_back(*item.present());
  }
  return Value::of_list(std::move(values));
}

constexpr std::string_view kOptionalIndexing =
    "(optional(list(A)), int) optional(A) | (optional(map(A, B)), A) optional(B)";

constexpr Function kOptionals[] = {
    {"_[_]", kOptionalIndexing, nullptr},
    {"_[?_]", kOptionalIndexing, nullptr},
    {"_[?_]", "(list(A), int) optional(A) | (map(A, B), A) optional(B)", nullptr},
    {"or", "optional(A).(optional(A)) optional(A)", nullptr},
    {"orValue", "optional(A).(A) A", nullptr},
    {"optional.of", "(A) optional(A)", [](Arguments in) { return Value::of_optional(in[0]); }},
    {"optional.ofNonZeroValue", "(A) optional(A)",
     [](Arguments in) { return is_zero_value(in[0]) ? Value::none() : Value::of_optional(in[0]); }},
    {"optional.none", "() optional(A)", [](Arguments) { return Value::none(); }},
    {"hasValue", "optional(A).() bool", [](Arguments in) { return Value::of_bool(in[0].present() != nullptr); }},
    {"value", "optional(A).() A",
     [](Arguments in) { return in[0].present() ? *in[0].present() : Value::of_error("optional.none() dereference"); }},
    {"first", "list(A).() optional(A)",
     [](Arguments in) { return in[0].items().empty() ? Value::none() : Value::of_optional(in[0].items().front()); }},
    {"last", "list(A).() optional(A)",
     [](Arguments in) { return in[0].items().empty() ? Value::none() : Value::of_optional(in[0].items().back()); }},
    {"optional.unwrap", "(list(optional(A))) list(A)", unwrap_all, Price::Walk},
    {"unwrapOpt", "list(optional(A)).() list(A)", unwrap_all, Price::Walk},
};

}  // namespace

std::span<const Function> optional_functions() { return kOptionals; }

}  // namespace fauxlet::cel
