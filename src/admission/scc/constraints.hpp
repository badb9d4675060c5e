#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::admission::scc {

extern const kube::Resource kConstraints;

/// A SecurityContextConstraints object, whose fields are at its top level.
class Constraints : public kube::Object {
 public:
  Constraints(Object object) : Object(std::move(object)) {}

  const Json& operator[](std::string_view field) const { return json()[field]; }
  bool allows(std::string_view flag) const { return json()[flag].boolean(); }
  /// True if the list has the value or `*`.
  bool lists(std::string_view field, std::string_view value) const;
  /// Of `runAsUser`, `seLinuxContext`, `fsGroup` or `supplementalGroups`.
  const std::string& strategy(std::string_view field) const { return json()[field]["type"].str(); }
  bool allows_volume(std::string_view type) const;
  /// By `users` or `groups`; RBAC may grant more.
  bool names(const kube::User& user) const;
  /// The more it permits, the higher.
  std::int64_t score() const;
};

/// Highest priority first, then lowest score, then by name.
std::vector<Constraints> in_order_of_trial(const std::vector<kube::Object>& objects);

}  // namespace fauxlet::admission::scc
