#pragma once

#include <array>
#include <string_view>

#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {

inline constexpr std::string_view kMirrorPodAnnotation = "kubernetes.io/config.mirror";
inline constexpr std::string_view kAppArmorAnnotationPrefix = "container.apparmor.security.beta.kubernetes.io/";

/// The members of a pod's spec that list containers, in the order in which they start.
inline constexpr std::array<std::string_view, 3> kContainerLists = {"initContainers", "containers",
                                                                    "ephemeralContainers"};
inline constexpr std::array<std::string_view, 3> kProbes = {"livenessProbe", "readinessProbe", "startupProbe"};
inline constexpr std::array<std::string_view, 2> kLifecycleHooks = {"postStart", "preStop"};

template <class Change>
void edit_containers(Json& spec, const Change& change) {
  for (const std::string_view list : kContainerLists) edit_each(spec, list, change);
}

template <class Visit>
void for_each_container(const Json& spec, const Visit& visit) {
  for (const std::string_view list : kContainerLists) {
    for (const Json& container : spec[list].items()) visit(container);
  }
}

template <class Check>
void check_each_container(const Part& spec, const Check& check) {
  for (const std::string_view list : kContainerLists) {
    for (const Part container : spec[list].items()) check(container);
  }
}

inline bool is_for_windows(const Json& spec) { return spec["os"]["name"] == "windows"; }

inline bool is_cpu_or_memory(std::string_view resource) { return resource == "cpu" || resource == "memory"; }
inline bool is_huge_pages(std::string_view resource) { return resource.starts_with("hugepages-"); }

/// What the containers request together, whatever the pod sets for itself.
inline kube::ResourceList container_requests(Json spec) {
  erase_members(spec, {"resources", "overhead"});
  return kube::Pod(kube::Object(Json::map({{"spec", spec}}))).requests();
}

}  // namespace fauxlet::fakes::apiserver
