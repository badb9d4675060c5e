#pragma once

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Counts what each ResourceQuota has in use. Admission adds to that count with every write, so this reads the objects
/// from the API server and not from a cache: a count that lagged would let too much in.
class QuotaController : public Controller {
 public:
  explicit QuotaController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<kube::ResourceList>> count_usage(Object quota, kube::Resource resource);
  void on_object(const kube::Resource& resource, const Object& before, const Object& after);

  kube::Informer& quotas_;
};

}  // namespace fauxlet::fakes::controllers
