#pragma once

#include <string_view>
#include <vector>

#include "fauxlet/plugin/dra.hpp"
#include "fauxlet/plugin/registration.hpp"
#include "src/wire/proto/dra.pb.h"
#include "src/wire/proto/method.hpp"

namespace fauxlet::wire::proto {

void write(const plugin::PluginInfo& info, PluginInfo& message);
void read(const PluginInfo& message, plugin::PluginInfo& info);
void write(const plugin::RegistrationStatus& status, RegistrationStatus& message);
void read(const RegistrationStatus& message, plugin::RegistrationStatus& status);
void write(const std::vector<plugin::ClaimRef>& claims, Claims& message);
void read(const Claims& message, std::vector<plugin::ClaimRef>& claims);
void write(const plugin::PrepareReply& reply, PrepareReply& message);
void read(const PrepareReply& message, plugin::PrepareReply& reply);
void write(const plugin::UnprepareReply& reply, UnprepareReply& message);
void read(const UnprepareReply& message, plugin::UnprepareReply& reply);
void write(const std::vector<plugin::DeviceHealth>& devices, HealthReport& message);
void read(const HealthReport& message, std::vector<plugin::DeviceHealth>& devices);

}  // namespace fauxlet::wire::proto
