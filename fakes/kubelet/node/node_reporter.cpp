#include "fakes/kubelet/node/node_reporter.hpp"

#include <fmt/format.h>

#include <utility>

#include "fakes/kubelet/delays.hpp"
#include "fakes/kubelet/node/lease.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kRebootSeen("kubelet/node-rebooted", "A kubelet starts with another boot ID than its Node has");

}  // namespace

NodeReporter::NodeReporter(Context& context)
    : context_(context),
      facts_{.spec = context.host.spec(),
             .address = context.host.address(),
             .kernel = context.host.kernel(),
             .boot_id = context.host.boot_id(),
             .kubelet_version = context.platform.features().git_version(),
             .devices = {}} {}

Task<bool> NodeReporter::register_node() {
  bool existed = false;
  kube::Object node;
  for (int failures = 1;; ++failures) {
    const kube::Object fresh = new_node();
    auto stored = co_await context_.api.create(kube::kNodes, fresh);
    existed = !stored && stored.error().already_exists();
    if (existed) stored = co_await take_over();
    if (stored) {
      node = *stored;
      const auto held = co_await hold_lease(context_.executor, context_.api, node);
      if (held) break;
      stored = held.error();
    }
    context_.executor.log("cannot register the node: " + stored.error().message);
    co_await sleep(context_.executor, kApiBackOff.after(failures), Wait::Retry);
  }

  announce(node, existed);
  writer_ = std::make_shared<StatusWriter>(context_, kube::kNodes, node);
  report();
  const kube::Selection itself{.labels = "", .fields = "metadata.name=" + node.name()};
  informer_.emplace(context_.executor, context_.api, kube::kNodes, "", itself);
  informer_->on_change(
      [this](const kube::Object& before, const kube::Object& after) { on_node_change(before, after); });
  co_return existed;
}

void NodeReporter::set_devices(DeviceCounts devices) {
  if (devices == facts_.devices) return;
  facts_.devices = std::move(devices);
  if (writer_) report();
}

void NodeReporter::set_volumes_in_use(std::vector<std::string> names) {
  facts_.volumes_in_use = std::move(names);
  if (writer_) report();
}

Task<> NodeReporter::refresh() {
  const auto stored = co_await context_.api.get(kube::kNodes, writer_->object().key());
  if (stored) writer_->observe(*stored);
}

kube::Object NodeReporter::new_node() const {
  kube::Object node(kube::kNodes, {"", facts_.spec.name});
  node.edit().set_at({"metadata", "labels"}, standard_labels(facts_.spec.name));
  for (const auto& [key, value] : facts_.spec.labels.members()) node.set_label(key, value.str());
  node.set_annotation("volumes.kubernetes.io/controller-managed-attach-detach", "true");
  if (!facts_.spec.taints.empty()) node.edit().set_at({"spec", "taints"}, facts_.spec.taints);
  node.edit().set("status", node_status(facts_, {}, context_.executor.now()));
  return node;
}

// Of a Node that is already there, only the standard labels are restored.
Task<kube::ApiResult<kube::Object>> NodeReporter::take_over() {
  const kube::Object fresh = new_node();
  Json labels = standard_labels(fresh.name());
  for (const auto& [key, value] : facts_.spec.labels.members()) {
    if (labels.has(key)) labels.set(key, value);
  }
  const auto stored = co_await context_.api.get(kube::kNodes, fresh.key());
  if (!stored || kube::has_labels(stored->labels(), labels)) co_return stored;
  const Json patch = Json::map().set_at({"metadata", "labels"}, labels);
  co_return co_await context_.api.patch(kube::kNodes, fresh.key(), kube::PatchType::Merge, patch);
}

void NodeReporter::announce(const kube::Node& node, bool existed) {
  context_.events.normal(node, "Starting", "Starting kubelet.");
  if (!node.boot_id().empty() && node.boot_id() != facts_.boot_id) {
    context_.executor.reach(kRebootSeen);
    context_.events.warning(node, "Rebooted",
                            fmt::format("Node {} has been rebooted, boot id: {}", node.name(), facts_.boot_id));
  }
  if (!existed || !node.ready()) {
    context_.events.normal(node, "NodeReady", fmt::format("Node {} status is now: NodeReady", node.name()));
  }
}

// As in Kubernetes, a running kubelet does not bring back a Node that was deleted.
void NodeReporter::on_node_change(const kube::Node& before, const kube::Node& after) {
  if (!after) return;
  if (after.uid() != writer_->object().uid()) {
    writer_->abandon();
    writer_ = std::make_shared<StatusWriter>(context_, kube::kNodes, after);
    report();
    context_.executor.spawn(renew_lease(context_.executor, context_.api, after.name()));
  }
  writer_->observe(after);
  if (before.labels() != after.labels()) review_labels();
  if (on_change_) on_change_();
  if (before.unschedulable() != after.unschedulable()) {
    const std::string_view state = after.unschedulable() ? "NodeNotSchedulable" : "NodeSchedulable";
    context_.events.normal(after, state, fmt::format("Node {} status is now: {}", after.name(), state));
  }
}

Json NodeReporter::platform_labels() const {
  const Json standard = standard_labels(facts_.spec.name);
  Json labels;
  for (const char* key : {"kubernetes.io/arch", "kubernetes.io/os"})
    labels.set(key, facts_.spec.labels.has(key) ? facts_.spec.labels[key] : standard[key]);
  return labels;
}

void NodeReporter::review_labels() {
  if (label_repair_.active() || kube::has_labels(node().labels(), platform_labels())) return;
  label_repair_ =
      context_.executor.after(kStatusRepairPeriod, Wait::Retry, [this] { context_.executor.spawn(restore_labels()); });
}

Task<> NodeReporter::restore_labels() {
  const Json patch = Json::map().set_at({"metadata", "labels"}, platform_labels());
  const auto stored = co_await context_.api.patch(kube::kNodes, node().key(), kube::PatchType::Merge, patch);
  if (!stored && !stored.error().not_found()) review_labels();
}

void NodeReporter::report() {
  writer_->want(
      [this](const kube::Object& stored) { return node_status(facts_, stored.status(), context_.executor.now()); });
}

}  // namespace fauxlet::fakes::kubelet
