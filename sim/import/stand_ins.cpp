#include "sim/import/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/explain/subject.hpp"
#include "sim/explain/supply.hpp"

namespace fauxlet::sim::importing {
namespace {

using explain::Code;
using explain::Complaint;
using explain::Link;

class StandIns {
 public:
  StandIns(explain::Evidence& evidence, const explain::Explanation& explanation, explain::Cause cause)
      : evidence_(evidence),
        pod_(explanation.pod),
        cause_(std::move(cause)),
        said_(Complaint::of(cause_.verdict.error)) {
    const auto is_of_plugin = [](const explain::Chain& chain) {
      return chain.broken() && chain.way == explain::Way::DevicePlugin;
    };
    by_plugin_ = std::ranges::any_of(explanation.chains, is_of_plugin);
  }

  void add() {
    complete_pod();
    if (by_plugin_) {
      add_resource();
    } else if (cause_.link != Link::Mapping) {
      add_claims();
    }
    evidence_.add_partial(kube::kPods, pod_);
  }

 private:
  std::vector<Json>& containers() { return pod_.edit().edit_at({"spec", "containers"}).edit_items(); }

  Json& failing_container() {
    const std::string name = cause_.containers.empty() ? "" : cause_.containers.front();
    if (!pod_.spec()["initContainers"].item_with("name", name).is_null())
      return *std::ranges::find(pod_.edit().edit_at({"spec", "initContainers"}).edit_items(), name, name_of_container);
    const auto found = std::ranges::find(containers(), name, name_of_container);
    return found == containers().end() ? containers().front() : *found;
  }

  static std::string name_of_container(const Json& container) { return container["name"].str(); }

  void complete_pod() {
    if (pod_.uid().empty()) pod_.edit().set_at({"metadata", "uid"}, uid_in_claims());
    if (pod_.containers().empty()) {
      const explain::Subject subject(evidence_, pod_);
      const auto named = std::ranges::find_if_not(subject.events, &std::string::empty, &explain::Event::container);
      const std::string& known = pod_.status()["containerStatuses"].item(0)["name"].str();
      const std::string name = !known.empty() ? known : named != subject.events.end() ? named->container : "main";
      containers().push_back(Json::map({{"name", name}}));
      if (pod_.status().has("containerStatuses"))
        pod_.edit().edit_at({"status", "containerStatuses"}).edit_items().front().set("name", name);
    }
    for (Json& container : containers()) {
      if (container["image"].empty()) container.set("image", "app");
    }
    if (pod_.node_name() == explain::kUnnamedNode) pod_.edit().set_at({"spec", "nodeName"}, "n1");
    if (cause_.link == Link::Teardown && !pod_.deleting())
      pod_.edit().set_at({"metadata", "deletionTimestamp"}, format_time(Time()));
  }

  std::string uid_in_claims() const {
    for (const kube::ResourceClaim& claim : explain::Subject(evidence_, pod_).claims()) {
      const Json& consumer = claim.status()["reservedFor"].item_with("name", pod_.name());
      if (consumer.has("uid")) return consumer["uid"].str();
    }
    return "stand-in";
  }

  void add_resource() {
    const std::string resource = !cause_.resource.empty() ? cause_.resource : "example.com/device";
    if (!pod_.requests().contains(resource)) {
      for (const std::string_view side : {"requests", "limits"})
        failing_container().set_at({"resources", side, resource}, "1");
    }
    if (!pod_.node_name().empty() || cause_.verdict.error.empty()) return;
    // Only the scheduler's word is known, so the node offers nothing.
    for (const auto& [key, node] : explain::Evidence::Objects(evidence_.all(kube::kNodes))) {
      kube::Object empty = node;
      empty.edit().set_at({"status", "allocatable", resource}, "0");
      evidence_.add_partial(kube::kNodes, empty);
    }
  }

  std::string driver() const {
    if (!cause_.verdict.drivers.empty()) return cause_.verdict.drivers.front();
    const auto id = cdi::DeviceId::parse(said_.cdi_ids().empty() ? "" : said_.cdi_ids().front());
    const std::string vendor = id ? id->kind.substr(0, id->kind.find('/')) : "";
    return kube::is_dns_subdomain(vendor) ? vendor : "driver.example.com";
  }

  /// The class and the slice for a selector that reads an attribute which the device lacks.
  Json failing_selector() {
    static const Regex kKey = Regex::of(R"(no such key: (\w+))");
    const std::vector<std::string> key = kKey.groups(said_.text);
    const std::string expression =
        fmt::format("device.attributes['{}']['{}'] == 1", driver(), key.empty() ? "absent" : key[1]);
    kube::Object slice(kube::kResourceSlices, {"", "stand-in"});
    slice.edit().set("spec",
                     Json::map({{"driver", driver()},
                                {"allNodes", true},
                                {"pool", Json::map({{"name", "pool"}, {"generation", 1}, {"resourceSliceCount", 1}})},
                                {"devices", Json::list({Json::map({{"name", "dev-0"}})})}}));
    evidence_.add(kube::kResourceSlices, slice);
    evidence_.add(kube::kDeviceClasses, kube::Object(kube::kDeviceClasses, {"", driver()}));
    return Json::list({Json().set_at({"cel", "expression"}, expression)});
  }

