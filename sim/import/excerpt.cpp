#include "sim/import/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "fakes/scheduler/filters/extended_resources.hpp"
#include "fakes/scheduler/filters/node_filters.hpp"
#include "sim/explain/explainer.hpp"
#include "sim/explain/supply.hpp"
#include "sim/explain/wording.hpp"
#include "sim/import/stand_ins.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim::importing {
namespace {

using explain::Code;
using explain::Link;
using fakes::scheduler::Device;

class Selection {
 public:
  Selection(const explain::Evidence& evidence, Excerpt& excerpt)
      : evidence_(evidence),
        excerpt_(excerpt),
        pod_(excerpt.pod()),
        inventory_(excerpt.minor_version),
        supply_(evidence, inventory_) {}

  void select() {
    find_wanted();
    select_classes();
    select_nodes();
    select_slices();
    excerpt_.by_hand = needs_hand();
    select_claims();
    if (excerpt_.cause(Code::DevicesInUse) != nullptr) select_holders();
    if (excerpt_.crowded()) select_neighbours();
  }

 private:
  kube::ResourceClaim usable_claim(const std::string& name) const {
    const auto is_missing = [&](const explain::Cause& cause) {
      return cause.link == Link::Claim && cause.claim == name;
    };
    return std::ranges::any_of(excerpt_.causes, is_missing) ? kube::Object()
                                                            : evidence_.find(kube::kResourceClaims, {pod_.ns(), name});
  }

  kube::Object template_of(const kube::PodClaim& entry) const {
    return evidence_.find(kube::kResourceClaimTemplates, {pod_.ns(), entry.template_name});
  }

  void find_wanted() {
    for (const std::string& name : pod_.claim_names()) {
      if (const kube::ResourceClaim claim = usable_claim(name)) wanted_.push_back(claim);
    }
    for (const kube::PodClaim& entry : pod_.claims()) {
      const kube::Object source = template_of(entry);
      if (source && !usable_claim(entry.claim_name)) wanted_.emplace_back(kube::Object(source.spec()));
    }
    const auto offered = resources_offered_by_classes(fakes::scheduler::PodProfile(pod_), inventory_);
    if (!offered.empty() && !excerpt_.bound())
      wanted_.push_back(fakes::scheduler::ExtendedClaim::of(pod_, offered, excerpt_.minor_version).claim);
    for (const auto& [resource, name] : offered) class_names_.insert(name);
  }

  void select_classes() {
    for (const kube::ResourceClaim& claim : wanted_) {
      for (const Json& request : claim.requests()) {
        for (const Json& way : explain::ways_to_meet(request)) class_names_.insert(way["deviceClassName"].str());
      }
    }
    for (const std::string& name : class_names_) {
      if (const kube::Object found = inventory_.device_class(name)) excerpt_.classes.push_back(found);
    }
  }

  /// So that what is not at fault here does not become so in the scenario.
  void add_node_for(const kube::ResourceClaim& claim) {
    const explain::Survey& survey = supply_.survey({claim});
    const auto is_chosen = [&](std::size_t place) { return node_names_.contains(supply_.nodes()[place].name()); };
    explain::NodePlaces serving = survey.all(explain::Survey::Fit::Free);
    if (serving.empty()) serving = survey.all(explain::Survey::Fit::Held);
    if (!serving.empty() && std::ranges::none_of(serving, is_chosen))
      node_names_.insert(supply_.nodes()[serving.front()].name());
  }

  void find_nodes_of_pending_pod() {
    for (const explain::Cause& cause : excerpt_.causes)
      node_names_.insert(cause.verdict.nodes.begin(), cause.verdict.nodes.end());
    for (const kube::ResourceClaim& claim : wanted_) {
      node_names_.merge(
          fakes::scheduler::nodes_named_by(claim.allocation()["nodeSelector"]).value_or(std::set<std::string>()));
      if (claim.allocated()) continue;
      add_node_for(claim);
      for (const Json& request : claim.requests()) {
        add_node_for(kube::Object(Json().set_at({"spec", "devices", "requests"}, Json::list({request}))));
      }
    }
  }

  kube::Node node_called(const std::string& name) const {
    const kube::Object node = evidence_.find(kube::kNodes, {"", name});
    return node ? node : kube::Object(kube::kNodes, {"", name});
  }

