#include "fakes/controllers/deployment/lineage.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kTemplateHashLabel = "pod-template-hash";
constexpr std::string_view kFormerRevisions = "deployment.kubernetes.io/revision-history";
constexpr std::string_view kDesiredReplicas = "deployment.kubernetes.io/desired-replicas";
constexpr std::string_view kMaxReplicas = "deployment.kubernetes.io/max-replicas";
constexpr std::array<std::string_view, 5> kUninherited{"kubectl.kubernetes.io/last-applied-configuration",
                                                       kRevisionAnnotation, kFormerRevisions, kDesiredReplicas,
                                                       kMaxReplicas};

std::int64_t annotated_count(const Object& object, std::string_view key, std::int64_t fallback) {
  const std::int64_t count = parse_integer(object.annotations()[key].str()).value_or(-1);
  return count < 0 || count > std::numeric_limits<std::int32_t>::max() ? fallback : count;
}

Json template_with_hash(const Object& workload, const std::string& hash) {
  Json pattern = workload.spec()["template"];
  pattern.set_at({"metadata", "labels", kTemplateHashLabel}, hash);
  return pattern;
}

Replicated empty_replica_set(const Object& deployment) {
  constexpr std::size_t kLongestName = 253;
  const std::string hash = template_hash(deployment);
  const std::string name = deployment.name().substr(0, kLongestName - hash.size() - 1) + "-" + hash;
  const Json pattern = template_with_hash(deployment, hash);
  Json selector = deployment.spec()["selector"];
  selector.set_at({"matchLabels", kTemplateHashLabel}, hash);

  Object replica_set(kube::kReplicaSets, {deployment.ns(), name});
  replica_set.edit().set_at({"metadata", "labels"}, pattern["metadata"]["labels"]);
  replica_set.edit().set("spec", Json::map({{"replicas", 0}, {"selector", selector}, {"template", pattern}}));
  replica_set.set_controller(deployment);
  return replica_set;
}

void renumber(Replicated& replica_set, std::int64_t revision) {
  if (replica_set.revision() > 0) {
    std::vector<std::string> former = split(replica_set.annotations()[kFormerRevisions].str(), ',');
    former.push_back(std::to_string(replica_set.revision()));
    replica_set.set_annotation(kFormerRevisions, join(former, ","));
  }
  replica_set.set_annotation(kRevisionAnnotation, std::to_string(revision));
}

}  // namespace

std::int64_t Replicated::revision() const { return annotated_count(*this, kRevisionAnnotation, 0); }

std::int64_t Replicated::sized_for(std::int64_t fallback) const {
  return annotated_count(*this, kDesiredReplicas, fallback);
}

std::int64_t Replicated::sized_for_at_most(std::int64_t fallback) const {
  return annotated_count(*this, kMaxReplicas, fallback);
}

std::int64_t Deployment::most_pods() const {
  const std::int64_t surge = scaled_amount(spec()["strategy"]["rollingUpdate"]["maxSurge"], size(), Round::Up);
  return std::min<std::int64_t>(size() + surge, std::numeric_limits<std::int32_t>::max());
}

std::int64_t Deployment::fewest_available() const {
  if (!rolls()) return size();
  std::int64_t spared = scaled_amount(spec()["strategy"]["rollingUpdate"]["maxUnavailable"], size(), Round::Down);
  if (spared == 0 && most_pods() == size()) spared = 1;
  return std::max<std::int64_t>(0, size() - spared);
}

Lineage::Lineage(Deployment deployment, std::vector<Object> replica_sets) : deployment(std::move(deployment)) {
  std::ranges::sort(replica_sets, created_before);
  for (Object& replica_set : replica_sets) {
    if (!current && is_current(replica_set)) {
      current = std::move(replica_set);
    } else {
      old.emplace_back(std::move(replica_set));
    }
  }
}

bool Lineage::is_current(const Object& replica_set) const {
  return template_with_hash(replica_set, "") == template_with_hash(deployment, "");
}

std::vector<Replicated> Lineage::all() const {
  std::vector<Replicated> each = old;
  if (current) each.push_back(current);
  return each;
}

std::int64_t Lineage::total(std::int64_t (Replicated::*count)() const) const {
  std::int64_t sum = (current.*count)();
  for (const Replicated& replica_set : old) sum += (replica_set.*count)();
  return sum;
}

Replicated Lineage::wanted_current() const {
  Replicated wanted = current ? current : empty_replica_set(deployment);
  for (const auto& [key, value] : deployment.annotations().members()) {
    if (std::ranges::find(kUninherited, key) == kUninherited.end()) wanted.set_annotation(key, value.str());
  }
  std::int64_t revision = 1;
  for (const Replicated& replica_set : old) revision = std::max(revision, replica_set.revision() + 1);
  if (wanted.revision() < revision) renumber(wanted, revision);
  set_count(wanted.edit().edit("spec"), "minReadySeconds", deployment.spec()["minReadySeconds"].integer());
  return wanted;
}

Replicated Lineage::resized(Replicated replica_set, std::int64_t size) const {
  replica_set.edit().set_at({"spec", "replicas"}, size);
  replica_set.set_annotation(kDesiredReplicas, std::to_string(deployment.size()));
  replica_set.set_annotation(kMaxReplicas, std::to_string(deployment.most_pods()));
  return replica_set;
}

}  // namespace fauxlet::fakes::controllers
