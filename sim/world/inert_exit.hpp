#pragma once

#include <optional>
#include <string_view>

#include "fakes/runtime/runtime.hpp"

namespace fauxlet::sim {

class Cluster;
struct InertImage;

/// The scenario's entry for an image that runs no program; null if it has none.
const InertImage* inert_entry_for(const Cluster& cluster, std::string_view image);

/// How an inert container of this image and pod ends by itself: as the scenario says, or else soon and well if Helm
/// waits for the pod as a hook.
std::optional<fakes::runtime::InertExit> inert_exit_of(const Cluster& cluster, std::string_view image,
                                                       const kube::Pod& pod);

}  // namespace fauxlet::sim
