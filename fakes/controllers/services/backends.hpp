#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::controllers {

/// Tells which pods stand behind which Services, without looking at all of either.
class Backends {
 public:
  // For both, `before` is none for a new object and `after` for a deleted one.
  void update_service(const kube::Object& before, const kube::Object& after);
  void update_pod(const kube::Object& before, const kube::Object& after);

  /// Gives the Services that select this pod.
  std::vector<kube::Key> services_of(const kube::Object& pod) const;
  /// Gives the fewest pods that are known to include all that this Service selects.
  const std::set<kube::Key>& candidates_for(const kube::Object& service) const;

 private:
  using Keys = std::set<kube::Key>;

  /// A namespace's Services mostly select by the same few labels. They are found by those labels' names, and then by
  /// their values.
  std::map<std::string, std::map<std::vector<std::string>, std::unordered_map<std::string, Keys>>> services_;
  /// These are found by "NAMESPACE LABEL=VALUE".
  std::unordered_map<std::string, Keys> pods_;
};

}  // namespace fauxlet::fakes::controllers
