#include <algorithm>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/defaults.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// `podCIDR` is the first of `podCIDRs`, and counts where they disagree.
void align_pod_cidrs(Json& spec) {
  const Json first = spec["podCIDRs"].item(0);
  if (spec["podCIDR"].empty()) {
    if (!first.is_null()) spec.set("podCIDR", first);
  } else if (spec["podCIDR"] != first) {
    spec.set("podCIDRs", Json::list({spec["podCIDR"]}));
  }
}

void default_node_status(Json& status) {
  round_resource_list(status, "capacity");
  round_resource_list(status, "allocatable");
  if (!status.has("allocatable") && status.has("capacity")) status.set("allocatable", Json(status["capacity"]));
}

void check_node_taints(const Part& taints) {
  const auto all = taints.json().items();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Part taint = taints.item(index);
    taint["key"].must_be(formats::qualified_name);
    taint["value"].must_be(formats::label_value);
    check_taint_effect(taint["effect"]);
    const auto is_twin = [&](const Json& other) {
      return other["key"] == all[index]["key"] && other["effect"] == all[index]["effect"];
    };
    if (std::ranges::any_of(all.first(index), is_twin))
      taint.duplicate(taint.json(), "taints must be unique by key and effect pair");
  }
}

void check_node_amounts(const Part& status, const Json& old_status) {
  for (const std::string_view list : {"capacity", "allocatable"}) {
    const Part amounts = status[list];
    if (amounts.json().shares(old_status[list])) continue;
    for (const auto& amount : amounts.json().members()) check_amount(amounts[amount.key], amount.key);
  }
}

class NodeRules final : public StandardRules {
 public:
  NodeRules() : StandardRules({.selectable_fields = {"spec.unschedulable"}}) {}

  void set_defaults(Json& node, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(node, "spec", align_pod_cidrs);
    edit_member(node, "status", default_node_status);
  }

  bool keeps_status_on_create() const override { return true; }

  std::string field_value(const Json& node, std::string_view field) const override {
    if (field != "spec.unschedulable") return KindRules::field_value(node, field);
    return node["spec"]["unschedulable"].boolean() ? "true" : "false";
  }

 private:
  void check(const Part& node, const Json& old, WriteContext& /*context*/) const override {
    const Part spec = node["spec"];
    // Kubernetes reports taints under the metadata.
    check_node_taints(node["metadata"]["taints"].holding(spec.json()["taints"]));
    check_node_amounts(node["status"], old["status"]);
    for (const Part range : spec["podCIDRs"].items()) range.must_be(formats::cidr);
    if (const Part ranges = spec["podCIDRs"]; ranges.size() > 1) {
      const auto is_v6 = [](const Json& range) { return contains(range.str(), ":"); };
      if (ranges.size() > 2 || is_v6(ranges.json().item(0)) == is_v6(ranges.json().item(1)))
        ranges.invalid("may specify no more than one CIDR for each IP family");
    }
    const auto is_replaced = [&](std::string_view field) {
      return !old["spec"][field].empty() && old["spec"][field] != spec.json()[field];
    };
    if (is_replaced("podCIDRs"))
      spec["podCIDRs"].forbidden(R"(node updates may not change podCIDR except from "" to valid)");
    if (is_replaced("providerID"))
      spec["providerID"].forbidden(R"(node updates may not change providerID except from "" to valid)");
  }

  void check_status(const Part& node, const Json& old, WriteContext& /*context*/) const override {
    check_node_amounts(node["status"], old["status"]);
    const Part addresses = node["status"]["addresses"];
    const auto all = addresses.json().items();
    for (std::size_t index = 1; index < all.size(); ++index) {
      if (std::ranges::count(all.first(index), all[index]) > 0) addresses.item(index).duplicate(all[index]);
    }
  }
};

}  // namespace

const KindRules& node_rules() {
  static const NodeRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
