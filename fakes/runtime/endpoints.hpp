#pragma once

#include <vector>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::runtime {

struct Endpoint {
  kube::Pod pod;
  int port = 0;
};

/// Those of the pods that a Service selects and that are ready.
std::vector<kube::Pod> pods_behind(const kube::Object& service, const std::vector<kube::Object>& pods);
/// Where a TCP port of a Service leads.
std::vector<Endpoint> endpoints_of(const kube::Object& service, int port, const std::vector<kube::Object>& pods);

}  // namespace fauxlet::fakes::runtime
