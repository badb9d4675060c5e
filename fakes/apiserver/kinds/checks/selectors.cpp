#include "fakes/apiserver/kinds/checks/selectors.hpp"

#include "fakes/apiserver/kinds/checks/metadata.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// Returns false for an operator that labels and nodes do not have in common.
bool check_set_operator(const Part& requirement) {
  const std::string& op = requirement["operator"].str();
  const Part values = requirement["values"];
  if (is_one_of(op, {"In", "NotIn"})) {
    values.require("must be specified when `operator` is 'In' or 'NotIn'");
    return true;
  }
  if (!is_one_of(op, {"Exists", "DoesNotExist"})) return false;
  if (!values.empty()) values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  return true;
}

void refuse_operator(const Part& requirement) { requirement["operator"].invalid("not a valid selector operator"); }

void check_label_values(const Part& requirement) {
  for (const Part value : requirement["values"].items()) value.must_be(formats::label_value);
}

void check_node_label_requirement(const Part& requirement) {
  if (is_one_of(requirement["operator"].str(), {"Gt", "Lt"})) {
    if (requirement["values"].size() != 1)
      requirement["values"].required("must be specified single value when `operator` is 'Lt' or 'Gt'");
  } else if (!check_set_operator(requirement)) {
    refuse_operator(requirement);
  }
  requirement["key"].must_be(formats::qualified_name);
}

void check_node_field_requirement(const Part& requirement) {
  const Part values = requirement["values"];
  if (!is_one_of(requirement["operator"].str(), {"In", "NotIn"})) {
    refuse_operator(requirement);
  } else if (values.size() != 1) {
    values.required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
  }
  if (requirement["key"].str() != "metadata.name") return requirement["key"].invalid("not a valid field selector key");
  for (const Part value : values.items()) value.must_be(formats::dns_subdomain);
}

}  // namespace

bool check_label_selector(const Part& selector) {
  const std::size_t before = selector.fault_count();
  check_labels(selector["matchLabels"]);
  for (const Part requirement : selector["matchExpressions"].items()) {
    if (!check_set_operator(requirement)) refuse_operator(requirement);
    requirement["key"].must_be(formats::qualified_name);
    check_label_values(requirement);
  }
  return selector.fault_count() == before;
}

void check_preferred_node_term(const Part& term) {
  for (const Part requirement : term["matchExpressions"].items()) check_node_label_requirement(requirement);
  for (const Part requirement : term["matchFields"].items()) check_node_field_requirement(requirement);
}

void check_node_selector(const Part& selector) {
  if (!selector.present()) return;
  const Part terms = selector["nodeSelectorTerms"];
  terms.require("must have at least one node selector term");
  for (const Part term : terms.items()) {
    check_preferred_node_term(term);
    for (const Part requirement : term["matchExpressions"].items()) check_label_values(requirement);
  }
}

}  // namespace fauxlet::fakes::apiserver