  void select_nodes() {
    if (excerpt_.bound()) {
      node_names_.insert(pod_.node_name());
    } else {
      find_nodes_of_pending_pod();
    }
    node_names_.erase(std::string(explain::kUnnamedNode));
    if (!evidence_.find(kube::kNodes, {"", "any"})) node_names_.erase("any");
    for (const std::string& name : node_names_) {
      const bool exists =
          excerpt_.bound() || evidence_.all(kube::kNodes).empty() || evidence_.find(kube::kNodes, {"", name});
      if (exists) excerpt_.nodes.push_back(node_called(name));
    }
    const explain::Evidence::Objects& all = evidence_.all(kube::kNodes);
    if (excerpt_.nodes.empty())
      excerpt_.nodes.push_back(node_called(
          all.empty() || all.begin()->first.name == explain::kUnnamedNode ? "n1" : all.begin()->first.name));
  }

  bool in_a_class(const Device& device) const {
    return std::ranges::any_of(excerpt_.classes, [&](const kube::Object& each) {
      return std::ranges::all_of(inventory_.compile(each.spec()["selectors"]),
                                 [&](const auto* selector) { return device.verdict(*selector).value_or(true); });
    });
  }

  void select_slices() {
    std::set<std::tuple<std::string, std::string, std::int64_t>> pools;
    std::set<std::string> names = node_names_;
    names.insert(excerpt_.nodes.front().name());
    for (const std::string& name : names) {
      for (const Device* device : inventory_.devices_on(node_called(name)).devices) {
        if (!in_a_class(*device)) continue;
        pools.emplace(device->id().driver, device->id().pool, device->slice().object.pool_generation());
        offered_.emplace(device->id(), device->taints().empty());
      }
    }
    for (const auto& [key, object] : evidence_.all(kube::kResourceSlices)) {
      const kube::ResourceSlice slice = object;
      if (pools.contains({slice.driver(), slice.pool(), slice.pool_generation()})) excerpt_.slices.push_back(slice);
    }
    if (excerpt_.bound()) return;
    for (const auto& [key, rule] : evidence_.all(kube::kDeviceTaintRules)) excerpt_.taint_rules.push_back(rule);
  }

  /// Whether the scenario's scheduler would allocate and reserve the claim as it was.
  bool is_routine(const kube::ResourceClaim& claim) const {
    if (!claim.allocated()) return !excerpt_.bound() || !pod_.active();
    const auto on_offer = [&](const kube::AllocatedDevice& device) {
      return offered_.contains(device.id()) && offered_.at(device.id()) && !device.json().has("bindingConditions");
    };
    return excerpt_.bound() && claim.has_finalizer(kube::kClaimFinalizer) && claim.reserved_for(pod_.uid()) &&
           std::ranges::all_of(claim.devices(), on_offer);
  }

  bool needs_hand() const {
    const auto is_hand_work = [&](const explain::Cause& cause) {
      const bool by_status = cause.link == Link::Mapping && cause.verdict.code != Code::ClaimNotNamed;
      return excerpt_.bound() && (by_status || cause.link <= Link::Reservation);
    };
    const std::string& scheduler = pod_.spec()["schedulerName"].str();
    const kube::ResourceClaim extended = usable_claim(pod_.extended_resource_claim()["resourceClaimName"].str());
    return std::ranges::any_of(excerpt_.causes, is_hand_work) || excerpt_.rejected() ||
           (excerpt_.bound() && pod_.active() && !scheduler.empty() && scheduler != "default-scheduler") ||
           (extended && fakes::scheduler::extended_claim_owner(extended).empty()) ||
           !std::ranges::all_of(wanted_, [&](const kube::ResourceClaim& claim) { return is_routine(claim); });
  }

  void select_claims() {
    const auto add_once = [](auto& objects, const kube::Object& object) {
      if (object && std::ranges::count(objects, object.name(), &kube::Object::name) == 0) objects.emplace_back(object);
    };
    for (const kube::PodClaim& entry : pod_.claims()) {
      const kube::ResourceClaim claim = usable_claim(entry.claim_name);
      const kube::Object source = template_of(entry);
      const bool made_again = claim ? !excerpt_.by_hand && source.spec()["spec"] == claim.spec() : !pod_.active();
      if (entry.claim_name.empty() || (source && made_again)) {
        add_once(excerpt_.templates, source);
        continue;
      }
      if (!claim && !pod_.active())
        throw InputError{{},
                         fmt::format("cannot import pod/{}: it has ended, and its claim {} is gone", pod_.key().str(),
                                     entry.claim_name)};
      excerpt_.named_entries.insert(entry.entry);
      add_once(excerpt_.claims, claim);
    }
    if (excerpt_.by_hand)
      add_once(excerpt_.claims, usable_claim(pod_.extended_resource_claim()["resourceClaimName"].str()));
  }

