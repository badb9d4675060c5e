#pragma once

#include <cstdint>
#include <string_view>

#include "fakes/apiserver/kind_rules.hpp"
#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

// What the specs of all workloads have in common.

void default_pod_template(Json& spec);
void drop_gated_template_fields(Json& workload);
/// The template, and that the selector matches it. `old_spec` is null for a creation.
void check_pod_template(const Part& spec, const Json& old_spec, WriteContext& context);
/// The same for a kind that looks at no template while its selector is broken, and then blames that with `complaint`.
void check_selected_template(const Part& spec, const Json& old_spec, WriteContext& context, std::string_view complaint);
/// A template by itself, without a selector.
void check_template_of_pod(const Part& pod, WriteContext& context);
/// What a workload whose pods run for ever must satisfy besides. `kind` is for messages.
void check_lasting_workload(const Part& spec, std::string_view kind);
/// A count or a percentage of pods, as in a rolling update. Returns its number.
std::int64_t check_pod_budget(const Part& budget);
void check_at_most_all_pods(const Part& budget);
/// That no number in a status is negative.
void check_counts(const Part& status);
void check_collision_count(const Part& status, const Json& old_status);
/// That no number is negative, and that the counts of replicas agree with one another.
void check_replica_counts(const Part& workload);

}  // namespace fauxlet::fakes::apiserver
