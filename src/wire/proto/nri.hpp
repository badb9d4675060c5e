#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "fauxlet/plugin/nri.hpp"
#include "src/wire/proto/method.hpp"
#include "src/wire/proto/nri.pb.h"

namespace fauxlet::wire::proto {

constexpr std::int32_t bit_of(NriEvent event) { return 1 << (event - 1); }
constexpr std::int32_t bit_of(plugin::NriEvent event) { return bit_of(static_cast<NriEvent>(event)); }
/// The events that every `plugin::NriPlugin` hears of.
inline constexpr std::int32_t kContainerHooks =
    bit_of(CREATE_CONTAINER) | bit_of(STOP_CONTAINER) | bit_of(REMOVE_CONTAINER);

void write(const plugin::NriIdentity& identity, Pair& message);
void read(const Pair& message, plugin::NriIdentity& identity);
void write(const plugin::NriResources& resources, NriResources& message);
void read(const NriResources& message, plugin::NriResources& resources);
void write(const plugin::NriMount& mount, NriMount& message);
void read(const NriMount& message, plugin::NriMount& mount);
void write(const plugin::NriPod& pod, NriPod& message);
void read(const NriPod& message, plugin::NriPod& pod);
void write(const plugin::NriContainer& container, NriContainer& message);
plugin::NriContainer container_of(const NriPod& pod, const NriContainer& container);
void write(const plugin::NriContainer& container, NriSubject& message);
void read(const NriSubject& message, plugin::NriContainer& container);
/// Leaves out a container whose pod is missing.
std::vector<plugin::NriContainer> containers_of(const NriSynchronization& message);
void write(const plugin::ContainerUpdate& update, NriUpdate& message);
void read(const NriUpdate& message, plugin::ContainerUpdate& update);
void write(const plugin::ContainerAdjustment& adjustment, NriCreation& message);
void read(const NriCreation& message, plugin::ContainerAdjustment& adjustment);

/// The names of the changes that a plugin asks for and `read` leaves out.
std::set<std::string> unread_changes(const Repeated<NriUpdate>& updates);
std::set<std::string> unread_changes(const NriCreation& creation);

inline constexpr Method<Pair, plugin::NriIdentity> kRegisterPlugin{"/nri.pkg.api.v1alpha1.Runtime/RegisterPlugin"};
inline constexpr Method<NriUpdateRequest, NriUpdateRequest, NriUpdates, NriUpdates> kUpdateContainers{
    "/nri.pkg.api.v1alpha1.Runtime/UpdateContainers"};

inline constexpr Method<NriConfiguration, NriConfiguration, NriSubscription, NriSubscription> kConfigure{
    "/nri.pkg.api.v1alpha1.Plugin/Configure"};
inline constexpr Method<NriSynchronization, NriSynchronization, NriUpdates, NriUpdates> kSynchronize{
    "/nri.pkg.api.v1alpha1.Plugin/Synchronize"};
inline constexpr Method<NriSubject, plugin::NriContainer, NriCreation, NriCreation> kCreateContainer{
    "/nri.pkg.api.v1alpha1.Plugin/CreateContainer"};
inline constexpr Method<NriSubject, plugin::NriContainer, NriUpdates, NriUpdates> kStopContainer{
    "/nri.pkg.api.v1alpha1.Plugin/StopContainer"};
inline constexpr Method<NriStateChange, NriStateChange> kStateChange{"/nri.pkg.api.v1alpha1.Plugin/StateChange"};
inline constexpr Method<Empty, Empty> kShutdown{"/nri.pkg.api.v1alpha1.Plugin/Shutdown"};

}  // namespace fauxlet::wire::proto
