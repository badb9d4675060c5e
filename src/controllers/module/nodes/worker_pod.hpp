#pragma once

#include <cstdint>
#include <string>

#include "fauxlet/kube/pod.hpp"
#include "src/controllers/module/api.hpp"

namespace fauxlet::controllers::module {

enum class Action : std::uint8_t { None, Load, Unload };

struct Job {
  Action action = Action::None;
  /// With the ID of the boot that the job is meant for.
  Entry entry;
};

kube::Pod worker_pod(const Job& job, const NodeConfig& config, const std::string& worker_image);

/// What `worker_pod` was given; no action for any other pod.
Job job_of(const kube::Pod& pod);

/// True if both were made for one job, in one way.
bool is_same_worker(const kube::Pod& left, const kube::Pod& right);

}  // namespace fauxlet::controllers::module
