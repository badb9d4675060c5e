#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_flow_subject(const Part& subject) {
  if (!subject["kind"].one_of({"Group", "ServiceAccount", "User"})) return;
  for (const auto& [kind, member] :
       {std::pair("Group", "group"), std::pair("ServiceAccount", "serviceAccount"), std::pair("User", "user")}) {
    const Part named = subject[member];
    if (subject["kind"].str() != kind) {
      if (named.present()) named.forbidden(fmt::format("{} is forbidden when subject kind is not '{}'", member, kind));
    } else if (named.require(fmt::format("{} is required when subject kind is '{}'", member, kind))) {
      named["name"].require();
    }
  }
  const Part account = subject["serviceAccount"];
  if (subject["kind"].str() != "ServiceAccount" || !account.present()) return;
  if (account["name"].str() != "*") account["name"].must_be_if_set(formats::dns_subdomain);
  account["namespace"].require(formats::dns_label);
}

/// True if the list names things one by one, so that each needs a check.
bool check_wildcard_stands_alone(const Part& list) {
  if (!list.json().contains("*")) return true;
  if (list.size() > 1) list.invalid("if '*' is present, must not specify other values");
  return false;
}

void check_flow_verbs(const Part& verbs) {
  const Choices known = {"create", "delete", "deletecollection", "get", "list", "patch", "proxy", "update", "watch"};
  if (!verbs.require("verbs must contain at least one value") || !check_wildcard_stands_alone(verbs)) return;
  if (!std::ranges::all_of(verbs.json().strings(), [&](const std::string& verb) { return is_one_of(verb, known); }))
    verbs.not_supported(verbs.json(), known);
}

void check_url_pattern(const Part& url) {
  std::string_view stem = url.str();
  if (stem.ends_with("/*")) stem.remove_suffix(1);
  if (!stem.starts_with('/')) return url.invalid("must start with slash");
  if (contains(stem, " ")) return url.invalid("must not contain white-space");
  if (contains(stem, "//")) return url.invalid("must not contain double slash");
  if (contains(stem, "*")) url.invalid("wildcard can only do suffix matching");
}

void check_flow_rule(const Part& rule) {
  rule["subjects"].require("subjects must contain at least one value");
  for (const Part subject : rule["subjects"].items()) check_flow_subject(subject);
  if (!rule.has("resourceRules") && !rule.has("nonResourceRules"))
    rule.required("at least one of resourceRules and nonResourceRules has to be non-empty");
  for (const Part match : rule["resourceRules"].items()) {
    check_flow_verbs(match["verbs"]);
    for (const std::string_view list : {"apiGroups", "resources"}) {
      if (match[list].require()) check_wildcard_stands_alone(match[list]);
    }
    if (!match.has("clusterScope"))
      match["namespaces"].require("resource rules that are not cluster scoped must supply at least one namespace");
    if (!check_wildcard_stands_alone(match["namespaces"])) continue;
    for (const Part ns : match["namespaces"].items()) ns.must_be(formats::dns_label);
  }
  for (const Part match : rule["nonResourceRules"].items()) {
    check_flow_verbs(match["verbs"]);
    const Part urls = match["nonResourceURLs"];
    if (!urls.require() || !check_wildcard_stands_alone(urls)) continue;
    for (const Part url : urls.items()) check_url_pattern(url);
  }
}

void default_flow_schema(Json& schema) {
  edit_member(schema, "spec", [](Json& spec) { default_if_zero(spec, "matchingPrecedence", 1000); });
}

void check_flow_schema(const Part& schema, const Json& /*old*/) {
  const Part spec = schema["spec"];
  const Part precedence = spec["matchingPrecedence"];
  precedence.between(1, 10'000);
  if (precedence.integer() == 1 && schema["metadata"]["name"].str() != "exempt")
    precedence.invalid("only the schema named 'exempt' may have matchingPrecedence 1");
  if (spec.has("distinguisherMethod")) spec["distinguisherMethod"]["type"].one_of({"ByNamespace", "ByUser"});
  spec["priorityLevelConfiguration"]["name"].require(formats::dns_subdomain);
  for (const Part rule : spec["rules"].items()) check_flow_rule(rule);
}

void default_priority_level(Json& level) {
  Json& spec = level.edit("spec");
  edit_member(spec, "exempt", [](Json& exempt) {
    default_if_absent(exempt, "nominalConcurrencyShares", 0);
    default_if_absent(exempt, "lendablePercent", 0);
  });
  edit_member(spec, "limited", [](Json& limited) {
    default_if_absent(limited, "nominalConcurrencyShares", 30);
    default_if_absent(limited, "lendablePercent", 0);
    edit_member(limited.edit("limitResponse"), "queuing", [](Json& queuing) {
      default_if_zero(queuing, "handSize", 8);
      default_if_zero(queuing, "queues", 64);
      default_if_zero(queuing, "queueLengthLimit", 50);
    });
  });
}

void check_limit_response(const Part& response) {
  if (!response["type"].one_of({"Queue", "Reject"})) return;
  const Part queuing = response["queuing"];
  if (response["type"].str() == "Reject") {
    if (queuing.present()) queuing.forbidden("must be nil if limited.limitResponse.type is not Limited");
    return;
  }
  if (!queuing.require("must not be empty if limited.limitResponse.type is Limited")) return;
  queuing["queueLengthLimit"].positive();
  const Part queues = queuing["queues"];
  queues.between(1, 10'000'000);
  const Part hand = queuing["handSize"];
  if (hand.integer() <= 0) return hand.positive();
  if (hand.integer() > queues.integer())
    return hand.invalid(fmt::format("should not be greater than queues ({})", queues.integer()));
  if (std::log2(queues.json().number()) * hand.json().number() > 60) {
    hand.invalid(fmt::format("required entropy bits of deckSize {} and handSize {} should not be greater than 60",
                             queues.integer(), hand.integer()));
  }
}

void check_priority_level(const Part& level, const Json& /*old*/) {
  const Part spec = level["spec"];
  const bool exempt = spec["type"].str() == "Exempt";
  if (exempt != (level["metadata"]["name"].str() == "exempt"))
    spec["type"].invalid("must be 'Exempt' if and only if `name` is 'exempt'");
  if (!spec["type"].one_of({"Exempt", "Limited"})) return;
  if (const Part other = spec[exempt ? "limited" : "exempt"]; other.present())
    other.forbidden(exempt ? "must be nil if the type is not Limited" : "must be nil if the type is Limited");
  const Part own = spec[exempt ? "exempt" : "limited"];
  own["nominalConcurrencyShares"].non_negative();
  own["borrowingLimitPercent"].non_negative();
  own["lendablePercent"].between(0, 100);
  if (!exempt && own.require("must not be empty when type is Limited")) check_limit_response(own["limitResponse"]);
}

void check_flow_status(const Part& status) {
  status["conditions"].unique("type");
  for (const Part condition : status["conditions"].items()) condition["type"].require();
}

}  // namespace

const KindRules& flow_schema_rules() {
  static const PlainRules rules({.has_generation = true, .status_spares_metadata = true},
                                {default_flow_schema, check_flow_schema, check_flow_status});
  return rules;
}

const KindRules& priority_level_rules() {
  static const PlainRules rules({.has_generation = true, .status_spares_metadata = true},
                                {default_priority_level, check_priority_level, check_flow_status});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
