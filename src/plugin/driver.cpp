#include "fauxlet/plugin/driver.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "fauxlet/kube/client.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::plugin {

namespace {

constexpr Duration kRegistrationLimit = 30s;

PluginInfo info_of(const DriverOptions& options) {
  PluginInfo info{std::string(kDraPluginType), options.name, options.service_socket(), {}};
  if (options.health != nullptr) info.supported_versions.emplace_back(kDraHealthService);
  info.supported_versions.emplace_back(service_name(DraVersion::V1));
  info.supported_versions.emplace_back(service_name(DraVersion::V1Beta1));
  return info;
}

Task<Result<kube::ResourceClaim>> fetch_claim(kube::Client& api, ClaimRef wanted) {
  const kube::Key key{wanted.ns, wanted.name};
  const auto found = co_await api.get(kube::kResourceClaims, key);
  if (!found) co_return Error{fmt::format("retrieve claim {}: {}", key.str(), found.error().message)};
  const kube::ResourceClaim claim = *found;
  if (claim.uid() != wanted.uid) co_return Error{fmt::format("claim {} got replaced", key.str())};
  if (!claim.allocated()) co_return Error{fmt::format("claim {} not allocated", key.str())};
  co_return claim;
}

Result<> serve_into(Subscription& serving, Process& process, const std::string& socket, Services services) {
  if (auto made = process.files.make_directories(parent_path(socket)); !made) return made;
  auto served = process.links.serve(socket, services);
  if (!served) return served.error();
  serving = std::move(*served);
  return {};
}

}  // namespace

std::string DriverOptions::service_socket() const {
  return clean_path(fmt::format("{}/plugins/{}/dra.sock", kubelet_root, name));
}

std::string DriverOptions::registration_socket() const {
  return clean_path(fmt::format("{}/plugins_registry/{}-reg.sock", kubelet_root, name));
}

DriverServer::DriverServer(Process& process, DriverOptions options, Driver& driver)
    : process_(process),
      options_(std::move(options)),
      driver_(driver),
      announcement_(process.executor, info_of(options_)),
      turn_(process.executor) {}

Result<> DriverServer::listen() {
  // The service comes first: the kubelet may call it as soon as it sees the registration socket.
  const Services services{.dra_v1 = this, .dra_v1beta1 = this, .dra_health = options_.health};
  if (auto served = serve_into(service_, process_, options_.service_socket(), services); !served) return served;
  return serve_into(registration_, process_, options_.registration_socket(), {.registration = &announcement_});
}

Task<Result<>> DriverServer::start() {
  if (auto listening = listen(); !listening) co_return listening;
  auto accepted = co_await announcement_.accepted_within(kRegistrationLimit);
  co_return accepted;
}

void DriverServer::stop() {
  // A socket that cannot be removed is stale, as after a crash, and the next start replaces it.
  if (registration_.active()) std::ignore = process_.files.remove(options_.registration_socket());
  if (service_.active()) std::ignore = process_.files.remove(options_.service_socket());
  registration_.cancel();
  service_.cancel();
}

Task<RpcResult<PrepareReply>> DriverServer::node_prepare_resources(std::vector<ClaimRef> claims) {
  co_await turn_.lock();
  auto reply = co_await fetch_and_prepare(std::move(claims));
  turn_.unlock();
  co_return reply;
}

Task<RpcResult<PrepareReply>> DriverServer::fetch_and_prepare(std::vector<ClaimRef> claims) {
  std::vector<kube::ResourceClaim> fetched;
  for (const ClaimRef& wanted : claims) {
    auto claim = co_await fetch_claim(process_.api, wanted);
    if (!claim) co_return RpcError{RpcCode::Unknown, claim.error().message};
    fetched.push_back(std::move(*claim));
  }
  PrepareReply reply;
  for (const kube::ResourceClaim& claim : fetched) {
    auto devices = co_await driver_.prepare(claim);
    reply[claim.uid()] = devices ? PreparedClaim{std::move(*devices), ""} : PreparedClaim{{}, devices.error().message};
  }
  co_return reply;
}

Task<RpcResult<UnprepareReply>> DriverServer::node_unprepare_resources(std::vector<ClaimRef> claims) {
  co_await turn_.lock();
  UnprepareReply reply;
  for (const ClaimRef& claim : claims) {
    const auto released = co_await driver_.unprepare(claim);
    reply[claim.uid] = released ? "" : released.error().message;
  }
  turn_.unlock();
  co_return reply;
}

std::vector<kube::AllocatedDevice> devices_of(const kube::ResourceClaim& claim, std::string_view driver) {
  std::vector<kube::AllocatedDevice> devices = claim.devices();
  std::erase_if(devices, [&](const kube::AllocatedDevice& device) { return device.driver() != driver; });
  return devices;
}

Device prepared_device(const kube::AllocatedDevice& device, std::vector<std::string> cdi_ids) {
  return {{device.main_request()}, device.pool(), device.device(), std::move(cdi_ids)};
}

std::vector<OpaqueConfig> configs_for(const kube::ResourceClaim& claim, const kube::AllocatedDevice& device) {
  std::vector<OpaqueConfig> configs;
  for (const Json& config : claim.allocation().at({"devices", "config"}).items()) {
    const Json& requests = config["requests"];
    const bool applies =
        requests.empty() || requests.contains(device.request()) || requests.contains(device.main_request());
    if (applies && config["opaque"]["driver"] == device.driver()) {
      configs.push_back({config["source"] == "FromClaim", config["opaque"]["parameters"]});
    }
  }
  return configs;
}

}  // namespace fauxlet::plugin
