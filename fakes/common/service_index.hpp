#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes {

/// Finds the Services that select a pod, without looking at all of them.
class ServiceIndex {
 public:
  /// `before` is none for a new Service and `after` for a deleted one.
  void update(const kube::Object& before, const kube::Object& after);
  std::vector<kube::Key> selecting(const kube::Object& pod) const;

 private:
  using ByValues = std::unordered_map<std::string, std::set<kube::Key>>;

  /// A namespace's Services mostly select by the same few labels. They are found by those labels' names, and then by
  /// their values.
  std::map<std::string, std::map<std::vector<std::string>, ByValues>> services_;
};

}  // namespace fauxlet::fakes
