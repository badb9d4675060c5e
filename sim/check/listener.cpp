#include "sim/check/listener.hpp"

#include <fmt/format.h>

namespace fauxlet::sim::check {
namespace {

constexpr int kFirstErrorCode = 400;

}  // namespace

void Listener::observe(const TraceEntry& entry) {
  if (const auto* refused = entry.as<fakes::PluginRefused>()) {
    registration_error_ =
        fmt::format("{}: cannot register the plugin at {}: {}", entry.component.str(), refused->socket, refused->error);
  } else if (const auto* plugin = entry.as<fakes::PluginRegistration>(); plugin != nullptr && plugin->registered) {
    registration_error_.clear();
  } else if (const auto* served = entry.as<RequestServed>(); served != nullptr && entry.component.is_container()) {
    Requests& requests = requests_[entry.component.pod()];
    const kube::Request& request = *served->request;
    if (request.resource == kube::kResourceSlices) {
      requests.last_about_slices = entry.time;
      if (request.verb >= kube::Verb::Create && served->code < kFirstErrorCode) requests.last_slice_write = entry.time;
    }
  }
}

Listener::Requests Listener::requests_of(const kube::Pod& pod) const {
  const auto found = requests_.find(pod.key());
  return found != requests_.end() ? found->second : Requests();
}

}  // namespace fauxlet::sim::check
