#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/backend.hpp"

// What discovery and OpenAPI tell of a server's resources.
namespace fauxlet::fakes::apiserver::http {

struct GroupVersion {
  std::string group;
  std::string version;
  /// Sorted by name.
  std::vector<ServedPointer> resources;

  std::string name() const { return resources.front()->resource.api_version(); }
};

/// The core group first. A group's versions are together, the preferred one first.
std::vector<GroupVersion> group_versions(const Catalog& catalog);

/// A resource, or one of its subresources.
struct Offer {
  /// Empty for the resource itself.
  std::string subresource;
  /// The group, version and kind of its documents.
  kube::Resource form;
  std::vector<std::string> verbs;
};

/// The resource itself comes first.
std::vector<Offer> offers_of(const Served& served);
std::vector<std::string> categories_of(const Backend& backend, const Served& served);
std::string list_kind_of(const Backend& backend, const Served& served);
/// A custom resource's entry among the versions of its definition; null for a built-in one.
Json defined_version(const Backend& backend, const Served& served);

}  // namespace fauxlet::fakes::apiserver::http
