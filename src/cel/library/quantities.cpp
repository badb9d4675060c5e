#include "fauxlet/kube/quantity.hpp"
#include "src/cel/library/libraries.hpp"
#include "src/cel/library/wrapped.hpp"

namespace fauxlet::cel {
namespace {

using QuantityValue = Wrapped<kube::Quantity, kQuantityType>;

kube::Quantity amount_of(const Value& value) {
  return value.is(Value::Kind::Int) ? kube::Quantity(value.integer()) : QuantityValue::of(value);
}

bool fits_integer(const kube::Quantity& quantity) { return kube::Quantity(quantity.value()) == quantity; }

Value quantity_as_integer(Arguments in) {
  return fits_integer(amount_of(in[0])) ? Value::of_int(amount_of(in[0]).value())
                                        : Value::of_error("cannot convert value to integer");
}

Value quantity_sign(Arguments in) {
  const kube::Quantity::Nanos nanos = amount_of(in[0]).nanos();
  return Value::of_int(nanos < 0 ? -1 : nanos > 0 ? 1 : 0);
}

constexpr std::string_view kQuantityArithmetic = "quantity.(quantity) quantity | quantity.(int) quantity";

constexpr Function kQuantities[] = {
    {"quantity", "(string) quantity",
     [](Arguments in) { return QuantityValue::wrap_result(kube::Quantity::parse(in[0].text())); }, Price::Scan},
    {"isQuantity", "(string) bool",
     [](Arguments in) { return Value::of_bool(kube::Quantity::parse(in[0].text()).ok()); }, Price::Scan},
    {"sign", "(quantity) int", quantity_sign},
    {"isLessThan", "quantity.(quantity) bool", QuantityValue::is_less_than},
    {"isGreaterThan", "quantity.(quantity) bool", QuantityValue::is_greater_than},
    {"compareTo", "quantity.(quantity) int", QuantityValue::compare_to},
    {"isInteger", "quantity.() bool", [](Arguments in) { return Value::of_bool(fits_integer(amount_of(in[0]))); }},
    {"asInteger", "quantity.() int", quantity_as_integer},
    {"asApproximateFloat", "quantity.() double",
     [](Arguments in) { return Value::of_double(amount_of(in[0]).approximate()); }},
    {"add", kQuantityArithmetic, [](Arguments in) { return QuantityValue::wrap(amount_of(in[0]) + amount_of(in[1])); }},
    {"sub", kQuantityArithmetic, [](Arguments in) { return QuantityValue::wrap(amount_of(in[0]) - amount_of(in[1])); }},
};

}  // namespace

std::span<const Function> quantity_functions() { return kQuantities; }

Value quantity_value(const kube::Quantity& quantity) { return QuantityValue::wrap(quantity); }

}  // namespace fauxlet::cel
