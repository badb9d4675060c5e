#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver::http {

/// "/apis/apps/v1/namespaces/default/deployments/web/scale", whether or not it is served.
struct ApiPath {
  /// None for a path that is about no resource, such as those of discovery.
  static std::optional<ApiPath> parse(std::string_view path);

  /// Without its kind and scope.
  kube::Resource resource;
  kube::Key key;
  std::string subresource;
  /// The old spelling of a watch: "/api/v1/watch/pods".
  bool watches = false;
  /// Whether it goes on after the subresource.
  bool has_tail = false;
};

/// "/api/v1" or "/apis/apps/v1".
std::string group_version_path(const kube::Resource& resource);

}  // namespace fauxlet::fakes::apiserver::http
