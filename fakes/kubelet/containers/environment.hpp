#pragma once

#include <set>
#include <string>
#include <string_view>

#include "fakes/kubelet/containers/pod_inputs.hpp"
#include "fakes/platform/records.hpp"

namespace fauxlet::fakes::kubelet {

/// Replaces each `$(NAME)` that is defined, and `$$` by `$`. The rest stays as it is.
std::string expand(std::string_view text, const Variables& variables);

/// Gives those of `envFrom`, then `env` in order; each may replace the earlier ones. Those of Services come first if
/// the container may refer to them.
Result<Variables> environment_of(const Json& container, const PodInputs& around);

ServiceLinks service_links_of(const PodInputs& around);

/// Adds the ConfigMaps and Secrets that `environment_of` reads.
void add_environment_sources(const Json& container, std::set<DataName>& names);

}  // namespace fauxlet::fakes::kubelet
