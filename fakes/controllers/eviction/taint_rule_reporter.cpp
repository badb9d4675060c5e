#include "fakes/controllers/eviction/taint_rule_reporter.hpp"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/eviction/evictor.hpp"
#include "fakes/platform/taint_rules.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/claim.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kEvictionInProgress = "EvictionInProgress";

std::string so_many(std::size_t count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::string namespaces_of(const std::set<Key>& pods) {
  std::set<std::string> names;
  for (const Key& pod : pods) names.insert(pod.ns);
  return so_many(names.size(), "namespace", "different namespaces");
}

/// A rule with a status has neither a class nor CEL selectors.
bool names_device(const Object& rule, const kube::DeviceId& id) {
  return taint_rule_selects(rule, id, [](const std::string&) { return Object(); }, [](const Json&) { return true; });
}

}  // namespace

TaintRuleReporter::TaintRuleReporter(Context& context, const kube::Resource& rules)
    : Controller(context, "device-taint-eviction-controller", 1),
      rules_(context.caches.of(rules)),
      pods_(context.caches.of(kube::kPods)),
      claims_(context.caches.of(kube::kResourceClaims)),
      slices_(context.caches.of(kube::kResourceSlices)) {
  rules_.on_change([this](const Object& before, const Object& after) {
    if (after) return queue.add(after.key());
    tallies_.erase(before.uid());
  });
  pods_.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (before.node_name() == after.node_name() && before.deleting() == after.deleting()) return;
    for (const auto& [key, rule] : rules_.objects()) {
      if (rule.spec()["taint"]["effect"] == "NoExecute") queue.add(key);
    }
  });
}

TaintRuleReporter::Reach TaintRuleReporter::reach_of(const Object& rule) const {
  Reach reach;
  for (const auto& [key, object] : slices_.objects()) {
    const kube::ResourceSlice slice = object;
    for (const Json& device : slice.devices())
      reach.published += names_device(rule, {slice.driver(), slice.pool(), device["name"].str()}) ? 1 : 0;
  }
  const Json taint = Json(rule.spec()["taint"]).set("effect", "NoExecute");
  std::set<Key> doomed;
  for (const auto& [key, claim] : claims_.objects()) {
    for (const kube::AllocatedDevice& device : kube::ResourceClaim(claim).devices()) {
      if (!names_device(rule, device.id())) continue;
      ++reach.allocated;
      if (patience(device.json()["tolerations"], taint)) doomed.insert(key);
    }
  }
  if (doomed.empty()) return reach;
  for (const auto& [key, object] : pods_.objects()) {
    const kube::Pod pod = object;
    if (pod.deleting() || pod.node_name().empty()) continue;
    for (const std::string& name : pod.claim_names()) {
      const Key claim{pod.ns(), name};
      if (doomed.contains(claim) && kube::is_reserved_for(claims_.get(claim), pod)) reach.pods.insert(key);
    }
  }
  return reach;
}

Json TaintRuleReporter::condition_of(const Object& rule) {
  const Json& effect = rule.spec()["taint"]["effect"];
  if (effect == "NoSchedule")
    return make_condition(kEvictionInProgress, "False", "OtherEffect",
                          "Eviction only happens for the NoExecute effect.");
  Reach reach = reach_of(rule);
  if (effect == "None") {
    return make_condition(
        kEvictionInProgress, "False", "NoEffect",
        fmt::format("{} selected. {} selected. {} would be evicted in {} if the effect was NoExecute.",
                    so_many(reach.published, "published device", "published devices"),
                    so_many(reach.allocated, "allocated device", "allocated devices"),
                    so_many(reach.pods.size(), "pod", "pods"), namespaces_of(reach.pods)));
  }

  Tally& tally = tallies_[rule.uid()];
  for (const Key& pod : tally.pending) tally.evicted += reach.pods.contains(pod) ? 0 : 1;
  tally.pending = std::move(reach.pods);
  std::vector<std::string> sentences;
  if (!tally.pending.empty()) {
    sentences.push_back(fmt::format("{} to be evicted in {}.", so_many(tally.pending.size(), "pod needs", "pods need"),
                                    namespaces_of(tally.pending)));
  }
  if (tally.evicted > 0)
    sentences.push_back(so_many(tally.evicted, "pod", "pods") + " evicted since starting the controller.");
  if (!tally.pending.empty())
    return make_condition(kEvictionInProgress, "True", "PodsPendingEviction", join(sentences, " "));
  return make_condition(kEvictionInProgress, "False", tally.evicted > 0 ? "Completed" : "NotStarted",
                        join(sentences, " "));
}

Task<Outcome> TaintRuleReporter::reconcile(Key key) {
  const Object rule = rules_.get(key);
  // A dry run is judged once.
  const bool judged = rule.spec()["taint"]["effect"] == "None" &&
                      rule.condition(kEvictionInProgress)["observedGeneration"].integer() == rule.generation();
  if (!rule || judged) co_return Outcome::done();
  Json status = rule.status();
  kube::set_condition(status, condition_of(rule).set("observedGeneration", rule.generation()), executor.now());
  const auto written = co_await write_status(api, rules_.resource(), rule, status);
  co_return unless_gone(written);
}

}  // namespace fauxlet::fakes::controllers
