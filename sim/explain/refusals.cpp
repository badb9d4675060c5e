#include "sim/explain/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::sim::explain {
namespace {

/// The runtime words the failure of a volume's mount in the same way.
bool is_mount_of_device(const Subject& subject, const Json& container, const Complaint& refusal) {
  const bool by_kubelet = contains(refusal.name, "/pods/") || contains(refusal.name, "/sandboxes/");
  if (!refusal.name.starts_with('/') || by_kubelet) return false;
  if (!container["volumeMounts"].item_with("mountPath", refusal.detail).is_null()) return false;
  const auto is_device = [](const Json::Member& request) { return kube::is_extended_resource(request.key); };
  return !container["resources"]["claims"].empty() ||
         std::ranges::any_of(container["resources"]["requests"].members(), is_device) ||
         subject.evidence.is_partial(kube::kPods, subject.pod.key());
}

std::optional<LinkStatus> stated_cause(const Subject& subject, const Json& container, const Complaint& refusal) {
  const std::string& node = subject.pod.node_name();
  const Fact said{"the runtime says", refusal.text};
  switch (refusal.kind) {
    case Complaint::Kind::CdiDisabled:
      return runtime_without_cdi(subject, said);
    case Complaint::Kind::DeviceNodeMissing:
    case Complaint::Kind::EditsFail:
      return LinkStatus::broken(
          Code::CdiSpecInvalid, "The runtime cannot apply the edits of the device's CDI spec.", {said},
          "Make the spec name only what the node has, or create what it names before preparing ends.");
    case Complaint::Kind::HookFails:
      return LinkStatus::broken(
          Code::HookFailed, "A hook that is to set up the container's devices fails, so the container cannot start.",
          {said},
          fmt::format("The hook runs on {} itself, not in the driver's container. Put its program at that path on the "
                      "node and remove what it objects to, or have the CDI spec written anew without it.",
                      node));
    case Complaint::Kind::MountFails:
      if (!is_mount_of_device(subject, container, refusal)) return std::nullopt;
      return LinkStatus::broken(
          Code::DeviceMountFailed,
          fmt::format("The runtime cannot give the container {}, which its device's CDI spec or plugin names.",
                      refusal.name),
          {said},
          fmt::format("Make sure that {} exists on {}, and that the mount has the option bind. If a driver's upgrade "
                      "has moved it, have the spec written anew.",
                      refusal.name, node));
    case Complaint::Kind::NriPluginMissing:
      return LinkStatus::broken(
          Code::NriRefused, fmt::format("The container requires the NRI plugin {}, which is away.", refusal.name),
          {said}, fmt::format("Get that plugin running on {}, and the kubelet tries again by itself.", node));
    case Complaint::Kind::NriRefuses:
      return LinkStatus::broken(Code::NriRefused, "An NRI plugin refused to let the container be created.", {said},
                                fmt::format("Remove what the plugin objects to; its log on {} says more.", node));
    default:
      return std::nullopt;
  }
}

}  // namespace

LinkStatus runtime_without_cdi(const Subject& subject, Fact proof) {
  return LinkStatus::broken(
      Code::RuntimeWithoutCdi,
      fmt::format("The runtime of {} has no CDI, so it gives the container none of its devices.",
                  subject.pod.node_name()),
      {std::move(proof)},
      "Use containerd 2, CRI-O 1.23 or later, or containerd 1.7 with enable_cdi = true. Then create the pod again.");
}

std::optional<LinkStatus> refusal_cause(const Subject& subject, const Json& container, const Complaint& refusal,
                                        const std::function<bool(const std::string&)>& concerns) {
  std::optional<LinkStatus> cause = stated_cause(subject, container, refusal);
  for (const std::string& id : refusal.cdi_ids()) {
    if (!cause && concerns(id)) cause = why_unresolvable(subject, container["name"].str(), id);
  }
  if (cause) cause->error = refusal.text;
  return cause;
}

}  // namespace fauxlet::sim::explain
