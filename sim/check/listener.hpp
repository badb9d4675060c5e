#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "fauxlet/kube/pod.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim::check {

/// Keeps, from the start of a run, what checks need of the trace and no state of the cluster shows.
class Listener {
 public:
  void observe(const TraceEntry& entry);

  /// The pod's requests that the API server has forbidden and not allowed since: "list pods".
  std::set<std::string> denials(const kube::Pod& pod) const;
  /// When the pod last made a request about slices, counted from the start.
  std::optional<Duration> last_slice_request(const kube::Pod& pod) const;
  /// Why a kubelet last failed to register a plugin, unless it has registered one since; may be empty.
  const std::string& registration_error() const { return registration_error_; }

 private:
  struct Requests {
    std::set<std::string> denied;
    std::optional<Duration> last_about_slices;
  };

  Requests requests_of(const kube::Pod& pod) const;

  std::map<kube::Key, Requests> requests_;
  std::string registration_error_;
};

}  // namespace fauxlet::sim::check
