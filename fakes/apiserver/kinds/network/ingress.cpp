#include <fmt/format.h>

#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_typed_reference(const Part& reference) {
  if (reference.has("apiGroup")) reference["apiGroup"].must_be(formats::dns_subdomain);
  reference["kind"].require(formats::path_segment);
  reference["name"].require(formats::path_segment);
}

void check_ingress_backend(const Part& backend) {
  if (backend.has("resource") == backend.has("service")) {
    return backend.invalid("", backend.has("service") ? "cannot set both resource and service backends"
                                                      : "resource or service backend is required");
  }
  if (backend.has("resource")) return check_typed_reference(backend["resource"]);
  backend["service"]["name"].require(formats::dns_1035_label);
  const Part port = backend["service"]["port"];
  if (port.has("name") && port.has("number")) return backend.invalid("", "cannot set both port name & port number");
  if (port.empty()) backend.required("port name or number is required");
  port["name"].must_be_if_set(formats::port_name);
  port["number"].between(1, 65535);
}

void check_ingress_path(const Part& entry) {
  const Part type = entry["pathType"];
  if (!type.present()) return type.required("pathType must be specified");
  check_ingress_backend(entry["backend"]);
  if (!type.one_of({"Exact", "ImplementationSpecific", "Prefix"})) return;
  const Part path = entry["path"];
  const bool is_free = type.str() == "ImplementationSpecific";
  if (!path.str().starts_with('/') && !(is_free && path.empty())) path.invalid(path.str(), "must be an absolute path");
  if (is_free) return;
  for (const std::string_view barred : {"//", "/./", "/../", "%2f", "%2F"}) {
    if (contains(path.str(), barred)) path.invalid(fmt::format("must not contain '{}'", barred));
  }
  for (const std::string_view barred : {"/..", "/."}) {
    if (path.str().ends_with(barred)) path.invalid(fmt::format("cannot end with '{}'", barred));
  }
}

void check_host_pattern(const Part& host) {
  if (!contains(host.str(), "*")) {
    host.must_be(formats::dns_subdomain);
  } else if (!host.str().starts_with("*.") || !formats::dns_subdomain("a" + host.str().substr(1)).empty()) {
    host.invalid("a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain");
  }
}

void check_ingress(const Part& ingress, const Json& old) {
  const Part spec = ingress["spec"];
  if (spec.has("defaultBackend")) {
    check_ingress_backend(spec["defaultBackend"]);
  } else if (!spec.has("rules")) {
    spec.invalid(Json(), "either `defaultBackend` or `rules` must be specified");
  }
  for (const Part rule : spec["rules"].items()) {
    check_is_no_address(rule["host"]);
    if (rule.has("host")) check_host_pattern(rule["host"]);
    if (rule.has("http")) rule["http"]["paths"].require();
    for (const Part entry : rule["http"]["paths"].items()) check_ingress_path(entry);
  }
  for (const Part tls : spec["tls"].items()) {
    for (const Part host : tls["hosts"].items()) check_host_pattern(host);
    tls["secretName"].must_be_if_set(formats::dns_subdomain);
  }
  if (!spec.has("ingressClassName")) return;
  spec["ingressClassName"].must_be(formats::dns_subdomain);
  const Part annotated = ingress["annotations"].holding(ingress.json()["metadata"]["annotations"]);
  const Part older_class = annotated["kubernetes.io/ingress.class"];
  if (old.is_null() && older_class.present() && older_class.str() != spec["ingressClassName"].str())
    older_class.invalid("must match `ingressClassName` when both are specified");
}

void check_ingress_status(const Part& status) {
  for (const Part entry : status["loadBalancer"]["ingress"].items()) check_balancer_address(entry);
}

void default_ingress_class(Json& ingress_class) {
  edit_member(ingress_class, "spec", [](Json& spec) {
    edit_member(spec, "parameters", [](Json& parameters) { default_if_absent(parameters, "scope", "Cluster"); });
  });
}

void check_ingress_class(const Part& ingress_class, const Json& old) {
  const Part controller = ingress_class["spec"]["controller"];
  controller.at_most_bytes(250);
  controller.require(formats::domain_prefixed_path);
  if (!old.is_null()) controller.unchanged_from(old["spec"]["controller"]);
  const Part parameters = ingress_class["spec"]["parameters"];
  if (!parameters.present()) return;
  check_typed_reference(parameters);
  if (!parameters["scope"].one_of({"Cluster", "Namespace"})) return;
  const Part ns = parameters["namespace"];
  if (parameters["scope"].str() == "Cluster") {
    if (ns.present()) ns.forbidden("`parameters.scope` is set to 'Cluster'");
  } else if (ns.present()) {
    ns.must_be(formats::dns_label);
  } else {
    ns.required("`parameters.scope` is set to 'Namespace'");
  }
}

}  // namespace

const KindRules& ingress_rules() {
  static const PlainRules rules({.has_generation = true}, {nullptr, check_ingress, check_ingress_status});
  return rules;
}

const KindRules& ingress_class_rules() {
  static const PlainRules rules({.has_generation = true}, {default_ingress_class, check_ingress_class});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
