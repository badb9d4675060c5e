#include "fakes/kubelet/volumes/csi_requests.hpp"

#include <fmt/format.h>

#include "fakes/platform/csi_names.hpp"
#include "fakes/platform/outside.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

using plugin::CsiAccessMode;
using plugin::CsiNodeCapability;

plugin::CsiMap to_csi_map(const Json& texts) {
  plugin::CsiMap map;
  for (const auto& [key, value] : texts.members()) map[key] = value.str();
  return map;
}

/// Only the first of a volume's modes counts.
CsiAccessMode access_mode_of(const PodVolume& wanted, const plugin::CsiNodeCapabilities& capabilities) {
  const Json& mode = wanted.volume.spec()["accessModes"].item(0);
  if (mode == "ReadOnlyMany") return CsiAccessMode::MultiNodeReaderOnly;
  if (mode == "ReadWriteMany") return CsiAccessMode::MultiNodeMultiWriter;
  if (!capabilities.contains(CsiNodeCapability::SingleNodeMultiWriter)) return CsiAccessMode::SingleNodeWriter;
  return mode == "ReadWriteOncePod" ? CsiAccessMode::SingleNodeSingleWriter : CsiAccessMode::SingleNodeMultiWriter;
}

/// `field` is "nodeStageSecretRef" or "nodePublishSecretRef".
Task<Result<plugin::CsiMap>> read_csi_secret(kube::Client& api, PodVolume wanted, std::string_view field) {
  const Json reference = wanted.csi()[field];
  plugin::CsiMap secrets;
  if (reference.is_null()) co_return secrets;
  const kube::Key key{wanted.volume ? reference["namespace"].str() : wanted.pod.ns(), reference["name"].str()};
  const auto secret = co_await api.get(kube::kSecrets, key);
  if (!secret) {
    co_return Error{
        fmt::format("fetching N{} {} failed: kubernetes.io/csi: failed to find the secret {} in the namespace "
                    "{} with error: {}",
                    field.substr(1), key.str(), key.name, key.ns, secret.error().message)};
  }
  for (const auto& [name, value] : secret->json()["data"].members())
    secrets[name] = decode_base64(value.str()).value_or("");
  co_return secrets;
}

/// The status of a TokenRequest. Without a server that could check it, a token only names its account.
Task<kube::ApiResult<Json>> request_pod_token(Context& context, kube::Pod pod, Json asked) {
  const std::string account = pod.spec()["serviceAccountName"].str();
  const std::int64_t seconds = asked["expirationSeconds"].integer(3600);
  if (context.platform.outside() == nullptr || !context.platform.outside()->runs_programs()) {
    co_return Json::map({{"expirationTimestamp", format_time(context.executor.now() + from_seconds(seconds))},
                         {"token", fmt::format("system:serviceaccount:{}:{}", pod.ns(), account)}});
  }
  const Json bound = Json::map({{"apiVersion", "v1"}, {"kind", "Pod"}, {"name", pod.name()}, {"uid", pod.uid()}});
  Json spec = Json::map({{"boundObjectRef", bound}, {"expirationSeconds", seconds}});
  if (!asked["audience"].empty()) spec.set("audiences", Json::list({asked["audience"]}));
  const kube::Request request{
      .verb = kube::Verb::Create,
      .resource = kube::kServiceAccounts,
      .key = {pod.ns(), account},
      .subresource = "token",
      .body = Json::map({{"apiVersion", "authentication.k8s.io/v1"}, {"kind", "TokenRequest"}, {"spec", spec}})};
  const auto reply = co_await context.api.send(request);
  if (!reply) co_return reply.error();
  co_return reply->body["status"];
}

void add_pod_info(plugin::CsiMap& context, const PodVolume& wanted) {
  context["csi.storage.k8s.io/pod.name"] = wanted.pod.name();
  context["csi.storage.k8s.io/pod.namespace"] = wanted.pod.ns();
  context["csi.storage.k8s.io/pod.uid"] = wanted.pod.uid();
  context["csi.storage.k8s.io/serviceAccount.name"] = wanted.pod.spec()["serviceAccountName"].str();
  context["csi.storage.k8s.io/ephemeral"] = wanted.volume ? "false" : "true";
}

}  // namespace

