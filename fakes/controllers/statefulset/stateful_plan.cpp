#include "fakes/controllers/statefulset/stateful_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fakes/controllers/common/pod_control.hpp"
#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/revision_history.hpp"
#include "fakes/controllers/common/rollout.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

class StatefulPlanner {
 public:
  StatefulPlanner(const Object& set, const StatefulRevisions& revisions, const SteadyPods& steady,
                  const std::vector<Object>& pods, Time now)
      : set_(set),
        revisions_(revisions),
        steady_(steady),
        strategy_(set.spec()["updateStrategy"]),
        ordered_(set.spec()["podManagementPolicy"] != "Parallel"),
        first_(first_ordinal(set)),
        replicas_(set.spec()["replicas"].integer()) {
    Availability available(set, now);
    for (const kube::Pod pod : pods) {
      const std::optional<std::int64_t> ordinal = ordinal_of(set, pod);
      if (!ordinal) continue;
      const bool ready = pod.phase() == "Running" && pod.ready();
      const Member member{pod, ready, ready && available(pod)};
      const bool wanted = is_within_replicas(set, *ordinal);
      const bool is_only = (wanted ? wanted_ : surplus_).emplace(*ordinal, member).second;
      if (is_only && member.serves() && (wanted || ordered_)) plan_.serving.push_back(pod);
    }
    plan_.recheck = available.next_change();
  }

  StatefulPlan plan() && {
    if (fill_ordinals() && shed_surplus() && strategy_["type"] == "RollingUpdate") roll();
    write_counts();
    return std::move(plan_);
  }

 private:
  struct Member {
    kube::Pod pod;
    bool ready = false;
    bool available = false;

    bool serves() const { return available && !pod.deleting(); }
    const std::string& revision() const { return revision_name_of(pod); }
  };

  // These two return false if an ordered set must wait before it does anything more.

  bool fill_ordinals() {
    for (std::int64_t ordinal = steady_.next_unsteady(first_); ordinal < first_ + replicas_;
         ordinal = steady_.next_unsteady(ordinal + 1)) {
      const auto found = wanted_.find(ordinal);
      if (found == wanted_.end()) {
        plan_.create.push_back(new_pod(ordinal));
        highest_missing_ = ordinal;
        if (ordered_ || std::ssize(plan_.create) == kMostPodsPerPass) return false;
        continue;
      }
      const Member& member = found->second;
      if (!member.pod.finished()) {
        plan_.maintain.push_back(member.pod);
      } else if (!member.pod.deleting()) {
        plan_.remove.push_back(member.pod);
      }
      if (ordered_ && !member.serves()) return false;
    }
    return true;
  }

  bool shed_surplus() {
    for (const auto& [ordinal, member] : surplus_) plan_.maintain.push_back(member.pod);
    // Of several unhealthy pods, an ordered set gives up only the lowest.
    const auto first_unhealthy = std::ranges::find_if(surplus_, [](const auto& each) { return !each.second.serves(); });
    for (auto each = surplus_.rbegin(); each != surplus_.rend(); ++each) {
      const Member& member = each->second;
      const bool may_go = !ordered_ || member.serves() || first_unhealthy->first == each->first;
      if (may_go && !member.pod.deleting()) plan_.remove.push_back(member.pod);
      if (ordered_) return false;
    }
    return true;
  }

  /// Without `maxUnavailable`, each pod waits only for those above it.
  void roll() {
    const bool has_budget = strategy_["rollingUpdate"].has("maxUnavailable");
    const auto serving =
        steady_.size() + std::ranges::count_if(wanted_, [](const auto& each) { return each.second.serves(); });
    std::int64_t allowed = most_unavailable(set_) - (has_budget ? replicas_ - serving : 0);
    const std::int64_t lowest =
        std::max(first_ + strategy_["rollingUpdate"]["partition"].integer(), has_budget ? 0 : highest_missing_);
    for (auto each = wanted_.rbegin(); each != wanted_.rend() && each->first >= lowest && allowed > 0; ++each) {
      const Member& member = each->second;
      if (member.pod.active() && member.revision() != revisions_.update.name()) {
        plan_.remove.push_back(member.pod);
        replaced_ += member.revision() == revisions_.current.name() ? 1 : 0;
        --allowed;
      } else if (!has_budget && !member.serves()) {
        return;
      }
    }
  }

