#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Makes `pods_on_node` work for this cache.
void index_by_node(kube::Informer& pods);
std::vector<kube::Object> pods_on_node(const kube::Informer& pods, std::string_view node);

/// None unless the pod is ready.
std::optional<Time> ready_since(const kube::Pod& pod);

/// Judges which pods have been ready for `minReadySeconds`, and notes when the next one will have been.
class Availability {
 public:
  Availability(const kube::Object& workload, Time now);

  bool operator()(const kube::Pod& pod);
  /// Tells whether every ready pod is available.
  bool is_readiness() const { return min_ready_ == 0s; }
  std::optional<Duration> next_change() const { return next_change_; }

 private:
  Duration min_ready_;
  Time now_;
  std::optional<Duration> next_change_;
};

/// Marks the pod as the target of a disruption.
void set_disruption(Json& pod_status, const kube::Pod& pod, std::string_view reason, std::string_view message,
                    Time now);

}  // namespace fauxlet::fakes::controllers
