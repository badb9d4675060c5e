#pragma once

#include <map>
#include <string>

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Empties a terminating namespace, its pods first, and then lets it go.
class NamespaceDeleter : public Controller {
 public:
  /// How many objects are left, by resource and by finalizer.
  struct Remains {
    std::map<std::string, int> resources;
    std::map<std::string, int> finalizers;
  };

  explicit NamespaceDeleter(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<Remains>> empty_out(std::string ns);
  Task<ApiResult<>> delete_all(kube::Resource resource, std::string ns, Remains& remains);
  Task<ApiResult<>> delete_one(kube::Resource resource, Object object);
  Task<ApiResult<>> finalize(Object ns);

  kube::Informer& namespaces_;
  /// When the emptying of each terminating namespace may begin.
  std::map<std::string, Time, std::less<>> terminating_;
};

}  // namespace fauxlet::fakes::controllers
