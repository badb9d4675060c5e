#include "src/admission/scc/constraints.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace fauxlet::admission::scc {

const kube::Resource kConstraints{"security.openshift.io", "v1", "securitycontextconstraints",
                                  "SecurityContextConstraints", false};

namespace {

std::int64_t volume_score(const Constraints& scc) {
  if (scc.allows_volume("hostPath") || scc.lists("volumes", "hostPath")) return 200'000;
  const auto is_harmless = [](const Json& type) {
    constexpr std::array kHarmless{"secret", "configMap", "emptyDir", "downwardAPI", "projected", "none"};
    return std::ranges::find(kHarmless, type.str()) != kHarmless.end();
  };
  return scc.json().has("volumes") && std::ranges::all_of(scc["volumes"].items(), is_harmless) ? 0 : 100'000;
}

std::int64_t strategy_score(std::string_view strategy) {
  if (strategy == "RunAsAny") return 40'000;
  if (strategy == "MustRunAsNonRoot") return 30'000;
  return strategy == "MustRunAsRange" ? 20'000 : 10'000;
}

std::int64_t capability_score(const Constraints& scc) {
  const auto count = [&scc](std::string_view field) { return static_cast<std::int64_t>(scc[field].size()); };
  const std::int64_t allowed = scc.lists("allowedCapabilities", "ALL") ? 4000 : 10 * count("allowedCapabilities");
  const std::int64_t dropped =
      scc["requiredDropCapabilities"].contains("ALL") ? 3000 : 50 * count("requiredDropCapabilities");
  return std::clamp<std::int64_t>(5000 + 300 * count("defaultAddCapabilities") + allowed - dropped, 0, 9999);
}

}  // namespace

bool Constraints::lists(std::string_view field, std::string_view value) const {
  return std::ranges::any_of(json()[field].items(), [&](const Json& item) { return item == value || item == "*"; });
}

bool Constraints::allows_volume(std::string_view type) const {
  if (type == "hostPath") return allows("allowHostDirVolumePlugin");
  return !json().has("volumes") || lists("volumes", type);
}

bool Constraints::names(const kube::User& user) const {
  const auto is_listed = [this](const std::string& group) { return json()["groups"].contains(group); };
  return json()["users"].contains(user.name) || std::ranges::any_of(user.groups, is_listed);
}

std::int64_t Constraints::score() const {
  return (allows("allowPrivilegedContainer") ? 1'600'000 : 0) + (allows("allowHostPorts") ? 800'000 : 0) +
         (allows("allowHostNetwork") ? 400'000 : 0) + volume_score(*this) + strategy_score(strategy("runAsUser")) +
         strategy_score(strategy("seLinuxContext")) + capability_score(*this);
}

std::vector<Constraints> in_order_of_trial(const std::vector<kube::Object>& objects) {
  std::vector<Constraints> sorted(objects.begin(), objects.end());
  std::ranges::sort(sorted, {}, [](const Constraints& scc) {
    return std::tuple(-scc["priority"].integer(), scc.score(), scc.name());
  });
  return sorted;
}

}  // namespace fauxlet::admission::scc
