#include "sim/world/inert_exit.hpp"

#include "fauxlet/core/text.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

constexpr Duration kInertHookTime = 100ms;

bool is_helm_hook(const kube::Object& object) { return object.annotations().has("helm.sh/hook"); }

}  // namespace

const InertImage* inert_entry_for(const Cluster& cluster, std::string_view image) {
  for (const InertImage& entry : cluster.spec().inert_images) {
    if (matches_wildcard(entry.image, image)) return &entry;
  }
  return nullptr;
}

std::optional<fakes::runtime::InertExit> inert_exit_of(const Cluster& cluster, std::string_view image,
                                                       const kube::Pod& pod) {
  if (const InertImage* entry = inert_entry_for(cluster, image)) return entry->exit;
  if (pod.restart_policy() == "Always") return std::nullopt;
  const Json& owner = pod.controller();
  const bool awaited =
      is_helm_hook(pod) ||
      (owner["kind"] == "Job" && is_helm_hook(cluster.objects().peek(kube::kJobs, {pod.ns(), owner["name"].str()})));
  if (!awaited) return std::nullopt;
  return fakes::runtime::InertExit{.after = kInertHookTime, .of_all = false};
}

}  // namespace fauxlet::sim
