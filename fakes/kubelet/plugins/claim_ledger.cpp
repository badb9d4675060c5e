#include "fakes/kubelet/plugins/claim_ledger.hpp"

#include <utility>

namespace fauxlet::fakes::kubelet {

Json to_checkpoint(const ClaimLedger& ledger) {
  Json claims = Json::list();
  for (const auto& [key, claim] : ledger) {
    Json drivers = Json::map();
    for (const auto& [driver, devices] : claim.drivers) {
      Json listed = Json::list();
      for (const HeldDevice& device : devices) {
        Json entry = Json::map({{"pool", device.pool},
                                {"device", device.device},
                                {"requests", Json::list_from(device.requests)},
                                {"cdiIDs", Json::list_from(device.cdi_ids)}});
        if (!device.share_id.empty()) entry.set("shareID", device.share_id);
        listed.push(std::move(entry));
      }
      drivers.set(driver, std::move(listed));
    }
    claims.push(Json::map({{"namespace", key.ns},
                           {"name", key.name},
                           {"uid", claim.uid},
                           {"pods", Json::list_from(claim.pod_uids)},
                           {"drivers", std::move(drivers)}}));
  }
  return Json::map({{"claims", std::move(claims)}});
}

ClaimLedger claims_from_checkpoint(const Json& checkpoint) {
  ClaimLedger ledger;
  for (const Json& entry : checkpoint["claims"].items()) {
    HeldClaim& claim = ledger[{entry["namespace"].str(), entry["name"].str()}];
    claim.uid = entry["uid"].str();
    for (const Json& pod_uid : entry["pods"].items()) claim.pod_uids.insert(pod_uid.str());
    for (const auto& [driver, listed] : entry["drivers"].members()) {
      std::vector<HeldDevice>& devices = claim.drivers[driver];
      for (const Json& device : listed.items()) {
        devices.push_back(
            {{device["pool"].str(), device["device"].str(), device["requests"].strings(), device["cdiIDs"].strings()},
             device["shareID"].str()});
      }
    }
  }
  return ledger;
}

}  // namespace fauxlet::fakes::kubelet
