#include "fakes/kubelet/pods/sandbox_checks.hpp"

#include <fmt/format.h>

#include "fakes/platform/pod_hostname.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {

Result<> check_sandbox_config(const PodInputs& around) {
  constexpr std::size_t kLongestKernelHostname = 64;
  const kube::Pod& pod = around.pod;
  if (const std::string name = kernel_hostname(pod); !pod.host_network() && name.size() > kLongestKernelHostname) {
    return Error{
        fmt::format("failed to construct FQDN from pod hostname and cluster domain, FQDN {} is too long ({} "
                    "characters is the max, {} characters requested)",
                    name, kLongestKernelHostname, name.size())};
  }
  if (const Json& name = pod.spec()["runtimeClassName"]; !name.empty() && !around.runtime_class)
    return Error{fmt::format("runtimeclass.node.k8s.io {} not found", quote(name.str()))};
  return {};
}

}  // namespace fauxlet::fakes::kubelet
