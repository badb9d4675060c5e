#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/served.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// The resources that one server serves: the built-in ones whose gates are on, and the custom ones.
class Catalog {
 public:
  explicit Catalog(const Features& features) : features_(features) {}

  /// Each gives null if there is no such resource.
  ServedPointer find(const kube::Resource& resource) const;
  ServedPointer find_by_name(std::string_view name) const;
  ServedPointer find_by_kind(std::string_view api_version, std::string_view kind) const;
  /// A custom resource's preferred version comes before its others.
  std::vector<ServedPointer> all() const;

  /// Sets the versions that a CustomResourceDefinition serves; none withdraws it.
  void define(const std::string& definition, std::vector<ServedPointer> versions);
  std::vector<ServedPointer> versions_of(const std::string& definition) const;

 private:
  ServedPointer first(const std::function<bool(const Served&)>& wanted) const;

  const Features& features_;
  std::map<std::string, std::vector<ServedPointer>> custom_;
};

}  // namespace fauxlet::fakes::apiserver
