#include "fakes/scheduler/allocator/inventory.hpp"

#include <algorithm>
#include <utility>

#include "fakes/platform/taint_rules.hpp"
#include "fakes/scheduler/allocator/counters.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

/// An attribute that may be a list has another type, and so perhaps another cost, than the API server reckoned with.
Selector compile_stored_selector(const std::string& expression) {
  Selector scalar = cel::DeviceSelector::compile(expression, {.list_attributes = false});
  if (scalar) return scalar;
  Selector with_lists = cel::DeviceSelector::compile(expression);
  return with_lists ? with_lists : scalar;
}

}  // namespace

void Inventory::update_slice(const kube::Object& before, const kube::Object& after) {
  ++version_;
  if (before) remove_slice(before);
  if (after) add_slice(after);
}

void Inventory::add_slice(const kube::ResourceSlice& published) {
  const auto [entry, added] =
      slices_[published.node_name()].try_emplace(published.name(), published, holdings_, traits_);
  if (!added) return;
  Slice& slice = entry->second;
  std::vector<Slice*>& pool = pools_[{published.driver(), published.pool()}];
  pool.push_back(&slice);
  slice.pool = &pool;
  mapping_slices_ += slice.maps_node_resources ? 1 : 0;
  apply_taint_rules(slice);
  revise_pool(pool);
}

void Inventory::remove_slice(const kube::ResourceSlice& published) {
  const auto removed = slices_[published.node_name()].extract(published.name());
  if (!removed) return;
  const Slice& slice = removed.mapped();
  const auto pool = pools_.find({slice.object.driver(), slice.object.pool()});
  std::erase(pool->second, &slice);
  mapping_slices_ -= slice.maps_node_resources ? 1 : 0;
  forget_views(published.node_name());
  revise_pool(pool->second);
  if (pool->second.empty()) pools_.erase(pool);
}

/// One slice can change the counters, the completeness and the validity of all the others.
void Inventory::revise_pool(const std::vector<Slice*>& pool) {
  link_counters(pool);
  for (const Slice* slice : pool) forget_views(slice->object.node_name());
}

void Inventory::update_class(const kube::Object& before, const kube::Object& after) {
  ++version_;
  if (before) classes_.erase(before.name());
  if (after) classes_[after.name()] = after;
  if (!taint_rules_.empty()) apply_taint_rules();
}

void Inventory::update_taint_rule(const kube::Object& before, const kube::Object& after) {
  ++version_;
  if (before) taint_rules_.erase(before.name());
  if (after) taint_rules_[after.name()] = after;
  apply_taint_rules();
}

void Inventory::count(const Json& allocation, int direction) {
  ++version_;
  for (const Json& result : allocation["devices"]["results"].items()) {
    const kube::AllocatedDevice device(result);
    if (device.admin_access()) continue;
    Holding& holding = holdings_[device.id()];
    (device.is_share() ? holding.shares : holding.exclusive) += direction;
    for (const auto& [name, text] : device.consumed_capacity().members()) {
      const kube::Quantity amount = kube::Quantity::of(text);
      kube::Quantity& consumed = holding.consumed[name];
      consumed = direction > 0 ? consumed + amount : consumed - amount;
    }
  }
}

kube::Object Inventory::device_class(std::string_view name) const {
  const auto found = classes_.find(name);
  return found == classes_.end() ? kube::Object() : found->second;
}

kube::Object Inventory::class_for_resource(std::string_view resource) const {
  if (resource.starts_with(kube::kDeviceClassResourcePrefix)) {
    return device_class(resource.substr(kube::kDeviceClassResourcePrefix.size()));
  }
  // Of several classes with one resource name the newest counts, and then the first by name.
  kube::Object chosen;
  for (const auto& [name, candidate] : classes_) {
    if (candidate.spec()["extendedResourceName"] != resource) continue;
    if (!chosen || candidate.created() > chosen.created()) chosen = candidate;
  }
  return chosen;
}

const NodeDevices& Inventory::devices_on(const kube::Node& node) const {
  const auto [entry, added] = views_.try_emplace(node.name());
  NodeView& view = entry->second;
  if (!added && view.labels == node.labels()) return view.devices;

  std::vector<const Slice*> candidates;
  for (const std::string_view place : {std::string_view(node.name()), std::string_view()}) {
    const auto found = slices_.find(place);
    if (found == slices_.end()) continue;
    for (const auto& [name, slice] : found->second) candidates.push_back(&slice);
  }
  view = {node.labels(), gather_devices(candidates, node, minor_version_)};
  return view.devices;
}

std::vector<const Selector*> Inventory::compile(const Json& selectors) const {
  std::vector<const Selector*> compiled;
  for (const Json& selector : selectors.items()) {
    const std::string& expression = selector["cel"]["expression"].str();
    auto known = selectors_.find(expression);
    if (known == selectors_.end()) known = selectors_.emplace(expression, compile_stored_selector(expression)).first;
    compiled.push_back(&known->second);
  }
  return compiled;
}

void Inventory::forget_views(const std::string& node_name) {
  if (node_name.empty()) {
    views_.clear();
  } else {
    views_.erase(node_name);
  }
}

void Inventory::apply_taint_rules() {
  for (auto& [node, slices] : slices_) {
    for (auto& [name, slice] : slices) apply_taint_rules(slice);
  }
}

void Inventory::apply_taint_rules(Slice& slice) const {
  for (Device& device : slice.devices) {
    Json taints = device.spec()["taints"];
    const auto class_named = [&](const std::string& name) { return device_class(name); };
    const auto passes = [&](const Json& selectors) {
      return std::ranges::all_of(compile(selectors),
                                 [&](const Selector* each) { return device.verdict(*each).value_or(false); });
    };
    for (const auto& [name, rule] : taint_rules_) {
      if (taint_rule_selects(rule, device.id(), class_named, passes)) taints.push(rule.spec()["taint"]);
    }
    device.set_taints(std::move(taints));
  }
}

}  // namespace fauxlet::fakes::scheduler
