#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/health_stream.hpp"
#include "fauxlet/plugin/dra.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::fakes::kubelet {

/// The first version in a driver's list that a kubelet knows.
std::optional<plugin::DraVersion> chosen_dra_version(const plugin::PluginInfo& info);
/// The health service that a kubelet of this release asks; empty if it asks none.
std::string_view chosen_health_service(const plugin::PluginInfo& info, const Features& features);

/// One socket of a DRA driver.
struct DraEndpoint {
  std::string path;
  plugin::DraVersion version = plugin::DraVersion::V1;
  std::shared_ptr<host::Channel> channel;

  plugin::DraPlugin& service() const { return channel->dra(version); }
};

/// The DRA drivers that have registered. Deletes the node's slices of one that stays away.
class DraDrivers {
 public:
  DraDrivers(Context& context, Callback on_health) : context_(context), on_health_(std::move(on_health)) {}

  /// Deletes every slice of the node, trying until it succeeds.
  Task<> wipe_all_slices();

  Result<> add(const plugin::PluginInfo& info);
  void remove(const plugin::PluginInfo& info);

  /// Of several sockets, as during a rolling update, the newest that is connected.
  Result<DraEndpoint> find(const std::string& driver) const;
  /// By the newest socket that reports on the device.
  DeviceCondition condition_of(const std::string& driver, const std::string& pool, const std::string& device) const;

 private:
  struct Socket {
    DraEndpoint endpoint;
    Subscription connection;
    /// Null if the kubelet does not ask for health.
    std::unique_ptr<HealthStream> health;
  };
  struct Driver {
    std::vector<Socket> sockets;
    /// Active while the driver is away.
    Subscription absence;
    Timer wipe;
  };

  void review(const std::string& name);
  Task<> wipe_slices(std::string driver, Subscription::Token wanted);

  Context& context_;
  Callback on_health_;
  std::map<std::string, Driver> drivers_;
};

}  // namespace fauxlet::fakes::kubelet
