#pragma once

#include <set>
#include <string>

#include "fakes/host/disk.hpp"
#include "fauxlet/cdi/registry.hpp"
#include "fauxlet/core/subscription.hpp"

namespace fauxlet::fakes::runtime {

/// The CDI devices of a node. A spec file is parsed when a container next needs a device, and again only if it has
/// changed.
class SpecCache {
 public:
  explicit SpecCache(host::Disk& disk);

  const cdi::Registry& current();

 private:
  host::Disk& disk_;
  cdi::Registry registry_;
  bool read_ = false;
  std::set<std::string> changed_;
  Subscription observing_ = Subscription::open();
};

}  // namespace fauxlet::fakes::runtime
