#pragma once

#include <string>

#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::certmanager {

const kube::Resource& certificates();

/// Keeps a Secret for each Certificate, and the Ready condition of Certificates, Issuers and ClusterIssuers.
class Issuing {
 public:
  Issuing(Executor& executor, kube::Client& api, kube::Informers& caches);

  /// For when the caches are filled.
  void start();

 private:
  /// A key without a namespace is a ClusterIssuer's.
  kube::Object issuer_at(const kube::Key& key) const;
  /// The Secret that an issuer signs with; none if it is self-signed.
  Result<kube::Object> signer_of(const kube::Object& issuer) const;
  Result<kube::Object> secret_for(const kube::Object& certificate) const;
  void look_again_at_unready();

  Task<kube::Outcome> reconcile_issuer(kube::Key key);
  Task<kube::Outcome> reconcile_certificate(kube::Key key);
  Task<kube::Outcome> report(const kube::Resource& resource, kube::Object object, Result<> readiness);

  Executor& executor_;
  kube::Client& api_;
  kube::Informer& issuers_;
  kube::Informer& cluster_issuers_;
  kube::Informer& certificates_;
  kube::Informer& secrets_;
  kube::WorkQueue issuer_queue_;
  kube::WorkQueue certificate_queue_;
};

}  // namespace fauxlet::fakes::certmanager
