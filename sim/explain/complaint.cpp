#include "sim/explain/complaint.hpp"

#include <utility>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {
namespace {

struct Wording {
  Wording(Complaint::Kind meaning, std::string_view pattern) : kind(meaning), regex(Regex::of(pattern)) {}

  Complaint::Kind kind;
  /// Its first group is the name, and its second the detail.
  Regex regex;
};

/// The wordings of Kubernetes 1.31 to 1.37, containerd, CRI-O, runc, crun and the CDI and NRI libraries. The first
/// that matches counts, so those that quote a plugin's own words come before those that the words might resemble.
const std::vector<Wording>& wordings() {
  using enum Complaint::Kind;
  static const std::vector<Wording> kWordings = {
      {UnprepareFails, R"(unprepare dynamic resources.*(?:driver|plugin name) (\S+) (?:is not registered|not found))"},
      {UnprepareFails, R"(NodeUnprepareResources?(?: failed| skipped|: )|unprepare dynamic resources)"},
      {ClaimRefused, R"(NodePrepareResources? failed for (?:ResourceClaim|claim) (?:[^\s/]+/)?(\S+): (.*))"},
      {ClaimsOmitted, R"(NodePrepareResources (?:skipped|left out))"},
      {CallFails, R"(NodePrepareResources?(?: failed)?: ()(?:rpc error: code = \w+ desc = )?(.*))"},
      {Unregistered, R"((?:DRA driver|plugin name) (\S+) (?:is not registered|not found in the list))"},
      {NotReserved, R"(is not allowed to use (?:ResourceClaim|resource claim) ([^\s(]+))"},
      {NotAllocated, R"((?:ResourceClaim|claim info for claim) (?:[^\s/]+/)?([^\s:]+):? (?:is )?not allocated)"},
      {ClaimGone, R"(fetch ResourceClaim ([^\s:]+).*not found)"},
      {ClaimUnreadable, R"(fetch ResourceClaim ([^\s:]+)[^:]*: (.*))"},
      {ClaimNotMade, R"(ResourceClaim not created yet|was not created for pod)"},
      {KubeletState, R"(ResourceClaim with same name (\S+) and|checkpoint ResourceClaim)"},
      {CallFails, R"(prepare dynamic resources: ()(?:prepare dynamic resources: )?(.*))"},

      {PluginUnavailable, R"(cannot allocate (?:unregistered|unhealthy) devices? ([\w./-]*\w))"},
      {TooFewDevices, R"(requested number of devices unavailable for ([\w./-]*\w))"},
      {TooFewDevices, R"(Node didn't have enough resource: ([\w.-]+/[\w.-]*\w))"},
      {AllocateFails, R"(Allocate failed due to ()(?:.*?rpc error: code = \w+ desc = )?(.*?)(?:, which is unexp|$))"},

      {NriPluginMissing, R"re(required plugins? "([^"]*)".* not present)re"},
      {NriRefuses, R"((?:NRI adjustment for container|NRI RunPodSandbox failed|NRI container start failed|)"
                   R"(NRI-adjust container Spec|annotations in NRI adjustment): ())"
                   R"((?:rpc error: code = \w+ desc = )?(.*))"},
      {NriRefuses, R"re(()(validator "[^"]*" rejected container adjustment.*|plugins "[^"]*" and "[^"]*" both .*))re"},
      {SpecTooNew, R"re(failed to load CDI Spec[^"]*(?:"([^"]*)")?.*invalid version "([^"]*)")re"},
      {SpecInvalid, R"re(failed to load CDI Spec (?:failed to \w+ CDI Spec "([^"]*)"[:,] )?(.*))re"},
      {SpecConflict, R"re(conflicting device "([^"]*)" \(specs ([^)]*)\))re"},
      {Unresolvable, R"(unresolvable CDI devices ()((?:[^\s,"]+,\s*)*[^\s,"]+))"},
      {CdiDisabled, R"(CDI support is explicitly disabled)"},
      {DeviceNodeMissing, R"re(failed to stat CDI host device "([^"]*)")re"},
      {EditsFail, R"(CDI device injection failed|failed to inject CDI devices)"},
      {HookFails, R"((?:error running|[Rr]unning) (?:(\w+) )?hook #?\d+:*(?: error running hook:)? *(.*))"},
      {HookFails, R"(error executing hook ()(.*))"},
      {MountFails, R"re(error mounting "([^"]*)" to rootfs at "([^"]*)")re"},
      {MountFails,
       R"((?:failed to generate spec: l?stat|custom device "?|is not a valid device: l?stat) ?(/dev/[^\s":]+))"},

      {TemplateMissing, R"re(resource claim template "([^"]*)".*not found)re"},
      {ClaimUnknown, R"re(could not find ResourceClaim "(?:[^"/]*/)?([^"]*)")re"},
      {ClaimUnknown, R"re(resourceclaims?\.resource\.k8s\.io "([^"]*)" not found)re"},
      {ClassMissing, R"(device class (\S+) does not exist)"},
      {SelectorFails, R"(claim (?:[^\s/]+/)?(\S+): selector #\d+|class \S+: selector #\d+)"},
      {CannotAllocate, R"(cannot allocate all claims)"},
      {Insufficient, R"(Insufficient ([\w.-]+/[\w.-]*\w))"},
  };
  return kWordings;
}

}  // namespace

Complaint Complaint::of(std::string text) {
  if (text.empty()) return {};
  const std::string line = replace_all(text, "\n", " ");
  for (const Wording& wording : wordings()) {
    std::vector<std::string> groups = wording.regex.groups(line);
    if (groups.empty()) continue;
    groups.resize(3);
    return {wording.kind, std::move(text), std::move(groups[1]), std::move(groups[2])};
  }
  return {.text = std::move(text)};
}

Complaint::Stage Complaint::stage() const {
  if (kind >= Kind::UnprepareFails) return Stage::Teardown;
  if (kind >= Kind::SpecTooNew) return Stage::Specs;
  if (kind >= Kind::Unresolvable) return Stage::Container;
  if (kind >= Kind::ClaimGone) return Stage::Preparing;
  if (kind >= Kind::PluginUnavailable) return Stage::Admission;
  if (kind >= Kind::ClaimUnknown) return Stage::Scheduling;
  return kind == Kind::TemplateMissing ? Stage::Claims : Stage::None;
}

bool Complaint::at_start() const {
  static const Regex kStart =
      Regex::of("OCI runtime (create|start) failed|create containerd task|container start failed");
  return kStart.search(text);
}

std::vector<std::string> Complaint::cdi_ids() const {
  std::vector<std::string> ids;
  for (const std::string& part : split(kind == Kind::Unresolvable ? detail : "", ',')) {
    const std::string_view id = trim(part);
    // An ID ends in a letter or a digit, so what follows those belongs to the text around it.
    ids.emplace_back(id.substr(0, id.find_last_not_of(":.;'`)]\\") + 1));
  }
  return ids;
}

}  // namespace fauxlet::sim::explain
