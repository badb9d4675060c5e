#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_device_toleration(const Part& toleration, const Features& features) {
  toleration["key"].must_be_if_set(formats::qualified_name);
  const Part value = toleration["value"];
  if (toleration["operator"].str() == "Exists") {
    if (!value.empty()) value.invalid("must be empty for operator `Exists`");
  } else if (toleration["operator"].one_of({"Equal", "Exists"})) {
    value.must_be(formats::label_value);
  }
  check_device_taint_effect(toleration["effect"], features);
}

// An `exactly`, or one of a `firstAvailable`.
void check_demand(const Part& demand, const Features& features) {
  demand["deviceClassName"].require(formats::dns_subdomain);
  check_device_selectors(demand["selectors"], features);
  const Part count = demand["count"];
  if (demand["allocationMode"].str() == "All") {
    if (count.integer() != 0) count.invalid("must not be specified when allocationMode is 'All'");
  } else if (demand["allocationMode"].one_of({"All", "ExactCount"})) {
    count.positive();
  }
  for (const Part toleration : demand["tolerations"].items()) check_device_toleration(toleration, features);
}

void check_device_request(const Part& request, const Features& features) {
  request["name"].must_be(formats::dns_label);
  const Part options = request["firstAvailable"];
  for (const Part option : options.items()) {
    option["name"].must_be(formats::dns_label);
    check_demand(option, features);
  }
  options.at_most_items(8);
  options.unique("name");
  if (!request.has("exactly")) {
    if (options.empty()) request.required("exactly one of `exactly` or `firstAvailable` is required");
    return;
  }
  check_demand(request["exactly"], features);
  if (!options.empty())
    request.invalid(nullptr, "exactly one of `exactly` or `firstAvailable` is required, but multiple fields are set");
}

void check_device_constraint(const Part& constraint, const Json& requests, const Features& features) {
  check_request_references(constraint["requests"], requests);
  const Part attribute =
      constraint[constraint.has("distinctAttribute") && !constraint.has("matchAttribute") ? "distinctAttribute"
                                                                                          : "matchAttribute"];
  if (attribute.present()) {
    check_device_field_name(attribute, attribute.str());
    if (attribute.empty() || contains(attribute.str(), "/")) return;
    attribute.invalid(releases::kExplainsQualifiedNames.in(features)
                          ? "a fully qualified name must be a domain and a name separated by a slash"
                          : "must include a domain");
  } else if (features.enabled(Gate::DRAConsumableCapacity)) {
    constraint.required(
        R"(exactly one of "matchAttribute" or "distinctAttribute" is required, but multiple fields are set)");
  } else {
    attribute.required();
  }
}

}  // namespace

void check_claim_spec(const Part& spec, const Features& features) {
  const Part devices = spec["devices"];
  const Part requests = devices["requests"];
  for (const Part request : requests.items()) check_device_request(request, features);
  requests.at_most_items(32);
  requests.unique("name");
  for (const Part constraint : devices["constraints"].items())
    check_device_constraint(constraint, requests.json(), features);
  devices["constraints"].at_most_items(32);
  for (const Part config : devices["config"].items()) {
    check_request_references(config["requests"], requests.json());
    check_opaque_config(config);
  }
  devices["config"].at_most_items(32);
}

}  // namespace fauxlet::fakes::apiserver
