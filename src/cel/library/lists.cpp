#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/comparison.hpp"

namespace fauxlet::cel {
namespace {

bool has_item(const std::vector<Value>& items, const Value& wanted) {
  return std::ranges::any_of(items, [&](const Value& item) { return equal(item, wanted); });
}

bool has_all(const Value& list, const Value& wanted) {
  return std::ranges::all_of(wanted.items(), [&](const Value& item) { return has_item(list.items(), item); });
}

Value has_any(Arguments in) {
  return Value::of_bool(
      std::ranges::any_of(in[1].items(), [&](const Value& item) { return has_item(in[0].items(), item); }));
}

/// Takes a scalar for a list of one, so that a selector suits both kinds of attribute.
Value includes_value(Arguments in) {
  return Value::of_bool(in[0].is(Value::Kind::List) ? has_item(in[0].items(), in[1]) : equal(in[0], in[1]));
}

bool are_ordered(const std::vector<Value>& items) {
  return std::ranges::all_of(items, [&](const Value& item) {
    return compare(items[0], item).value_or(std::partial_ordering::unordered) != std::partial_ordering::unordered;
  });
}

bool comes_before(const Value& left, const Value& right) { return std::is_lt(compare(left, right).value()); }

Value is_sorted_list(Arguments in) {
  return are_ordered(in[0].items()) ? Value::of_bool(std::ranges::is_sorted(in[0].items(), comes_before))
                                    : no_such_overload();
}

template <bool Largest>
Value extreme_item(Arguments in) {
  const std::vector<Value>& items = in[0].items();
  if (items.empty()) return Value::of_error(Largest ? "max called on empty list" : "min called on empty list");
  if (!are_ordered(items)) return no_such_overload();
  return Largest ? *std::ranges::max_element(items, comes_before) : *std::ranges::min_element(items, comes_before);
}

Value sum_from(Value sum, const Value& list) {
  for (const Value& item : list.items()) {
    sum = sum_of(sum, item);
    if (sum.is(Value::Kind::Error)) break;
  }
  return sum;
}

template <bool Backwards>
Value index_of_item(Arguments in) {
  const std::vector<Value>& items = in[0].items();
  for (std::size_t step = 0; step < items.size(); ++step) {
    const std::size_t index = Backwards ? items.size() - 1 - step : step;
    if (equal(items[index], in[1])) return Value::of_int(static_cast<std::int64_t>(index));
  }
  return Value::of_int(-1);
}

Value slice_list(Arguments in) {
  const std::vector<Value>& items = in[0].items();
  const std::int64_t start = in[1].integer();
  const std::int64_t end = in[2].integer();
  if (start < 0 || start > end || end > std::ssize(items)) {
    return Value::of_error(fmt::format("cannot slice({}, {}), list is length {}", start, end, items.size()));
  }
  return Value::of_list({items.begin() + start, items.begin() + end});
}

void flatten_into(std::vector<Value>& flat, const Value& list, std::int64_t levels) {
  for (const Value& item : list.items()) {
    if (levels > 0 && item.is(Value::Kind::List)) {
      flatten_into(flat, item, levels - 1);
    } else {
      flat.push_back(item);
    }
  }
}

Value flatten_list(Arguments in) {
  const std::int64_t levels = in.size() > 1 ? in[1].integer() : 1;
  if (levels < 0) return Value::of_error("level must be non-negative");
  std::vector<Value> flat;
  flatten_into(flat, in[0], levels);
  return Value::of_list(std::move(flat));
}

Value distinct_items(Arguments in) {
  std::vector<Value> distinct;
  for (const Value& item : in[0].items()) {
    if (!has_item(distinct, item)) distinct.push_back(item);
  }
  return Value::of_list(std::move(distinct));
}

Value range_list(Arguments in) {
  if (std::cmp_greater(in[0].integer(), kLongestList)) return too_large();
  std::vector<Value> numbers;
  for (std::int64_t number = 0; number < in[0].integer(); ++number) numbers.push_back(Value::of_int(number));
  return Value::of_list(std::move(numbers));
}

constexpr std::string_view kTwoLists = "(list(A), list(A)) bool";
constexpr std::string_view kOrderedToItem =
    "list(int).() int | list(uint).() uint | list(double).() double | list(bool).() bool | list(duration).() duration "
    "| "
    "list(timestamp).() timestamp | list(string).() string | list(bytes).() bytes";
constexpr std::string_view kOrderedToBool =
    "list(int).() bool | list(uint).() bool | list(double).() bool | list(bool).() bool | list(duration).() bool | "
    "list(timestamp).() bool | list(string).() bool | list(bytes).() bool";

/// Kubernetes 1.34 knows these, but takes them in a new expression only from 1.35 on.
constexpr auto kLater = &Environment::offers_list_functions;

constexpr Function kLists[] = {
    {"sets.contains", kTwoLists, [](Arguments in) { return Value::of_bool(has_all(in[0], in[1])); }, Price::Pairs},
    {"sets.equivalent", kTwoLists,
     [](Arguments in) { return Value::of_bool(has_all(in[0], in[1]) && has_all(in[1], in[0])); }, Price::PairsTwice},
    {"sets.intersects", kTwoLists, has_any, Price::Pairs},
    {"isSorted", kOrderedToBool, is_sorted_list, Price::Traverse},
    {"min", kOrderedToItem, extreme_item<false>, Price::Traverse},
    {"max", kOrderedToItem, extreme_item<true>, Price::Traverse},
    {"sum", "list(int).() int", [](Arguments in) { return sum_from(Value::of_int(0), in[0]); }, Price::Traverse},
    {"sum", "list(uint).() uint", [](Arguments in) { return sum_from(Value::of_uint(0), in[0]); }, Price::Traverse},
    {"sum", "list(double).() double", [](Arguments in) { return sum_from(Value::of_double(0), in[0]); },
     Price::Traverse},
    {"sum", "list(duration).() duration", [](Arguments in) { return sum_from(Value::of_duration(0), in[0]); },
     Price::Traverse},
    {"indexOf", "list(A).(A) int", index_of_item<false>, Price::Traverse},
    {"lastIndexOf", "list(A).(A) int", index_of_item<true>, Price::Traverse},
    {"includes", "dyn.(dyn) bool", includes_value, Price::Unit, Environment::Dialect::Kubernetes,
     &Environment::offers_includes},
    {"slice", "list(A).(int, int) list(A)", slice_list, Price::Allocate, std::nullopt, kLater},
    {"flatten", "list(dyn).() list(dyn) | list(dyn).(int) list(dyn)", flatten_list, Price::Allocate, std::nullopt,
     kLater},
    {"reverse", "list(A).() list(A)",
     [](Arguments in) { return Value::of_list({in[0].items().rbegin(), in[0].items().rend()}); }, Price::Allocate,
     std::nullopt, kLater},
    {"lists.range", "(int) list(int)", range_list, Price::Allocate, std::nullopt, kLater},
    {"distinct", "list(A).() list(A)", distinct_items, Price::Sort, std::nullopt, kLater},
    {"sort", "list(A).() list(A)", [](Arguments in) { return sort_by_keys(in[0].items(), in[0].items()); }, Price::Sort,
     std::nullopt, kLater},
};

}  // namespace

std::span<const Function> list_functions() { return kLists; }

Value sort_by_keys(const std::vector<Value>& items, const std::vector<Value>& keys) {
  const bool one_type = std::ranges::all_of(keys, [&](const Value& key) { return key.is(keys[0].kind()); });
  if (!one_type) return Value::of_error("list elements must have the same type");
  if (!are_ordered(keys)) return Value::of_error("list elements must be comparable");
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](std::size_t left, std::size_t right) { return comes_before(keys[left], keys[right]); });
  std::vector<Value> sorted;
  for (const std::size_t index : order) sorted.push_back(items[index]);
  return Value::of_list(std::move(sorted));
}

}  // namespace fauxlet::cel
