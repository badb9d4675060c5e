#include "fakes/host/call_details.hpp"

#include <array>

#include "src/plugin/calls.hpp"

namespace fauxlet::fakes::host {
namespace {

constexpr std::array kAccessModeNames = {"UNKNOWN",
                                         "SINGLE_NODE_WRITER",
                                         "SINGLE_NODE_READER_ONLY",
                                         "MULTI_NODE_READER_ONLY",
                                         "MULTI_NODE_SINGLE_WRITER",
                                         "MULTI_NODE_MULTI_WRITER",
                                         "SINGLE_NODE_SINGLE_WRITER",
                                         "SINGLE_NODE_MULTI_WRITER"};

}  // namespace

void describe(CallStarted& call, const std::vector<plugin::ClaimRef>& claims) {
  for (const plugin::ClaimRef& claim : claims) call.claims.push_back(claim.name);
}

void describe(CallStarted& call, const plugin::CsiStageRequest& request) {
  Json context = Json::map_of(request.volume_context);
  context.erase("csi.storage.k8s.io/serviceAccount.tokens");
  call.request =
      Json::map({{"accessMode", kAccessModeNames.at(static_cast<std::size_t>(request.capability.access_mode))},
                 {"block", request.capability.block},
                 {"fsType", request.capability.fs_type},
                 {"mountFlags", Json::list_from(request.capability.mount_flags)},
                 {"publishContext", Json::map_of(request.publish_context)},
                 {"stagingPath", request.staging_path},
                 {"volume", request.volume_id},
                 {"volumeContext", context}});
}

void describe(CallStarted& call, const plugin::CsiPublishRequest& request) {
  describe(call, request.volume);
  call.request.set("targetPath", request.target_path).set("readOnly", request.read_only);
}

void describe(CallStarted& call, const plugin::CsiVolumePath& place) {
  const bool staged = call.method == plugin::method_of(plugin::kNodeUnstageVolume.path);
  call.request = Json::map({{staged ? "stagingPath" : "targetPath", place.path}, {"volume", place.volume_id}});
}

}  // namespace fauxlet::fakes::host