std::string csi_handle_of(const PodVolume& wanted) {
  return wanted.volume ? wanted.csi()["volumeHandle"].str() : inline_volume_handle(wanted.pod.uid(), wanted.name());
}

Result<> check_lifecycle_mode(const PodVolume& wanted, const kube::Object& driver) {
  const char* const mode = wanted.volume ? "Persistent" : "Ephemeral";
  const Json& modes = driver.spec()["volumeLifecycleModes"];
  if (driver ? modes.contains(mode) : static_cast<bool>(wanted.volume)) return {};
  std::vector<std::string> quoted;
  for (const Json& each : modes.items()) quoted.push_back(quote(each.str()));
  return Error{fmt::format("volume mode {} not supported by driver {} ({})", quote(mode), wanted.csi()["driver"].str(),
                           driver ? "only supports [" + join(quoted, " ") + "]" : "no CSIDriver object")};
}

plugin::CsiStageRequest describe_volume(const PodVolume& wanted, const plugin::CsiNodeCapabilities& capabilities,
                                        const kube::Object& attachment) {
  plugin::CsiStageRequest request{.volume_id = csi_handle_of(wanted),
                                  .capability = {access_mode_of(wanted, capabilities), wanted.block()},
                                  .volume_context = to_csi_map(wanted.csi()["volumeAttributes"]),
                                  .publish_context = to_csi_map(attachment.status()["attachmentMetadata"])};
  if (wanted.volume && capabilities.contains(CsiNodeCapability::StageUnstageVolume)) {
    request.staging_path = wanted.block()
                               ? fmt::format("{}/volumeDevices/staging/{}", kCsiDirectory, wanted.name())
                               : csi_volume_directory(wanted.csi()["driver"].str(), request.volume_id) + "/globalmount";
  }
  if (wanted.block()) return request;
  request.capability.fs_type = wanted.csi()["fsType"].str();
  request.capability.mount_flags = wanted.volume.spec()["mountOptions"].strings();
  const Json& group = wanted.pod.spec()["securityContext"]["fsGroup"];
  if (!group.is_null() && capabilities.contains(CsiNodeCapability::VolumeMountGroup))
    request.capability.mount_group = group.dump();
  return request;
}

Task<Result<plugin::CsiStageRequest>> stage_request(Context& context, PodVolume wanted,
                                                    plugin::CsiStageRequest common) {
  auto secrets = co_await read_csi_secret(context.api, wanted, "nodeStageSecretRef");
  if (!secrets) co_return secrets.error();
  common.secrets = std::move(*secrets);
  co_return common;
}

Task<Result<plugin::CsiPublishRequest>> publish_request(Context& context, PodVolume wanted, kube::Object driver,
                                                        plugin::CsiStageRequest common) {
  auto secrets = co_await read_csi_secret(context.api, wanted, "nodePublishSecretRef");
  if (!secrets) co_return secrets.error();
  common.secrets = std::move(*secrets);
  if (driver.spec()["podInfoOnMount"].boolean()) add_pod_info(common.volume_context, wanted);
  Json tokens;
  for (const Json& asked : driver.spec()["tokenRequests"].items()) {
    const auto token = co_await request_pod_token(context, wanted.pod, asked);
    if (!token) co_return Error{"failed to get service account token attributes: " + token.error().message};
    tokens.set(asked["audience"].str(), *token);
  }
  if (!tokens.is_null()) common.volume_context["csi.storage.k8s.io/serviceAccount.tokens"] = tokens.dump();
  const std::string target =
      wanted.block() ? fmt::format("{}/volumeDevices/publish/{}/{}", kCsiDirectory, wanted.name(), wanted.pod.uid())
                     : wanted.directory("csi") + "/mount";
  co_return plugin::CsiPublishRequest{std::move(common), target, wanted.read_only()};
}

}  // namespace fauxlet::fakes::kubelet
