#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/explain/reading/collection.hpp"
#include "sim/explain/subject.hpp"
#include "sim/explain/supply.hpp"

namespace fauxlet::sim::explain {

void assume_classes(Reading& reading) {
  Evidence& evidence = reading.evidence;
  if (evidence.covers(kube::kDeviceClasses)) return;
  std::set<std::string> wanted;
  for (const auto& [key, pod] : evidence.all(kube::kPods)) {
    const Subject subject(evidence, pod);
    const Complaint::Kind said = Complaint::of(subject.scheduler_message()).kind;
    if (said != Complaint::Kind::CannotAllocate && said != Complaint::Kind::SelectorFails) continue;
    for (const kube::PodClaim& entry : subject.pod.claims()) {
      const kube::Object claim = evidence.find(kube::kResourceClaims, {key.ns, entry.claim_name});
      const kube::Object origin = evidence.find(kube::kResourceClaimTemplates, {key.ns, entry.template_name});
      for (const Json& request : (claim ? claim.spec() : origin.spec()["spec"])["devices"]["requests"].items()) {
        for (const Json& way : ways_to_meet(request)) wanted.insert(way["deviceClassName"].str());
      }
    }
  }
  for (const auto& [key, slice] : evidence.all(kube::kResourceSlices)) {
    const std::string& driver = slice.spec()["driver"].str();
    if (wanted.erase(driver) == 0 || evidence.find(kube::kDeviceClasses, {"", driver})) continue;
    kube::Object assumed(kube::kDeviceClasses, {"", driver});
    const Json selector = Json().set_at({"cel", "expression"}, fmt::format("device.driver == '{}'", driver));
    assumed.edit().set_at({"spec", "selectors"}, Json::list({selector}));
    evidence.add_partial(kube::kDeviceClasses, assumed);
    reading.notes.push_back(
        fmt::format("DeviceClass {} is taken to select all devices of the driver of that name; to be sure, add: {}",
                    driver, collect_command({&kube::kDeviceClasses})));
  }
}

}  // namespace fauxlet::sim::explain
