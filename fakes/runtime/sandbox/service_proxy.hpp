#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/platform/platform.hpp"
#include "fakes/runtime/sandbox/networks.hpp"
#include "fakes/runtime/sandbox/relay.hpp"
#include "fauxlet/kube/informer.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// What kube-proxy and the cluster's DNS do for outside programs: it passes TCP connections to a Service's address on
/// to its ready pods in turn, and answers for the Services' names.
class ServiceProxy {
 public:
  /// `hub` must outlive it.
  ServiceProxy(Platform& platform, const RealNetwork& hub);

  Result<> serve_names();

 private:
  void follow(const kube::Object& before, const kube::Object& after);
  void pass_on(const kube::Key& service, int port, wire::Descriptor client);
  void answer_query();
  std::optional<std::vector<std::string>> addresses_of(const std::string& name) const;

  Platform& platform_;
  wire::Reactor& reactor_;
  const RealNetwork& hub_;
  std::unique_ptr<Component> component_;
  kube::Informers caches_;
  kube::Informer& services_;
  kube::Informer& pods_;
  std::map<kube::Key, std::vector<wire::Handle>> listeners_;
  std::list<std::optional<Relay>> relays_;
  std::size_t connections_ = 0;
  wire::Descriptor name_socket_;
  wire::Handle queried_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
