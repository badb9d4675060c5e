#include "fakes/kubelet/pods/storage_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

std::int64_t bytes_in(const Json& quantity) {
  return quantity.is_null() ? 0 : kube::Quantity::from_json(quantity).value_or({}).value();
}

/// Zero if it has none.
std::int64_t ephemeral_storage_limit(const kube::Pod& pod) {
  const auto limit_of = [](const Json& container) {
    return bytes_in(container["resources"]["limits"]["ephemeral-storage"]);
  };
  std::int64_t lasting = 0;
  std::int64_t while_starting = 0;
  for (const Json& container : pod.spec()["initContainers"].items()) {
    while_starting = std::max(while_starting, lasting + limit_of(container));
    if (kube::is_sidecar(container)) lasting += limit_of(container);
  }
  for (const Json& container : pod.spec()["containers"].items()) lasting += limit_of(container);
  return std::max(lasting, while_starting);
}

bool has_limited_storage(const kube::Pod& pod) {
  return std::ranges::any_of(pod.spec()["volumes"].items(), [&pod](const Json& volume) {
    return volume.has("emptyDir") && (volume["emptyDir"].has("sizeLimit") || ephemeral_storage_limit(pod) > 0);
  });
}

}  // namespace

StorageLimits::StorageLimits(Context& context, kube::Pod pod) : context_(context), pod_(std::move(pod)) {
  if (!has_limited_storage(pod_)) return;
  changes_ = context.host.disk().watch(empty_dirs_of(pod_.uid()), [this] {
    if (!next_look_.active()) next_look_ = context_.executor.after(kEvictionPeriod, Wait::Retry, [this] { measure(); });
  });
}

void StorageLimits::measure() {
  std::int64_t on_disk = 0;
  for (const Json& volume : pod_.spec()["volumes"].items()) {
    if (!volume.has("emptyDir")) continue;
    const std::string& name = volume["name"].str();
    const std::int64_t used = context_.host.disk().bytes_beneath(join_path(empty_dirs_of(pod_.uid()), name));
    if (volume["emptyDir"]["medium"].str().empty()) on_disk += used;
    if (const std::int64_t limit = bytes_in(volume["emptyDir"]["sizeLimit"]); limit > 0 && used > limit)
      report(fmt::format("the sizeLimit of its volume {}", name));
  }
  if (const std::int64_t limit = ephemeral_storage_limit(pod_); limit > 0 && on_disk > limit)
    report("its limit of ephemeral-storage");
}

void StorageLimits::report(const std::string& excess) {
  changes_.cancel();
  context_.platform.record(NotModelled{fmt::format(
      "Eviction under pressure is not modelled: pod {} is over {}, and runs on.", pod_.key().str(), excess)});
}

}  // namespace fauxlet::fakes::kubelet
