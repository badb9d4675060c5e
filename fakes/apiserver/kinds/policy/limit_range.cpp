#include <fmt/format.h>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/policy/resource_names.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using kube::Quantity;

constexpr std::string_view kRatio = "maxLimitRequestRatio";
constexpr std::string_view kLimitLists[] = {"max", "min", "default", "defaultRequest", kRatio};

/// Two lists of a limit of which the first may not hold more than the second, and the one that is blamed if it does.
struct AmountOrder {
  std::string_view lesser;
  std::string_view greater;
  std::string_view blamed;
  std::string_view lesser_words;
  std::string_view greater_words;
};

constexpr AmountOrder kAmountOrders[] = {
    {"min", "max", "min", "min", "max"},
    {"min", "defaultRequest", "defaultRequest", "min", "default request"},
    {"defaultRequest", "max", "defaultRequest", "default request", "max"},
    {"defaultRequest", "default", "defaultRequest", "default request", "default limit"},
    {"min", "default", "default", "min", "default"},
    {"default", "max", "default", "default", "max"},
};

void fill_amounts(Json& limit, std::string_view list, std::string_view source) {
  const Json amounts = limit[source];
  for (const auto& [name, amount] : amounts.members()) {
    if (!limit[list].has(name)) limit.set_at({list, name}, amount);
  }
}

void default_limit(Json& limit) {
  for (const std::string_view list : kLimitLists) round_resource_list(limit, list);
  if (limit["type"] != "Container") return;
  fill_amounts(limit, "default", "max");
  fill_amounts(limit, "defaultRequest", "default");
  fill_amounts(limit, "defaultRequest", "min");
}

void default_limit_range(Json& range) {
  edit_member(range, "spec", [](Json& spec) { edit_each(spec, "limits", default_limit); });
}

void check_amounts_agree(const Part& limit) {
  const Json& lists = limit.json();
  for (const AmountOrder& order : kAmountOrders) {
    for (const auto& [name, lesser] : lists[order.lesser].members()) {
      const Json& greater = lists[order.greater][name];
      if (greater.is_null() || Quantity::of(lesser) <= Quantity::of(greater)) continue;
      limit[order.blamed].entry(name).invalid(fmt::format("{} value {} is greater than {} value {}", order.lesser_words,
                                                          lesser.str(), order.greater_words, greater.str()));
    }
  }
  for (const auto& [name, ratio] : lists[kRatio].members()) {
    const Part place = limit[kRatio].entry(name);
    if (Quantity::of(ratio) < Quantity(1)) place.invalid(fmt::format("ratio {} is less than 1", ratio.str()));
    const Quantity least = Quantity::of(lists["min"][name]);
    if (least.is_zero() || !lists["max"].has(name)) continue;
    const double spread = Quantity::of(lists["max"][name]).approximate() / least.approximate();
    if (Quantity::of(ratio).approximate() > spread)
      place.invalid(fmt::format("ratio {} is greater than max/min = {:f}", ratio.str(), spread));
  }
  for (const auto& [name, amount] : lists["default"].members()) {
    const Part request = limit["defaultRequest"].entry(name);
    if (!request.present() || (kube::is_native_resource(name) && !is_huge_pages(name))) continue;
    if (Quantity::of(amount) == Quantity::of(request.json())) continue;
    request.invalid(
        fmt::format("default value {} must equal to defaultRequest value {} in {}", amount.str(), request.str(), name));
  }
}

void check_limit(const Part& given) {
  const Part type = given["type"];
  if (type.must_be(formats::qualified_name) && !contains(type.str(), "/") &&
      !is_one_of(type.str(), {"Container", "PersistentVolumeClaim", "Pod"})) {
    type.invalid("must be a standard limit type or fully qualified");
  }
  Json allowed = given.json();
  for (const std::string_view list : {"default", "defaultRequest"}) {
    if (type.str() == "Pod" && allowed.erase(list)) given[list].forbidden("may not be specified when `type` is 'Pod'");
  }
  const Part limit = given.holding(allowed);
  if (type.str() == "PersistentVolumeClaim" && !limit["min"].has("storage") && !limit["max"].has("storage"))
    limit["limits"].required("either minimum or maximum storage value is required, but neither was provided");
  const auto check_name =
      is_one_of(type.str(), {"Container", "Pod"}) ? check_container_resource_name : check_resource_name;
  for (const std::string_view list : kLimitLists) {
    for (const auto& [name, amount] : allowed[list].members()) check_name(limit[list].entry(name), name);
  }
  check_amounts_agree(limit);
}

void name_limit_range(Json& range, const Json& /*old*/, WriteContext& context) {
  if (range["metadata"]["name"].empty()) range.set_at({"metadata", "name"}, context.executor().random().uuid());
}

void check_limit_range(const Part& range, const Json& /*old*/) {
  const Part limits = range["spec"]["limits"];
  limits.unique("type");
  for (const Part limit : limits.items()) check_limit(limit);
}

}  // namespace

const KindRules& limit_range_rules() {
  static const PlainRules rules({.creates_on_update = true},
                                {default_limit_range, check_limit_range, nullptr, name_limit_range});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
