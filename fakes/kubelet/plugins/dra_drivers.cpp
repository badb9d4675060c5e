#include "fakes/kubelet/plugins/dra_drivers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "fakes/kubelet/delays.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kSlicesWiped("kubelet/slices-of-absent-driver-wiped",
                         "A driver stays away and the kubelet deletes its slices");
const Probe kSecondSocket("kubelet/driver-has-two-sockets", "Two instances of a driver are registered at once");

constexpr Duration kDraCallDeadline = 45s;
constexpr kube::BackOff kWipeBackOff{1s, 5min};

}  // namespace

std::optional<plugin::DraVersion> chosen_dra_version(const plugin::PluginInfo& info) {
  for (const std::string& service : info.supported_versions) {
    for (const auto version : {plugin::DraVersion::V1, plugin::DraVersion::V1Beta1}) {
      if (service == plugin::service_name(version)) return version;
    }
  }
  return std::nullopt;
}

std::string_view chosen_health_service(const plugin::PluginInfo& info, const Features& features) {
  if (!releases::kAsksOnlyListedHealthServices.in(features)) return plugin::kDraHealthService;
  for (const std::string_view service : {plugin::kDraHealthServiceV1, plugin::kDraHealthService}) {
    if (std::ranges::count(info.supported_versions, service) > 0) return service;
  }
  return {};
}

Task<> DraDrivers::wipe_all_slices() {
  const Subscription always = Subscription::open();
  co_await wipe_slices("", always.token());
}

Result<> DraDrivers::add(const plugin::PluginInfo& info) {
  if (info.supported_versions.empty()) return Error{"empty list of supported gRPC services (aka supported versions)"};
  const auto version = chosen_dra_version(info);
  if (!version) {
    return Error{fmt::format("none of services supported by the plugin ([{}]) are supported by the kubelet",
                             join(info.supported_versions, " "))};
  }
  std::vector<Socket>& sockets = drivers_[info.name].sockets;
  if (std::ranges::any_of(sockets, [&](const Socket& socket) { return socket.endpoint.path == info.endpoint; })) {
    return Error{fmt::format("endpoint {} already registered for DRA driver plugin {}", info.endpoint, info.name)};
  }

  const std::shared_ptr<host::Channel> channel =
      context_.host.dial(context_.executor, {.path = info.endpoint, .plugin = info.name, .deadline = kDraCallDeadline});
  sockets.push_back({{info.endpoint, *version, channel},
                     channel->on_connection([this, name = info.name](bool) { review(name); }),
                     nullptr});
  const std::string_view health = chosen_health_service(info, context_.platform.features());
  if (context_.platform.features().enabled(Gate::ResourceHealthStatus) && !health.empty()) {
    sockets.back().health = std::make_unique<HealthStream>(context_.executor, channel, health, on_health_);
  }
  if (sockets.size() > 1) context_.executor.reach(kSecondSocket);
  context_.platform.record(PluginRegistration{context_.host.name(), info.name, true});
  review(info.name);
  return {};
}

void DraDrivers::remove(const plugin::PluginInfo& info) {
  std::vector<Socket>& sockets = drivers_[info.name].sockets;
  std::erase_if(sockets, [&](const Socket& socket) { return socket.endpoint.path == info.endpoint; });
  if (sockets.empty()) context_.platform.record(PluginRegistration{context_.host.name(), info.name, false});
  review(info.name);
  on_health_();
}

Result<DraEndpoint> DraDrivers::find(const std::string& driver) const {
  const auto found = drivers_.find(driver);
  if (found == drivers_.end() || found->second.sockets.empty()) {
    return Error{fmt::format("DRA driver {} is not registered", driver)};
  }
  const std::vector<Socket>& sockets = found->second.sockets;
  const auto connected = std::find_if(sockets.rbegin(), sockets.rend(),
                                      [](const Socket& socket) { return socket.endpoint.channel->connected(); });
  return (connected == sockets.rend() ? sockets.back() : *connected).endpoint;
}

DeviceCondition DraDrivers::condition_of(const std::string& driver, const std::string& pool,
                                         const std::string& device) const {
  DeviceCondition condition;
  const auto found = drivers_.find(driver);
  if (found == drivers_.end()) return condition;
  for (const Socket& socket : found->second.sockets) {
    if (const DeviceCondition* reported = socket.health ? socket.health->find(pool, device) : nullptr)
      condition = *reported;
  }
  return condition;
}

void DraDrivers::review(const std::string& name) {
  Driver& driver = drivers_[name];
  const auto endpoint = find(name);
  if (endpoint && endpoint->channel->connected()) {
    driver.absence.cancel();
    driver.wipe.cancel();
  } else if (!driver.absence.active()) {
    driver.absence = Subscription::open();
    driver.wipe = context_.executor.after(kSliceWipeDelay, Wait::Deadline, [this, name, away = driver.absence.token()] {
      context_.executor.reach(kSlicesWiped);
      context_.executor.spawn(wipe_slices(name, away));
    });
  }
}

Task<> DraDrivers::wipe_slices(std::string driver, Subscription::Token wanted) {
  kube::Request request;
  request.verb = kube::Verb::DeleteCollection;
  request.resource = kube::kResourceSlices;
  request.selection.fields = "spec.nodeName=" + context_.host.name();
  if (!driver.empty()) request.selection.fields += ",spec.driver=" + driver;

  for (int failures = 1; wanted.active(); ++failures) {
    const auto deleted = co_await context_.api.send(request);
    if (deleted || deleted.error().not_found()) break;
    context_.executor.log("cannot delete ResourceSlices: " + deleted.error().message);
    co_await sleep(context_.executor, kWipeBackOff.after(failures), Wait::Retry);
  }
}

}  // namespace fauxlet::fakes::kubelet
