#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

using kube::Quantity;

void check_pod_resource_name(const Part& amount, std::string_view name) {
  if (!is_cpu_or_memory(name) && !is_huge_pages(name)) amount.not_supported(name, {"cpu", "hugepages-", "memory"});
}

void check_whole_pages(const Part& amount, std::string_view name) {
  const Quantity page = Quantity::parse(name.substr(name.find('-') + 1)).value_or(Quantity());
  if (page.value() > 0 && page.is_integer() && Quantity::of(amount.json()).value() % page.value() == 0) return;
  amount.invalid(fmt::format("{} is not positive integer multiple of {}", amount.str(), name));
}

void check_request_against_limit(const Part& resources, const std::string& name, const Json& request) {
  const Json& limit = resources.json()["limits"][name];
  if (request.shares(limit)) return;
  const bool may_overcommit = kube::is_native_resource(name) && !is_huge_pages(name);
  if (limit.is_null()) {
    if (!may_overcommit) resources["limits"].required("Limit must be set for non overcommitable resources");
  } else if (!may_overcommit && Quantity::of(request) != Quantity::of(limit)) {
    resources["requests"].invalid(request, fmt::format("must be equal to {} limit of {}", name, limit.str()));
  } else if (Quantity::of(request) > Quantity::of(limit)) {
    resources["requests"].invalid(request,
                                  fmt::format("must be less than or equal to {} limit of {}", name, limit.str()));
  }
}

void check_requirements(const Part& resources, void (*check_name)(const Part&, std::string_view)) {
  bool has_huge_pages = false;
  bool has_cpu_or_memory = false;
  for (const std::string_view side : {"limits", "requests"}) {
    const Part amounts = resources[side];
    for (const auto& [name, value] : amounts.json().members()) {
      const Part amount = amounts.entry(name);
      check_name(amount, name);
      check_amount(amount, name);
      if (side == "requests") check_request_against_limit(resources, name, value);
      if (is_huge_pages(name)) check_whole_pages(amount, name);
      has_huge_pages |= is_huge_pages(name);
      has_cpu_or_memory |= is_cpu_or_memory(name);
    }
  }
  if (has_huge_pages && !has_cpu_or_memory) resources.forbidden("HugePages require cpu or memory");
}

std::string describe_claim_entries(const Json& entries) {
  std::set<std::string> names;
  for (const Json& entry : entries.items()) names.insert(entry["name"].str());
  return "must be one of the names in pod.spec.resourceClaims" +
         (names.empty() ? " which is empty" : ": " + join(names, ", "));
}

// A claim may be used whole or request by request, but not both ways.
void check_claim_uses(const Part& uses, const Json& entries) {
  const auto all = uses.json().items();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Part use = uses.item(index);
    const std::string& name = use["name"].str();
    if (name.empty()) {
      use.required();
      continue;
    }
    const Part request = use["request"];
    request.must_be_if_set(formats::dns_label);
    const auto earlier = std::ranges::find_if(all.first(index), [&](const Json& other) {
      return other["name"] == name &&
             (request.empty() || other["request"].empty() || other["request"] == request.json());
    });
    if (earlier != all.first(index).end())
      use.duplicate(request.empty() || (*earlier)["request"].empty() ? name : name + "/" + request.str());
    if (entries.item_with("name", name).is_null()) use.not_found(name, describe_claim_entries(entries));
  }
}

void check_containers_fit_pod(const Part& resources, const Json& spec) {
  for (const auto& [name, sum] : container_requests(spec)) {
    const Part request = resources["requests"].entry(name);
    if (request.present() && sum > Quantity::of(request.json())) {
      request.invalid("must be greater than or equal to aggregate container requests of " + sum.str());
    }
  }
  for (const Part container : resources["containers"].holding(spec["containers"]).items()) {
    for (const auto& [name, limit] : container.json()["resources"]["limits"].members()) {
      const Json& pod_limit = resources.json()["limits"][name];
      if (!pod_limit.is_null() && Quantity::of(limit) > Quantity::of(pod_limit)) {
        container.entry(name)["limits"].invalid(limit,
                                                "must be less than or equal to pod limits of " + pod_limit.str());
      }
    }
  }
}

}  // namespace

void check_container_resource_name(const Part& amount, std::string_view name) {
  if (is_cpu_or_memory(name) || name == "ephemeral-storage") return;
  const bool well_formed = amount.must_be(formats::qualified_name, name);
  if (contains(name, "/")) {
    if (!kube::is_native_resource(name) && !kube::is_extended_resource(name))
      amount.invalid(name, "doesn't follow extended resource name standard");
  } else if (!is_huge_pages(name)) {
    if (well_formed && !is_one_of(name, {"storage", "pods"}))
      amount.invalid(name, "must be a standard resource type or fully qualified");
    amount.invalid(name, "must be a standard resource for containers");
  }
}

void check_amount(const Part& amount, std::string_view resource) {
  amount.non_negative_amount();
  const bool counted = resource == "pods" || kube::is_extended_resource(resource);
  if (counted && !Quantity::of(amount.json()).is_integer()) amount.invalid("must be an integer");
}

void check_container_resources(const Part& resources, const PodScope& pod) {
  if (resources.empty()) return;
  check_requirements(resources, check_container_resource_name);
  check_claim_uses(resources["claims"], pod.spec["resourceClaims"]);
}

void check_overhead(const Part& amounts) {
  const Json as_limits = Json::map({{"limits", amounts.json()}});
  check_requirements(amounts.holding(as_limits), check_container_resource_name);
}

void check_pod_resources(const Part& spec) {
  const Part resources = spec["resources"];
  if (!resources.present()) return;
  if (is_for_windows(spec.json())) return resources.forbidden("may not be set for a windows pod");
  check_claim_uses(resources["claims"], spec.json()["resourceClaims"]);
  if (resources.has("claims")) resources["claims"].forbidden("claims may not be set for Resources at pod-level");
  check_requirements(resources, check_pod_resource_name);
  check_containers_fit_pod(resources, spec.json());
}

}  // namespace fauxlet::fakes::apiserver
