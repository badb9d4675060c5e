#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Keeps the `default` ServiceAccount and the `kube-root-ca.crt` ConfigMap in every active namespace.
class NamespaceFurnisher : public Controller {
 public:
  explicit NamespaceFurnisher(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> ensure_account(Key key);
  Task<ApiResult<>> ensure_root_ca(Key key);
  Task<ApiResult<>> create(const kube::Resource& resource, Object object);

  std::string root_ca_;
  kube::Informer& namespaces_;
  kube::Informer& accounts_;
  kube::Informer& config_maps_;
};

/// The PEM by which pods verify the API server.
std::string root_authority(Platform& platform);

}  // namespace fauxlet::fakes::controllers
