#pragma once

#include <string_view>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// The PersistentVolumeClaims that a StatefulSet's templates give each of its pods.
class StatefulClaims {
 public:
  StatefulClaims(Context& context, kube::EventRecorder& events);

  /// Creates those that the pod lacks. Fails while one of them is being deleted.
  Task<Result<>> provide(Object set, kube::Pod pod);
  /// Gives them the owner that the set's retention policy calls for.
  Task<Result<>> apply_retention(Object set, kube::Pod pod);
  /// True if neither of those has anything to do.
  bool are_in_order(const Object& set, const kube::Pod& pod) const;
  /// True while a claim belongs to an earlier pod of this name, and so is about to be collected.
  bool await_collection(const Object& set, const kube::Pod& pod) const;

 private:
  Object claim_for(const Json& pattern, const kube::Pod& pod) const;

  kube::Client& api_;
  const Features& features_;
  kube::EventRecorder& events_;
  kube::Informer& claims_;
};

/// Records how an action on a set's pod or claim ended. `verb` is "Create", "Update" or "Delete".
void record_stateful_action(kube::EventRecorder& events, const Features& features, const Object& set,
                            std::string_view verb, const kube::Pod& pod, std::string_view claim,
                            const Result<>& outcome);

template <class T>
Result<> as_outcome(const ApiResult<T>& result) {
  if (result) return {};
  return Error{result.error().message};
}

}  // namespace fauxlet::fakes::controllers
