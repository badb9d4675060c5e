#pragma once

#include <string>
#include <vector>

#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::certmanager {

/// Webhook configurations and CustomResourceDefinitions.
std::vector<kube::Resource> injectable_resources();

/// Keeps the `caBundle` of the objects of one resource that ask for it with `cert-manager.io/inject-ca-from` or
/// `cert-manager.io/inject-ca-from-secret`.
class Injector {
 public:
  Injector(Executor& executor, kube::Client& api, kube::Informers& caches, const kube::Resource& resource);

  /// For when the caches are filled.
  void start() { queue_.start(); }

 private:
  /// In base64; empty if the object asks for none, or there is none yet.
  std::string bundle_for(const kube::Object& target) const;
  Task<kube::Outcome> reconcile(kube::Key key);

  kube::Client& api_;
  kube::Informer& targets_;
  kube::Informer& certificates_;
  kube::Informer& secrets_;
  kube::WorkQueue queue_;
};

}  // namespace fauxlet::fakes::certmanager
