#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/cel/device_selector.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::size_t kMaxRawBytes = std::size_t{10} * 1024;

void check_domain(const Part& place, std::string_view domain) {
  if (domain.size() > 63) place.too_long(63);
  place.must_be(formats::driver_name, domain);
}

void check_identifier(const Part& place, std::string_view identifier) {
  if (identifier.size() > 32) place.too_long(32);
  place.must_be(formats::c_identifier, identifier);
}

void check_selector_expression(const Part& expression, const Features& features) {
  if (!expression.at_most_bytes(kMaxRawBytes)) return;
  const auto compiled = cel::DeviceSelector::compile(
      expression.str(), {.consumable_capacity = features.enabled(Gate::DRAConsumableCapacity),
                         .list_attributes = features.enabled(Gate::DRAListTypeAttributes),
                         .list_functions = releases::kSelectorsHaveListFunctions.in(features)});
  if (compiled) return;
  if (compiled.error().kind == cel::SelectorError::Kind::TooExpensive)
    return expression.forbidden(compiled.error().message);
  expression.invalid(compiled.error().message);
}

}  // namespace

void check_driver_name(const Part& name) {
  name.require();
  check_domain(name, name.str());
}

void check_pool_name(const Part& name) {
  if (!name.require()) return;
  name.at_most_bytes(253);
  for (const std::string& segment : split(name.str(), '/')) name.must_be(formats::dns_subdomain, segment);
}

void check_device_field_name(const Part& place, std::string_view name) {
  if (name.empty()) return place.required("name required");
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return check_identifier(place, name);
  // Kubernetes checks no name with several slashes.
  if (name.rfind('/') != slash) return;
  if (slash == 0) {
    place.required("the domain must not be empty");
  } else {
    check_domain(place, name.substr(0, slash));
  }
  if (name.ends_with('/')) return place.required("the name must not be empty");
  check_identifier(place, name.substr(slash + 1));
}

void check_device_selectors(const Part& selectors, const Features& features) {
  for (const Part selector : selectors.items()) {
    if (selector.has("cel")) {
      check_selector_expression(selector["cel"]["expression"], features);
    } else {
      selector["cel"].required();
    }
  }
  selectors.at_most_items(32);
}

void check_raw_object(const Part& raw) {
  if (!raw.present()) return raw.required();
  if (raw.json().dump().size() > kMaxRawBytes) return raw.too_long(kMaxRawBytes);
  if (!raw.json().is_map()) raw.invalid("<value omitted>", "must be a valid JSON object");
}

void check_opaque_config(const Part& config) {
  const Part opaque = config["opaque"];
  if (!opaque.present()) return opaque.required();
  check_driver_name(opaque["driver"]);
  check_raw_object(opaque["parameters"]);
}

void check_request_reference(const Part& reference, const Json& requests) {
  const std::string_view text = reference.str();
  const std::size_t slash = text.find('/');
  const Json& request = requests.item_with("name", text.substr(0, slash));
  const Json& meant =
      slash == std::string_view::npos ? request : request["firstAvailable"].item_with("name", text.substr(slash + 1));
  if (!meant.is_null()) return;
  reference.invalid(
      "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'");
}

void check_request_references(const Part& references, const Json& requests) {
  for (const Part reference : references.items()) check_request_reference(reference, requests);
  references.at_most_items(32);
  references.unique();
}

void check_device_taint_effect(const Part& effect, const Features& features) {
  if (releases::kHasTaintEffectNone.in(features)) {
    effect.one_of_if_present({"NoExecute", "NoSchedule", "None"});
  } else {
    effect.one_of_if_present({"NoExecute", "NoSchedule"});
  }
}

void check_device_taint(const Part& taint, const Features& features) {
  taint["key"].must_be(formats::qualified_name);
  taint["value"].must_be(formats::label_value);
  if (taint["effect"].require()) check_device_taint_effect(taint["effect"], features);
}

void check_binding_conditions(const Part& holder) {
  if (!holder.has("bindingConditions") && !holder.has("bindingFailureConditions")) return;
  const Part wanted = holder["bindingConditions"];
  const Part fatal = holder["bindingFailureConditions"];
  for (const Part* conditions : {&wanted, &fatal}) {
    for (const Part condition : conditions->items()) condition.must_be(formats::qualified_name);
    conditions->at_most_items(4);
    conditions->unique();
  }
  for (const Part condition : fatal.items()) {
    if (wanted.json().contains(condition.json()))
      condition.invalid("bindingFailureConditions must not overlap with bindingConditions");
  }
  if (wanted.empty()) wanted.invalid("bindingConditions are required to use bindingFailureConditions");
  if (fatal.empty()) fatal.invalid("bindingFailureConditions are required to use bindingConditions");
}

}  // namespace fauxlet::fakes::apiserver
