#pragma once

#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"

namespace fauxlet::controllers::module {

/// Of the operator's short-lived pods; `component` is "worker" or "puller".
Json helper_labels(const std::string& module_name, std::string_view component);
Json host_volume(std::string_view name, std::string_view path, std::string_view type);
Json mount_of(std::string_view volume, std::string_view path);
/// `secret` is a Module's `imageRepoSecret`, or null.
void use_pull_secret(Json& pod_spec, const Json& secret);

}  // namespace fauxlet::controllers::module
