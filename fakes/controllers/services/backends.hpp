#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::controllers {

/// Tells which pods may stand behind a Service, without looking at all of them.
class Backends {
 public:
  /// `before` is none for a new pod and `after` for a deleted one.
  void update_pod(const kube::Object& before, const kube::Object& after);

  /// Gives the fewest pods that are known to include all that this Service selects.
  const std::set<kube::Key>& candidates_for(const kube::Object& service) const;

 private:
  using Keys = std::set<kube::Key>;

  /// These are found by "NAMESPACE LABEL=VALUE".
  std::unordered_map<std::string, Keys> pods_;
};

}  // namespace fauxlet::fakes::controllers
