#include "src/wire/proto/dra.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace fauxlet::wire::proto {

namespace {

std::int64_t whole_seconds(Duration duration) { return std::chrono::floor<std::chrono::seconds>(duration).count(); }

}  // namespace

void write(const plugin::PluginInfo& info, PluginInfo& message) {
  message.set_type(info.type);
  message.set_name(info.name);
  message.set_endpoint(info.endpoint);
  write(info.supported_versions, *message.mutable_supported_versions());
}

void read(const PluginInfo& message, plugin::PluginInfo& info) {
  info = {message.type(), message.name(), message.endpoint()};
  read(message.supported_versions(), info.supported_versions);
}

void write(const plugin::RegistrationStatus& status, RegistrationStatus& message) {
  message.set_registered(status.registered);
  message.set_error(status.error);
}

void read(const RegistrationStatus& message, plugin::RegistrationStatus& status) {
  status = {message.registered(), message.error()};
}

void write(const std::vector<plugin::ClaimRef>& claims, Claims& message) {
  for (const plugin::ClaimRef& claim : claims) {
    auto& added = *message.add_claims();
    added.set_ns(claim.ns);
    added.set_name(claim.name);
    added.set_uid(claim.uid);
  }
}

void read(const Claims& message, std::vector<plugin::ClaimRef>& claims) {
  for (const auto& claim : message.claims()) claims.push_back({claim.ns(), claim.name(), claim.uid()});
}

void write(const plugin::Device& device, PrepareReply::Device& message) {
  write(device.request_names, *message.mutable_request_names());
  message.set_pool_name(device.pool_name);
  message.set_device_name(device.device_name);
  write(device.cdi_device_ids, *message.mutable_cdi_device_ids());
  message.set_share_id(device.share_id);
}

void read(const PrepareReply::Device& message, plugin::Device& device) {
  device = {.pool_name = message.pool_name(), .device_name = message.device_name(), .share_id = message.share_id()};
  read(message.request_names(), device.request_names);
  read(message.cdi_device_ids(), device.cdi_device_ids);
}

void write(const plugin::PrepareReply& reply, PrepareReply& message) {
  for (const auto& [uid, claim] : reply) {
    auto& entry = *message.add_claims();
    entry.set_uid(uid);
    entry.mutable_outcome()->set_error(claim.error);
    write(claim.devices, *entry.mutable_outcome()->mutable_devices());
  }
}

void read(const PrepareReply& message, plugin::PrepareReply& reply) {
  for (const auto& entry : message.claims()) {
    plugin::PreparedClaim& claim = reply[entry.uid()];
    claim = {.error = entry.outcome().error()};
    read(entry.outcome().devices(), claim.devices);
  }
}

void write(const plugin::UnprepareReply& reply, UnprepareReply& message) {
  for (const auto& [uid, error] : reply) {
    auto& entry = *message.add_claims();
    entry.set_uid(uid);
    entry.mutable_error()->set_value(error);
  }
}

void read(const UnprepareReply& message, plugin::UnprepareReply& reply) {
  for (const auto& entry : message.claims()) reply[entry.uid()] = entry.error().value();
}

void write(const std::vector<plugin::DeviceHealth>& devices, HealthReport& message) {
  for (const plugin::DeviceHealth& device : devices) {
    auto& added = *message.add_devices();
    added.mutable_pool_and_name()->set_key(device.pool_name);
    added.mutable_pool_and_name()->set_value(device.device_name);
    if (!device.unknown) added.set_health(device.healthy ? HealthReport::HEALTHY : HealthReport::UNHEALTHY);
    added.set_updated_unix_seconds(whole_seconds(device.updated.time_since_epoch()));
    added.set_timeout_seconds(whole_seconds(device.timeout));
    added.set_message(device.message);
  }
}

void read(const HealthReport& message, std::vector<plugin::DeviceHealth>& devices) {
  for (const auto& device : message.devices()) {
    const bool healthy = device.health() == HealthReport::HEALTHY;
    devices.push_back({.pool_name = device.pool_and_name().key(),
                       .device_name = device.pool_and_name().value(),
                       .healthy = healthy,
                       .updated = Time(from_seconds(device.updated_unix_seconds())),
                       .timeout = from_seconds(std::max<std::int64_t>(device.timeout_seconds(), 0)),
                       .unknown = !healthy && device.health() != HealthReport::UNHEALTHY,
                       .message = device.message()});
  }
}

}  // namespace fauxlet::wire::proto
