#pragma once

#include <cstdint>

#include "fakes/apiserver/ownership/owners.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver {

/// One version of an object, or none. The object holds no `managedFields`.
struct Revision {
  kube::Object object;
  Owners owners;

  explicit operator bool() const { return static_cast<bool>(object); }
};

/// `before` is none for a creation and `after` for a removal.
struct Change {
  std::uint64_t version = 0;
  Revision before;
  Revision after;
};

/// The same object at another resource version.
Revision at_version(Revision revision, std::uint64_t version);

}  // namespace fauxlet::fakes::apiserver
