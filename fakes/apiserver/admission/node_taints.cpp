#include <algorithm>

#include "fakes/apiserver/admission/plugins.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kNotReadyTaint = "node.kubernetes.io/not-ready";
constexpr std::string_view kUnreachableTaint = "node.kubernetes.io/unreachable";

Json toleration_for_five_minutes(std::string_view key) {
  return Json::map({{"effect", "NoExecute"}, {"key", key}, {"operator", "Exists"}, {"tolerationSeconds", 300}});
}

void add_unless_covered(kube::Object& pod, const Json& fallback) {
  const auto covers = [&](const Json& toleration) {
    return (toleration["key"].empty() || toleration["key"] == fallback["key"]) &&
           (toleration["effect"].empty() || toleration["effect"] == fallback["effect"]);
  };
  if (std::ranges::none_of(pod.spec()["tolerations"].items(), covers))
    pod.edit().edit_at({"spec", "tolerations"}).push(fallback);
}

}  // namespace

kube::ApiResult<> taint_new_node(admission::Attributes& write, WriteContext& /*context*/) {
  if (!creates(write, kube::kNodes)) return {};
  const auto is_there = [](const Json& taint) {
    return taint["key"] == kNotReadyTaint && taint["effect"] == "NoSchedule";
  };
  if (std::ranges::any_of(write.object.spec()["taints"].items(), is_there)) return {};
  write.object.edit().edit_at({"spec", "taints"}).push(Json::map({{"key", kNotReadyTaint}, {"effect", "NoSchedule"}}));
  return {};
}

kube::ApiResult<> tolerate_brief_node_failures(admission::Attributes& write, WriteContext& /*context*/) {
  if (!writes(write, kube::kPods)) return {};
  thread_local const Json fallbacks =
      Json::list({toleration_for_five_minutes(kNotReadyTaint), toleration_for_five_minutes(kUnreachableTaint)});
  for (const Json& fallback : fallbacks.items()) add_unless_covered(write.object, fallback);
  return {};
}

}  // namespace fauxlet::fakes::apiserver
