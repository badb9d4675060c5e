#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/served.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes::apiserver {

/// The resources that one server serves: the built-in ones that are switched on, and the custom ones.
class Catalog {
 public:
  explicit Catalog(const Features& features);

  /// Each gives null if there is no such resource.
  ServedPointer find(const kube::Resource& resource) const;
  ServedPointer find_in_any_version(const kube::Resource& resource) const;
  ServedPointer find_by_name(std::string_view name) const;
  ServedPointer find_by_kind(std::string_view api_version, std::string_view kind) const;
  /// A resource's preferred version comes before its others.
  std::vector<ServedPointer> all() const;

  /// Sets the versions that a CustomResourceDefinition serves; none withdraws it.
  void define(const std::string& definition, std::vector<ServedPointer> versions);
  std::vector<ServedPointer> versions_of(const std::string& definition) const;

 private:
  template <class Predicate>
  ServedPointer first(const Predicate& wanted) const;

  /// These live for ever, so their pointers own nothing.
  std::vector<ServedPointer> builtin_;
  std::map<std::string, std::vector<ServedPointer>> custom_;
};

// The built-in kinds of a release, whatever their gates, for checking input before there is a server.

std::optional<kube::Resource> find_builtin_resource(std::string_view name, const Features& features);
std::optional<kube::Resource> find_builtin_resource(std::string_view api_version, std::string_view kind,
                                                    const Features& features);
std::vector<std::string> builtin_resource_names(const Features& features);
/// What a cluster lacks to serve a built-in kind; empty if it serves it, or if no release does.
std::string why_not_served(std::string_view api_version, std::string_view kind, const Features& features);

}  // namespace fauxlet::fakes::apiserver
