#pragma once

#include <string>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes {

/// The short name of a pod with a network of its own. A longer name than a DNS label is cut.
inline std::string short_hostname(const kube::Pod& pod) {
  constexpr std::size_t kLongestLabel = 63;
  if (!pod.spec()["hostname"].empty()) return pod.spec()["hostname"].str();
  const std::string cut = pod.name().substr(0, kLongestLabel);
  return cut.substr(0, cut.find_last_not_of("-.") + 1);
}

/// It is empty if the pod has no subdomain.
inline std::string qualified_hostname(const kube::Pod& pod) {
  const std::string& subdomain = pod.spec()["subdomain"].str();
  return subdomain.empty() ? "" : short_hostname(pod) + "." + subdomain + "." + pod.ns() + ".svc.cluster.local";
}

/// What `uname` tells in such a pod.
inline std::string kernel_hostname(const kube::Pod& pod) {
  const bool qualified = pod.spec()["setHostnameAsFQDN"].boolean() && !pod.spec()["subdomain"].empty();
  return qualified ? qualified_hostname(pod) : short_hostname(pod);
}

}  // namespace fauxlet::fakes
