#include <fmt/format.h>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_api_backend(const Part& spec) {
  const Part service = spec["service"];
  const Part skips_checks = spec["insecureSkipTLSVerify"];
  if (!service.present()) {
    if (spec.has("caBundle")) spec["caBundle"].invalid("", "local APIServices may not have a caBundle");
    if (skips_checks.present()) skips_checks.invalid("local APIServices may not have insecureSkipTLSVerify");
    return;
  }
  service["namespace"].require();
  service["name"].require();
  service["port"].between(1, 65535);
  if (skips_checks.present() && spec.has("caBundle")) skips_checks.invalid("may not be true if caBundle is present");
}

class ApiServiceRules final : public StandardRules {
 public:
  ApiServiceRules()
      : StandardRules(
            {.name_format = formats::path_segment, .strict_finalizers = false, .needs_resource_version = true}) {}

  void set_defaults(Json& api, const Json& /*old*/, const Features& /*features*/) const override {
    edit_member(api.edit("spec"), "service", [](Json& service) { default_if_absent(service, "port", 443); });
  }

 private:
  void prepare(Json& api, const Json& old, WriteContext& context) const override {
    if (old.is_null() && !api["spec"].has("service")) mark_as_local_api(api, context.executor().now());
  }

  void check(const Part& api, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part spec = api["spec"];
    const std::string wanted = spec["version"].str() + "." + spec["group"].str();
    for (const Part& name : {api["metadata"]["name"], api["metadata"]["generateName"]}) {
      if (!name.empty() && name.str() != wanted)
        name.invalid(fmt::format(R"(must be `spec.version+"."+spec.group`: {})", quote(wanted)));
    }
    if (spec["version"].str() != "v1") spec["group"].require("only v1 may have an empty group");
    spec["group"].must_be_if_set(formats::dns_subdomain);
    spec["version"].must_be(formats::dns_1035_label);
    for (const auto& [member, most] : {std::pair("groupPriorityMinimum", 20'000), std::pair("versionPriority", 1000)}) {
      if (spec[member].integer() <= 0 || spec[member].integer() > most)
        spec[member].invalid(fmt::format("must be positive and less than {}", most));
    }
    check_api_backend(spec);
  }

  void check_status(const Part& api, const Json& /*old*/, WriteContext& /*context*/) const override {
    for (const Part condition : api["status"]["conditions"].items())
      condition["status"].one_of({"True", "False", "Unknown"});
  }
};

}  // namespace

void mark_as_local_api(Json& api, Time now) {
  const Json available = Json::map({{"type", "Available"},
                                    {"status", "True"},
                                    {"reason", "Local"},
                                    {"message", "Local APIServices are always available"}});
  kube::set_condition(api.edit("status"), available, now);
}

const KindRules& api_service_rules() {
  static const ApiServiceRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
