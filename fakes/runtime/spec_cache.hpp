#pragma once

#include <set>
#include <string>

#include "fakes/host/disk.hpp"
#include "fakes/host/node_spec.hpp"
#include "fauxlet/cdi/registry.hpp"
#include "fauxlet/core/subscription.hpp"

namespace fauxlet::fakes::runtime {

/// What a runtime with these settings finds in the files now.
cdi::Registry read_specs(const host::RuntimeSettings& settings, const Files& files);

/// The CDI devices of a node. A spec file is parsed when a container next needs a device, and again only if it has
/// changed.
class SpecCache {
 public:
  /// Both must outlive it.
  SpecCache(host::Disk& disk, const host::RuntimeSettings& settings);

  bool enabled() const { return enabled_; }
  const cdi::Registry& current();

 private:
  host::Disk& disk_;
  bool enabled_;
  cdi::Registry registry_;
  bool read_ = false;
  std::set<std::string> changed_;
  Subscription observing_ = Subscription::open();
};

}  // namespace fauxlet::fakes::runtime
