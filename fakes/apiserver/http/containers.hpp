#pragma once

#include <string>
#include <string_view>

#include "fakes/apiserver/http/front_state.hpp"
#include "fauxlet/kube/pod.hpp"

// The subresources of pods and Services that lead to a container.
namespace fauxlet::fakes::apiserver::http {

bool is_container_stream(const kube::Resource& resource, std::string_view subresource);
/// For an authorised request.
kube::ApiResult<> serve_container_stream(Visit& visit, const kube::Request& request);

/// The container that a request means.
struct ChosenContainer {
  kube::Pod pod;
  std::string name;

  /// Null if there is none yet.
  const Json& status() const;
  /// Of the run that has this `containerID`.
  ContainerAddress address(const Json& container_id) const;
};

kube::ApiResult<> serve_logs(Visit& visit, const ChosenContainer& container);
kube::ApiResult<> serve_exec(Visit& visit, const ChosenContainer& container);
kube::ApiResult<> serve_attach(Visit& visit, const ChosenContainer& container);
kube::ApiResult<> serve_port_forward(Visit& visit, const kube::Pod& pod);
kube::ApiResult<> serve_proxy(Visit& visit, const kube::Request& request);

}  // namespace fauxlet::fakes::apiserver::http
