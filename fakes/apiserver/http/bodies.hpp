#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// Reads the body, in JSON, YAML or protobuf, into a request that has its verb. Gives the paths of repeated keys.
kube::ApiResult<std::vector<std::string>> read_request_body(const Visit& visit, const Served& served,
                                                            kube::Request& request);

/// Warns of repeated keys, or refuses them, as the request's `fieldValidation` says.
kube::ApiResult<> report_duplicates(Visit& visit, const kube::Request& request, const std::vector<std::string>& paths);

/// The content types of the patches that a resource takes.
std::vector<std::string> patch_types_of(const Served& served);

}  // namespace fauxlet::fakes::apiserver::http
