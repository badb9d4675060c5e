#pragma once

#include <span>

#include "fakes/apiserver/served.hpp"
#include "fakes/apiserver/store/revision.hpp"
#include "fauxlet/kube/request.hpp"

// A client may see a stored object as another document: in another version, as an Event of the other group, or as
// its Scale.
namespace fauxlet::fakes::apiserver {

/// An object that only a webhook can convert is left as it is.
Json in_served_version(const Served& served, const Json& stored);
/// With `managedFields` if they are wanted.
Json object_of(const Served& served, const Revision& revision, bool managed_fields);
Json list_of(const Served& served, std::span<const Revision> revisions, Json metadata, bool managed_fields);
/// What the request's path shows of the object.
Json document_of(const Served& served, const kube::Request& request, const Revision& revision);
/// The object to store for a decoded document. `stored` is null for a creation.
Json object_from(const Served& served, const kube::Request& request, const Json& document, const Json& stored);

/// The kind and the schema of the documents at a path.
struct Form {
  const kube::Resource& resource;
  const Schema& schema;
  /// Whether its fields are those of the stored object.
  bool is_direct = true;
};

Form form_of(const Served& served, const kube::Request& request);

}  // namespace fauxlet::fakes::apiserver
