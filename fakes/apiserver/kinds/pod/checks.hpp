#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// The spec of a pod or a template.
void check_pod_spec(const Part& spec);
/// What holds for a pod and need not for a template.
void check_spec_of_pod(const Part& spec, const std::string& pod_name);
/// That an update changes only what it may.
void check_pod_spec_change(const Part& spec, const Json& old);
void check_pod_status(const Part& status, const Json& old_status, const Json& spec, int minor_version);
/// The annotations with a meaning, of a pod or a template.
void check_pod_annotations(const Part& annotations, const Json& spec);
void check_pod_annotations_change(const Part& annotations, const Json& old);
/// That the seccomp and AppArmor profiles of a spec are those that the older annotations name.
void check_profiles_agree(const Part& spec, const Json& annotations);
/// The AppArmor profile that an annotation stands for; null if it stands for none.
Json app_armor_profile_named(std::string_view annotation);
/// `spec.resourceClaims` and `status.resourceClaimStatuses`, which a PodGroup has too.
void check_claim_entries(const Part& claims);
void check_claim_statuses(const Part& statuses, const Json& entries);
/// What is allowed and probably not meant.
void warn_of_pod_spec(const Part& spec, std::vector<std::string>& warnings);

// The parts of a spec.

/// What containers may refer to.
struct PodScope {
  const Json& spec;
  /// The names of the volumes that have no fault.
  std::vector<std::string_view> volumes;
};

std::vector<std::string_view> check_volumes(const Part& volumes);
/// What depends on the pod's name and its service account.
void check_volumes_of_pod(const Part& spec, const std::string& pod_name);
void check_mounts(const Part& container, const PodScope& pod);
void check_containers(const Part& spec, const PodScope& pod);
void check_environment(const Part& container);
/// The `fieldRef` and `resourceFieldRef` of an item of a downward API volume.
void check_downward_file(const Part& file);
void check_probes_and_hooks(const Part& container, const PodScope& pod);
/// A port's number or name.
void check_port_reference(const Part& port);
void check_container_resources(const Part& resources, const PodScope& pod);
void check_container_resource_name(const Part& amount, std::string_view name);
void check_pod_resources(const Part& spec);
void check_overhead(const Part& amounts);
/// An amount of one resource, such as a node's capacity.
void check_amount(const Part& amount, std::string_view resource);
void check_container_security(const Part& context, const PodScope& pod);
void check_pod_security(const Part& spec);
/// A user's or a group's number.
void check_id(const Part& id);
void check_windows_options(const Part& options);
/// The `os` of a spec, the fields that it rules out, and the processes that run on a Windows host.
void check_operating_system(const Part& spec);
/// Node selector, affinity, spread constraints, gates and tolerations.
void check_placement(const Part& spec);
void check_toleration(const Part& toleration);
void check_taint_effect(const Part& effect);

}  // namespace fauxlet::fakes::apiserver
