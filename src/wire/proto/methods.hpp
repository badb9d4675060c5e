#pragma once

#include <tuple>
#include <type_traits>

#include "src/plugin/calls.hpp"
#include "src/wire/proto/csi.hpp"
#include "src/wire/proto/devices.hpp"
#include "src/wire/proto/dra.hpp"

namespace fauxlet::wire::proto {

/// A request is the tuple of a call's arguments, which `write` and `read` take one by one.
template <class Message, class... Arguments>
void write(const std::tuple<Arguments...>& arguments, Message& message) {
  std::apply([&message](const Arguments&... each) { write(each..., message); }, arguments);
}

template <class Message, class... Arguments>
void read(const Message& message, std::tuple<Arguments...>& arguments) {
  std::apply([&message](Arguments&... each) { read(message, each...); }, arguments);
}

inline void write(Empty& /*message*/) {}
inline void read(const Empty& /*message*/) {}

/// The messages of a call.
template <class Request, class Reply = Empty>
struct Unary {};

/// The messages of a call that is made for one container, whereas its messages hold lists of containers.
template <class Requests, class Replies>
struct PerContainer {};

/// The message that a stream repeats.
template <class Message>
struct Streamed {};

template <class Call, class Messages>
struct Row {
  Call call;
  Messages messages;
};

template <class Call, class Messages>
Row(Call, Messages) -> Row<Call, Messages>;

inline constexpr std::tuple kMethods{
    Row{plugin::kGetInfo, Unary<Empty, PluginInfo>()},
    Row{plugin::kNotifyRegistrationStatus, Unary<RegistrationStatus>()},
    Row{plugin::kPrepareV1, Unary<Claims, PrepareReply>()},
    Row{plugin::kUnprepareV1, Unary<Claims, UnprepareReply>()},
    Row{plugin::kPrepareV1Beta1, Unary<Claims, PrepareReply>()},
    Row{plugin::kUnprepareV1Beta1, Unary<Claims, UnprepareReply>()},
    Row{plugin::kNodeWatchResources, Streamed<HealthReport>()},
    Row{plugin::kNodeWatchResourcesV1, Streamed<HealthReport>()},
    Row{plugin::kRegister, Unary<RegisterRequest>()},
    Row{plugin::kGetDevicePluginOptions, Unary<Empty, DevicePluginOptions>()},
    Row{plugin::kListAndWatch, Streamed<DeviceList>()},
    Row{plugin::kGetPreferredAllocation, PerContainer<AllocationChoices, DevicesOfContainers>()},
    Row{plugin::kAllocate, PerContainer<DevicesOfContainers, Allocations>()},
    Row{plugin::kPreStartContainer, Unary<Texts>()},
    Row{plugin::kListPodResources, Unary<Empty, PodResourcesList>()},
    Row{plugin::kGetPodResources, Unary<Pair, PodResourcesList>()},
    Row{plugin::kGetAllocatableResources, Unary<Empty, AllocatableResources>()},
    Row{plugin::kNodeGetInfo, Unary<Empty, CsiNodeInfo>()},
    Row{plugin::kNodeGetCapabilities, Unary<Empty, CsiNodeCapabilities>()},
    Row{plugin::kNodeStageVolume, Unary<CsiStageRequest>()},
    Row{plugin::kNodeUnstageVolume, Unary<CsiVolumePath>()},
    Row{plugin::kNodePublishVolume, Unary<CsiPublishRequest>()},
    Row{plugin::kNodeUnpublishVolume, Unary<CsiVolumePath>()},
};

/// The messages of a call, which its type determines: calls of one service with one signature must share them.
template <class Call, std::size_t kRow = 0>
constexpr auto messages_of() {
  if constexpr (std::is_same_v<decltype(std::get<kRow>(kMethods).call), Call>) {
    return std::get<kRow>(kMethods).messages;
  } else {
    return messages_of<Call, kRow + 1>();
  }
}

}  // namespace fauxlet::wire::proto