  kube::ResourceClaim claim_called(const std::string& name, const Json& known_spec) {
    const Code code = cause_.verdict.code;
    kube::Object claim(kube::kResourceClaims, {pod_.ns(), name});
    Json way = Json::map({{"deviceClassName", code == Code::ClassMissing ? said_.name : driver()}});
    if (code == Code::SelectorError) way.set("selectors", failing_selector());
    const Json request = Json::map({{"name", "device"}, {"exactly", way}});
    const bool usable = !known_spec["devices"]["requests"].empty() && code != Code::SelectorError;
    claim.edit().set("spec", usable ? known_spec : Json().set_at({"devices", "requests"}, Json::list({request})));
    claim.edit().set("status", Json::map());
    if (cause_.link <= Link::Allocation) return claim;

    for (const Json& each : Json(claim.spec()["devices"]["requests"]).items()) {
      const std::string& first = each["firstAvailable"].item(0)["name"].str();
      const Json result = Json::map({{"request", each["name"].str() + (first.empty() ? "" : "/" + first)},
                                     {"driver", driver()},
                                     {"pool", "stand-in"},
                                     {"device", fmt::format("dev-{}", devices_++)}});
      claim.edit().edit_at({"status", "allocation", "devices", "results"}).push(result);
    }
    if (cause_.link > Link::Reservation) {
      const Json consumer = Json::map({{"resource", "pods"}, {"name", pod_.name()}, {"uid", pod_.uid()}});
      claim.edit().edit_at({"status", "reservedFor"}).push(consumer);
    }
    return claim;
  }

  void add_entry() {
    const bool names_claim = said_.kind != Complaint::Kind::Unregistered &&
                             said_.kind != Complaint::Kind::ClassMissing &&
                             said_.stage() <= Complaint::Stage::Preparing && kube::is_dns_subdomain(said_.name);
    const std::string_view field =
        cause_.verdict.code == Code::TemplateMissing ? "resourceClaimTemplateName" : "resourceClaimName";
    pod_.edit()
        .edit_at({"spec", "resourceClaims"})
        .push(Json::map({{"name", "device"}, {field, names_claim ? said_.name : "device"}}));
    failing_container().edit_at({"resources", "claims"}).push(Json::map({{"name", "device"}}));
  }

  void add_claims() {
    if (pod_.claims().empty() && pod_.extended_resource_claim().is_null()) add_entry();
    if (cause_.link == Link::Claim) return;
    add_unknown_claims();
    if (cause_.verdict.code != Code::NoSlices) return;
    for (const kube::ResourceClaim& claim : explain::Subject(evidence_, pod_).claims()) {
      for (const Json& request : claim.requests()) {
        for (const Json& way : explain::ways_to_meet(request)) {
          const kube::Key name{"", way["deviceClassName"].str()};
          if (!evidence_.find(kube::kDeviceClasses, name))
            evidence_.add(kube::kDeviceClasses, kube::Object(kube::kDeviceClasses, name));
        }
      }
    }
  }

  void add_unknown_claims() {
    const std::vector<kube::PodClaim> entries = pod_.claims();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const kube::PodClaim& entry = entries[index];
      const kube::ResourceClaim known = evidence_.find(kube::kResourceClaims, {pod_.ns(), entry.claim_name});
      const bool lacks_selector = cause_.verdict.code == Code::SelectorError && !cause_.verdict.error.empty();
      if (known && !lacks_selector && (cause_.link <= Link::Allocation || known.allocated())) continue;
      const bool names_claim =
          said_.kind == Complaint::Kind::ClaimRefused || said_.kind == Complaint::Kind::NotReserved;
      const std::string name = !entry.claim_name.empty()   ? entry.claim_name
                               : names_claim && index == 0 ? said_.name
                                                           : entry.entry;
      const kube::Object origin = evidence_.find(kube::kResourceClaimTemplates, {pod_.ns(), entry.template_name});
      evidence_.add_partial(kube::kResourceClaims, claim_called(name, known ? known.spec() : origin.spec()["spec"]));
      pod_.edit().edit_at({"spec", "resourceClaims"}).edit_items()[index] =
          Json::map({{"name", entry.entry}, {"resourceClaimName", name}});
    }
  }

  explain::Evidence& evidence_;
  kube::Pod pod_;
  explain::Cause cause_;
  Complaint said_;
  bool by_plugin_ = false;
  int devices_ = 0;
};

}  // namespace

explain::Evidence with_stand_ins(explain::Evidence evidence, const explain::Explanation& explanation) {
  const std::vector<explain::Cause> causes = explanation.causes();
  const auto stopping = std::ranges::find_if(causes, &explain::Cause::stops_pod);
  StandIns(evidence, explanation, stopping == causes.end() ? causes.front() : *stopping).add();
  evidence.assume_complete();
  return evidence;
}

}  // namespace fauxlet::sim::importing
