#include "sim/check/listener.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::check {
namespace {

constexpr int kFirstErrorCode = 400;
constexpr int kForbidden = 403;

}  // namespace

void Listener::observe(const TraceEntry& entry) {
  if (const auto* log = entry.as<Logged>(); log != nullptr && entry.component.starts_with("kubelet/")) {
    if (log->line.starts_with("cannot register"))
      registration_error_ = fmt::format("{}: {}", entry.component, log->line);
  } else if (const auto* plugin = entry.as<fakes::PluginRegistration>(); plugin != nullptr && plugin->registered) {
    registration_error_.clear();
  } else if (const auto* served = entry.as<RequestServed>();
             served != nullptr && entry.component.starts_with("container/")) {
    const std::vector<std::string> names = split(entry.component, '/');
    Requests& requests = requests_[{names.at(1), names.at(2)}];
    const kube::Request& request = *served->request;
    if (request.resource == kube::kResourceSlices) {
      requests.last_about_slices = entry.time;
      if (request.verb >= kube::Verb::Create && served->code < kFirstErrorCode) requests.last_slice_write = entry.time;
    }
    const std::string what = fmt::format("{} {}{}{}", to_string(request.verb), request.resource.plural,
                                         request.subresource.empty() ? "" : "/", request.subresource);
    if (served->code == kForbidden) {
      requests.denied.insert(what);
    } else {
      requests.denied.erase(what);
    }
  }
}

Listener::Requests Listener::requests_of(const kube::Pod& pod) const {
  const auto found = requests_.find(pod.key());
  return found != requests_.end() ? found->second : Requests();
}

}  // namespace fauxlet::sim::check
