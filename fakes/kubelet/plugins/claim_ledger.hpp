#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fakes/platform/records.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::kubelet {

struct HeldDevice : PreparedDevice {
  std::string share_id;
};

/// A claim that a driver may have been asked to prepare, and so must be asked to unprepare.
struct HeldClaim {
  std::string uid;
  std::set<std::string> pod_uids;
  /// Has every driver of the claim's allocation, with the devices that it has returned.
  std::map<std::string, std::vector<HeldDevice>> drivers;
  /// Not part of the checkpoint: a new kubelet cannot know whether the node has rebooted.
  bool prepared = false;
};

using ClaimLedger = std::map<kube::Key, HeldClaim>;

Json to_checkpoint(const ClaimLedger& ledger);
ClaimLedger claims_from_checkpoint(const Json& checkpoint);

}  // namespace fauxlet::fakes::kubelet