  void select_holders() {
    for (const auto& [key, object] : evidence_.all(kube::kResourceClaims)) {
      const kube::ResourceClaim claim = object;
      const auto in_the_way = [&](const kube::AllocatedDevice& device) {
        return !device.admin_access() && std::ranges::any_of(excerpt_.slices, [&](const kube::ResourceSlice& slice) {
          return slice.driver() == device.driver() && slice.pool() == device.pool();
        });
      };
      if (std::ranges::count(wanted_, claim) == 0 && std::ranges::any_of(claim.devices(), in_the_way))
        excerpt_.holders.push_back(claim);
    }
  }

  void select_neighbours() {
    for (const auto& [key, object] : evidence_.all(kube::kPods)) {
      const kube::Pod other = object;
      if (node_names_.contains(other.node_name()) && !other.finished()) excerpt_.neighbours.push_back(other);
    }
  }

  const explain::Evidence& evidence_;
  Excerpt& excerpt_;
  kube::Pod pod_;
  fakes::scheduler::Inventory inventory_;
  explain::Supply supply_;
  /// The pod's claims, with stand-ins for those that are yet to be made.
  std::vector<kube::ResourceClaim> wanted_;
  std::set<std::string> class_names_;
  std::set<std::string> node_names_;
  /// The devices of the selected classes and nodes, and whether each is free of taints.
  std::map<kube::DeviceId, bool> offered_;
};

}  // namespace

Excerpt Excerpt::of(const explain::Evidence& evidence, const kube::Pod& pod) {
  const explain::Explanation seen = explain::Explainer(evidence).explain(pod);
  const std::vector<explain::Cause> causes = seen.causes();
  if (std::ranges::count(seen.chains, explain::Way::Volume, &explain::Chain::way) > 0)
    throw InputError{
        {}, fmt::format("cannot import pod/{}: it waits for a volume, and imports leave volumes out", pod.key().str())};
  const explain::CheckedLink* gap = seen.gap();
  const bool lacks_objects = gap != nullptr && gap->link <= Link::Reservation && !pod.claims().empty();
  if (causes.empty() && (lacks_objects || (gap != nullptr && pod.node_name().empty()))) {
    throw InputError{{},
                     fmt::format("cannot import pod/{}: {}; add the output of: {}", pod.key().str(),
                                 gap->verdict.summary, gap->verdict.command)};
  }
  const auto is_only_reported = [](const explain::Chain& chain) {
    const auto has_error = [](const explain::CheckedLink& each) { return !each.verdict.error.empty(); };
    return chain.broken() && (chain.links.size() == 1 ||
                              (chain.way == explain::Way::DevicePlugin && std::ranges::any_of(chain.links, has_error)));
  };
  const bool made_up = !causes.empty() && (gap != nullptr || evidence.is_partial(kube::kPods, pod.key()) ||
                                           std::ranges::any_of(seen.chains, is_only_reported));
  const explain::Evidence whole = made_up ? with_stand_ins(evidence, seen) : evidence;

  Excerpt excerpt{.explanation = made_up ? explain::Explainer(whole).explain(whole.find(kube::kPods, pod.key())) : seen,
                  .minor_version = evidence.minor_version(),
                  .has_stand_ins = made_up && (lacks_objects || evidence.is_partial(kube::kPods, pod.key()))};
  excerpt.causes = excerpt.explanation.causes();
  Selection(whole, excerpt).select();
  return excerpt;
}

bool Excerpt::assumes(Code code) const {
  const explain::CheckedLink* suspect = explanation.suspect();
  return cause(code) != nullptr || (causes.empty() && suspect != nullptr && suspect->verdict.code == code);
}

bool Excerpt::rejected() const {
  const auto is_rejection = [](const explain::Cause& each) {
    return !each.resource.empty() && each.link <= Link::Plugin;
  };
  return bound() && std::ranges::any_of(causes, is_rejection);
}

std::set<std::string> Excerpt::drivers() const {
  std::set<std::string> names;
  for (const kube::ResourceSlice& slice : slices) names.insert(slice.driver());
  for (const kube::ResourceClaim& claim : claims) {
    for (const std::string& name : explain::drivers_of(claim)) names.insert(name);
  }
  for (const explain::Cause& each : causes) names.insert(each.verdict.drivers.begin(), each.verdict.drivers.end());
  if (names.empty() && cause(Code::NriRefused) != nullptr) names.insert("nri.example.com");
  return names;
}

const explain::Cause* Excerpt::cause(Code code) const {
  const auto found = std::ranges::find(causes, code, [](const explain::Cause& each) { return each.verdict.code; });
  return found == causes.end() ? nullptr : &*found;
}

bool Excerpt::crowded() const {
  return std::ranges::any_of(causes, [](const explain::Cause& each) { return each.verdict.crowded; });
}

}  // namespace fauxlet::sim::importing