  kube::Pod new_pod(std::int64_t ordinal) const {
    const bool rolls_unpartitioned = strategy_["type"] == "RollingUpdate" && !strategy_.has("rollingUpdate");
    const Json& held_back =
        rolls_unpartitioned ? set_.status()["currentReplicas"] : strategy_["rollingUpdate"]["partition"];
    const Object& revision = ordinal < first_ + held_back.integer() ? revisions_.current : revisions_.update;
    Object as_then = set_;
    as_then.edit().set_at({"spec", "template"}, revision.json()["data"]["spec"]["template"]);

    kube::Pod pod = pod_from_template(as_then);
    const std::string name = fmt::format("{}-{}", set_.name(), ordinal);
    pod.edit().set_at({"metadata", "name"}, name);
    pod.set_label(kRevisionHashLabel, revision.name());
    set_identity_labels(pod, ordinal);
    Json& spec = pod.edit().edit("spec");
    spec.set("hostname", name).set("subdomain", set_.spec()["serviceName"].str());
    kube::add_claim_volumes(spec, set_.spec()["volumeClaimTemplates"], "-" + name);
    return pod;
  }

  template <class Predicate>
  std::int64_t count(Predicate holds) const {
    const auto counts = [&](const auto& each) { return holds(each.second); };
    return std::ranges::count_if(wanted_, counts) + std::ranges::count_if(surplus_, counts);
  }

  void write_counts() {
    const auto count_at = [this](const Object& revision) {
      return steady_.count_at(revision) +
             count([&](const Member& each) { return !each.pod.deleting() && each.revision() == revision.name(); });
    };
    const std::int64_t all = steady_.size() + std::ssize(wanted_) + std::ssize(surplus_);
    const std::int64_t ready = steady_.size() + count([](const Member& each) { return each.ready; });
    const std::int64_t available = steady_.size() + count([](const Member& each) { return each.available; });
    const std::int64_t updated = count_at(revisions_.update);
    const bool rolled_out =
        strategy_["type"] == "RollingUpdate" && all == replicas_ && ready == replicas_ && updated == replicas_;
    plan_.status = Json::map({{"availableReplicas", available},
                              {"collisionCount", set_.status()["collisionCount"].integer()},
                              {"currentRevision", (rolled_out ? revisions_.update : revisions_.current).name()},
                              {"observedGeneration", set_.generation()},
                              {"replicas", all},
                              {"updateRevision", revisions_.update.name()}});
    set_count(plan_.status, "readyReplicas", ready);
    set_count(plan_.status, "currentReplicas", rolled_out ? updated : count_at(revisions_.current) - replaced_);
    set_count(plan_.status, "updatedReplicas", updated);
  }

  const Object& set_;
  const StatefulRevisions& revisions_;
  const SteadyPods& steady_;
  const Json& strategy_;
  bool ordered_;
  std::int64_t first_;
  std::int64_t replicas_;
  std::map<std::int64_t, Member> wanted_;
  std::map<std::int64_t, Member> surplus_;
  std::int64_t highest_missing_ = 0;
  /// How many pods of the current revision this pass deletes in order to update them.
  std::int64_t replaced_ = 0;
  StatefulPlan plan_;
};

}  // namespace

std::optional<std::int64_t> ordinal_of(const Object& set, const Object& pod) {
  const std::string_view name = pod.name();
  const std::size_t dash = name.rfind('-');
  if (dash == std::string_view::npos || name.substr(0, dash) != set.name()) return std::nullopt;
  return parse_integer(name.substr(dash + 1));
}

std::int64_t first_ordinal(const Object& set) { return set.spec()["ordinals"]["start"].integer(); }

bool is_within_replicas(const Object& set, std::int64_t ordinal) {
  return ordinal >= first_ordinal(set) && ordinal < first_ordinal(set) + set.spec()["replicas"].integer();
}

std::int64_t most_unavailable(const Object& set) {
  const Json& budget = set.spec()["updateStrategy"]["rollingUpdate"]["maxUnavailable"];
  if (budget.is_null()) return 1;
  return std::max<std::int64_t>(scaled_amount(budget, set.spec()["replicas"].integer(), Round::Down), 1);
}

const std::string& revision_name_of(const kube::Pod& pod) { return pod.labels()[kRevisionHashLabel].str(); }

StatefulPlan plan_stateful_set(const Object& set, const StatefulRevisions& revisions, const SteadyPods& steady,
                               const std::vector<Object>& pods, Time now) {
  return StatefulPlanner(set, revisions, steady, pods, now).plan();
}

void set_identity_labels(kube::Pod& pod, std::int64_t ordinal) {
  const std::string name = pod.name();
  pod.set_label(kube::kStatefulPodNameLabel, name);
  pod.set_label(kube::kPodIndexLabel, std::to_string(ordinal));
}

}  // namespace fauxlet::fakes::controllers
