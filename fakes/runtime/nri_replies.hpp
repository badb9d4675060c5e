#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::fakes::runtime {

/// Sets in `resources` what is set in `change`.
void change_resources(plugin::NriResources& resources, const plugin::NriResources& change);

/// The replies of all NRI plugins to one event. Whoever sets a field of a container owns it, and a second attempt
/// fails the event.
class NriReplies {
 public:
  /// For the creation of this container.
  explicit NriReplies(plugin::NriContainer created) : container_(std::move(created)) {}
  /// For any other event.
  NriReplies() = default;

  Result<> add(const std::string& plugin, const plugin::ContainerAdjustment& adjustment);
  Result<> add(const std::string& plugin, const plugin::ContainerUpdates& updates);

  /// With the adjustments so far.
  const plugin::NriContainer& container() const { return container_; }
  const plugin::ContainerUpdates& updates() const { return updates_; }

 private:
  void remove(const plugin::ContainerAdjustment& adjustment);

  plugin::NriContainer container_;
  plugin::ContainerUpdates updates_;
  /// From a container's ID and a field, as NRI names it, to the plugin.
  std::map<std::pair<std::string, std::string>, std::string> owners_;
};

}  // namespace fauxlet::fakes::runtime
