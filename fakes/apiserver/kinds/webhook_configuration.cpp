#include <algorithm>

#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/checks/webhook_client.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/webhooks/match_checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void default_webhook(Json& webhook) {
  default_if_absent(webhook, "failurePolicy", "Fail");
  default_if_absent(webhook, "matchPolicy", "Equivalent");
  default_if_absent(webhook, "namespaceSelector", Json::map());
  default_if_absent(webhook, "objectSelector", Json::map());
  default_if_absent(webhook, "timeoutSeconds", 10);
  edit_each(webhook, "rules", [](Json& rule) { default_if_absent(rule, "scope", "*"); });
  edit_member(webhook, "clientConfig", [](Json& client) {
    edit_member(client, "service", [](Json& service) { default_if_absent(service, "port", 443); });
  });
}

void check_webhook(const Part& webhook) {
  const Part name = webhook["name"];
  if (name.require(formats::dns_subdomain) && std::ranges::count(name.str(), '.') < 2) {
    name.invalid("should be a domain with at least three segments separated by dots");
  }
  for (const Part rule : webhook["rules"].items()) check_admission_rule(rule);
  if (webhook.has("matchConditions"))
    check_match_conditions(webhook["matchConditions"], ExpressionScope(cel::Type(), std::nullopt));
  webhook["reinvocationPolicy"].one_of_if_present({"IfNeeded", "Never"});
  webhook["failurePolicy"].one_of({"Fail", "Ignore"});
  webhook["matchPolicy"].one_of({"Equivalent", "Exact"});
  if (webhook["sideEffects"].require("must specify one of None, NoneOnDryRun"))
    webhook["sideEffects"].one_of({"None", "NoneOnDryRun"});
  if (const Part timeout = webhook["timeoutSeconds"]; timeout.integer() < 1 || timeout.integer() > 30) {
    timeout.invalid("the timeout value must be between 1 and 30 seconds");
  }
  check_label_selector(webhook["namespaceSelector"]);
  check_label_selector(webhook["objectSelector"]);
  check_review_versions(webhook["admissionReviewVersions"]);
  check_webhook_client(webhook["clientConfig"]);
}

class WebhookConfigurationRules final : public StandardRules {
 public:
  WebhookConfigurationRules()
      : StandardRules({.has_generation = true, .strict_finalizers = false, .needs_resource_version = true}) {}

  void set_defaults(Json& configuration, const Json& /*old*/, const Features& /*features*/) const override {
    const bool mutates = configuration["kind"] == "MutatingWebhookConfiguration";
    edit_each(configuration, "webhooks", [&](Json& webhook) {
      default_webhook(webhook);
      if (mutates) default_if_absent(webhook, "reinvocationPolicy", "Never");
    });
  }

 private:
  bool is_new_generation(const Json& configuration, const Json& old) const override {
    return configuration["webhooks"] != old["webhooks"];
  }

  void check(const Part& configuration, const Json& /*old*/, WriteContext& /*context*/) const override {
    const Part webhooks = configuration["webhooks"];
    for (const Part webhook : webhooks.items()) check_webhook(webhook);
    webhooks.unique("name");
  }
};

}  // namespace

const KindRules& webhook_configuration_rules() {
  static const WebhookConfigurationRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
