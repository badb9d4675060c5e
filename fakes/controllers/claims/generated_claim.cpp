#include "fakes/controllers/claims/generated_claim.hpp"

#include <string>

#include "fakes/platform/claim_owner.hpp"
#include "fauxlet/core/random.hpp"

namespace fauxlet::fakes::controllers {
namespace {

/// Long names are cut in proportion, so that both stay recognisable within 63 characters.
std::string claim_name_prefix(const std::string& pod, const std::string& entry) {
  constexpr std::size_t kLongest = 57;
  const std::size_t length = pod.size() + entry.size() + 2;
  if (length <= kLongest) return pod + "-" + entry + "-";
  return pod.substr(0, pod.size() * kLongest / length) + "-" + entry.substr(0, entry.size() * kLongest / length);
}

}  // namespace

kube::ResourceClaim generate_claim(const kube::Pod& pod, const kube::PodClaim& entry,
                                   const kube::Object& claim_template, int attempt, int minor_version) {
  const std::string prefix = claim_name_prefix(pod.name(), entry.entry);
  Random random(attempt, pod.uid() + "/" + entry.entry + "/" + entry.claim_name);
  kube::ResourceClaim claim = kube::Object(kube::kResourceClaims, {pod.ns(), prefix + random.name_suffix(5)});
  Json& metadata = claim.edit().edit("metadata");
  metadata.set("generateName", prefix);
  for (const char* field : {"labels", "annotations"}) {
    const Json& value = claim_template.spec()["metadata"][field];
    if (!value.empty()) metadata.set(field, value);
  }
  claim.set_annotation(kube::kPodClaimNameAnnotation, entry.entry);
  set_claim_owner(claim, pod, minor_version);
  claim.edit().set("spec", claim_template.spec()["spec"]);
  return claim;
}

bool is_generated_for(const kube::Object& claim, const kube::Pod& pod, const kube::PodClaim& entry) {
  return claim.controlled_by(pod) && claim.annotations()[kube::kPodClaimNameAnnotation] == entry.entry;
}

}  // namespace fauxlet::fakes::controllers
