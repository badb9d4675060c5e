#include "fauxlet/plugin/slice_publisher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::plugin {

namespace {

constexpr std::size_t kLongestNodePart = 160;

const Probe kSliceRestored("plugin/slice-restored", "A driver publishes again a slice that was wiped or edited");

/// The same after a restart, a lost reply or a stale read, so that no slice is ever made twice.
std::string slice_name(const std::string& node, const std::string& driver, std::size_t index) {
  const std::string prefix = node.size() <= kLongestNodePart ? node : fmt::format("{:x}", stable_hash(node));
  return fmt::format("{}-{}-{}", prefix, to_lower(driver), index);
}

/// The name of a field that `sent` has and `stored` lacks, or nothing.
std::string dropped_field(const Json& sent, const Json& stored) {
  for (const auto& [key, value] : sent.members()) {
    if (!value.empty() && !stored.has(key)) return key;
    if (std::string field = dropped_field(value, stored[key]); !field.empty()) return field;
  }
  for (std::size_t index = 0; index < sent.items().size(); ++index) {
    if (std::string field = dropped_field(sent.item(index), stored.item(index)); !field.empty()) return field;
  }
  return "";
}

}  // namespace

SlicePublisher::SlicePublisher(Executor& executor, kube::Client& api, std::string driver, std::string node)
    : executor_(executor),
      api_(api),
      driver_(std::move(driver)),
      node_(std::move(node)),
      slices_(executor, api, kube::kResourceSlices, "",
              {"", fmt::format("spec.driver={},spec.nodeName={}", driver_, node_)}),
      queue_(executor, {"pool", 1, {5ms, 30s}}, [this](const kube::Key& /*pool*/) { return reconcile(); }) {
  slices_.on_change([this](const kube::Object& /*before*/, const kube::Object& /*after*/) { queue_.add({"", node_}); });
}

void SlicePublisher::publish(const Json& devices, std::size_t devices_per_slice) {
  std::vector<Part> parts;
  for (const Json& device : devices.items()) {
    if (parts.empty() || parts.back().devices.size() >= devices_per_slice) {
      parts.push_back({slice_name(node_, driver_, parts.size()), Json::list(), false});
    }
    parts.back().devices.push(device);
  }
  next_ = std::move(parts);
  queue_.add({"", node_});
  queue_.start();
}

Json SlicePublisher::spec_of(const Part& part, std::int64_t generation) const {
  const Json pool = Json::map({{"name", node_}, {"generation", generation}, {"resourceSliceCount", parts_.size()}});
  return Json::map({{"driver", driver_}, {"nodeName", node_}, {"pool", pool}, {"devices", part.devices}});
}

/// A change of content takes a new generation, so that no scheduler mixes old slices with new ones.
std::int64_t SlicePublisher::choose_generation() {
  for (const kube::ResourceSlice slice : slices_.all()) {
    const auto part = std::ranges::find(parts_, slice.name(), &Part::name);
    const bool current = part != parts_.end() && slice.spec() == spec_of(*part, slice.pool_generation());
    generation_ = std::max(generation_, slice.pool_generation() + (current ? 0 : 1));
  }
  return generation_;
}

Task<kube::Outcome> SlicePublisher::reconcile() {
  co_await slices_.synced();
  if (next_) parts_ = *std::exchange(next_, std::nullopt);
  const std::int64_t generation = choose_generation();

  for (Part& part : parts_) {
    const auto written = co_await write(part, generation);
    if (!written) co_return written.error();
  }
  const std::vector<kube::Object> existing = slices_.all();
  for (const kube::Object& slice : existing) {
    if (std::ranges::find(parts_, slice.name(), &Part::name) != parts_.end()) continue;
    const auto removed = co_await api_.remove(kube::kResourceSlices, slice);
    if (!removed && !removed.error().not_found()) co_return removed.error();
  }
  co_return kube::Outcome::done();
}

Task<kube::ApiResult<>> SlicePublisher::write(Part& part, std::int64_t generation) {
  const kube::Key key{"", part.name};
  const kube::Object cached = slices_.get(key);
  const Json spec = spec_of(part, generation);
  if (cached.spec() == spec) co_return kube::ApiResult<>();

  kube::Object slice = cached ? cached : kube::Object(kube::kResourceSlices, key);
  slice.edit().set("spec", spec);
  auto request = cached ? api_.update(kube::kResourceSlices, slice) : create(slice);
  const auto stored = co_await request;
  if (!stored) co_return stored.error();

  if (std::exchange(part.written, true)) executor_.reach(kSliceRestored);
  const Json& devices = stored->spec()["devices"];
  if (const std::string field = dropped_field(part.devices, devices); !field.empty()) {
    executor_.log(
        fmt::format("the API server dropped {} from the devices of {}; is its feature gate off?", field, part.name));
  }
  part.devices = devices;
  co_return kube::ApiResult<>();
}

Task<kube::ApiResult<kube::Object>> SlicePublisher::create(kube::Object slice) {
  const kube::Key key{"", node_};
  const auto node = co_await api_.get(kube::kNodes, key);
  if (!node) co_return node.error();
  const Json owner =
      Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node_}, {"uid", node->uid()}, {"controller", true}});
  slice.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
  auto created = co_await api_.create(kube::kResourceSlices, slice);
  co_return created;
}

}  // namespace fauxlet::plugin
