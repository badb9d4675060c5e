#include "fakes/kubelet/volumes/csi_plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

constexpr Duration kCsiDeadline = 2min;
constexpr int kCsiNodeWriteAttempts = 4;
constexpr std::string_view kNodeIdAnnotation = "csi.volume.kubernetes.io/nodeid";

bool is_csi_version_one(std::string_view version) { return version.starts_with("1.") || version.starts_with("v1."); }

kube::Object new_csi_node(const kube::Object& node) {
  kube::Object csi_node(kube::kCsiNodes, node.key());
  const Json owner = Json::map({{"apiVersion", "v1"}, {"kind", "Node"}, {"name", node.name()}, {"uid", node.uid()}});
  csi_node.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner})).set("spec", Json::map());
  return csi_node;
}

Json csi_node_entry(const std::string& driver, const plugin::CsiNodeInfo& info) {
  Json entry = Json::map({{"name", driver}, {"nodeID", info.node_id}});
  for (const auto& [key, value] : info.topology) entry.edit("topologyKeys").push(key);
  if (info.max_volumes > 0) {
    entry.set_at({"allocatable", "count"},
                 std::min<std::int64_t>(info.max_volumes, std::numeric_limits<std::int32_t>::max()));
  }
  return entry;
}

}  // namespace

Task<> CsiPlugins::introduce(kube::Object node) {
  const kube::Object fresh = new_csi_node(node);
  const Json owner = Json::map({{"metadata", fresh.metadata()}});
  for (int failures = 1;; ++failures) {
    auto stored = co_await context_.api.create(kube::kCsiNodes, fresh);
    if (!stored && stored.error().already_exists())
      stored = co_await context_.api.patch(kube::kCsiNodes, fresh.key(), kube::PatchType::Merge, owner);
    if (stored) break;
    co_await sleep(context_.executor, kApiBackOff.after(failures), Wait::Retry);
  }
}

Task<Result<>> CsiPlugins::add(plugin::PluginInfo info) {
  if (std::ranges::none_of(info.supported_versions, is_csi_version_one)) {
    co_return Error{fmt::format("CSI driver {} supports none of the versions 1.x, but [{}]", quote(info.name),
                                join(info.supported_versions, " "))};
  }
  const host::DialOptions options{info.endpoint, info.name, kCsiDeadline};
  const std::shared_ptr<host::Channel> channel = context_.host.dial(context_.executor, options);
  const auto described = co_await channel->csi_node().node_get_info();
  if (!described) co_return Error{described.error().str()};
  if (described->node_id.empty()) co_return Error{"error adding CSI driver node info: driverNodeID must not be empty"};

  plugins_[info.name] = {info.endpoint, channel};
  context_.platform.record(PluginRegistration{context_.host.name(), info.name, true, info.endpoint});
  const Result<> written = co_await write_driver(info.name, &*described);
  if (!written) remove(info);
  co_return written;
}

void CsiPlugins::remove(const plugin::PluginInfo& info) {
  const auto found = plugins_.find(info.name);
  if (found == plugins_.end() || found->second.endpoint != info.endpoint) return;
  plugins_.erase(found);
  context_.platform.record(PluginRegistration{context_.host.name(), info.name, false});
  context_.executor.spawn(withdraw(info.name));
}

Task<> CsiPlugins::withdraw(std::string driver) {
  if (plugins_.contains(driver)) co_return;
  const Result<> written = co_await write_driver(driver, nullptr);
  if (!written) context_.executor.log("cannot withdraw CSI driver " + driver + ": " + written.error().message);
}

Result<std::shared_ptr<host::Channel>> CsiPlugins::channel(const std::string& driver) const {
  const auto found = plugins_.find(driver);
  if (found != plugins_.end()) return found->second.channel;
  return Error{fmt::format("driver name {} not found in the list of registered CSI drivers", driver)};
}

Task<Result<>> CsiPlugins::write_driver(std::string driver, const plugin::CsiNodeInfo* info) {
  co_await writing_.lock();
  kube::ApiResult<kube::Object> written = kube::Object();
  for (int attempt = 1; attempt <= kCsiNodeWriteAttempts; ++attempt) {
    written = co_await write_node(driver, info);
    if (written) written = co_await write_csi_node(*written, driver, info);
    if (written || written.error().invalid()) break;
  }
  writing_.unlock();
  if (!written) co_return Error{written.error().message};
  co_return Result<>();
}

// The labels stay when their driver goes.
Task<kube::ApiResult<kube::Object>> CsiPlugins::write_node(std::string driver, const plugin::CsiNodeInfo* info) {
  const kube::Key key{"", context_.host.name()};
  auto node = co_await context_.api.get(kube::kNodes, key);
  if (!node) co_return node;
  Json ids = parse_json(node->annotations()[kNodeIdAnnotation].str()).value_or(Json());
  Json patch;
  ids.erase(driver);
  if (info != nullptr) {
    ids.set(driver, info->node_id);
    for (const auto& [label, value] : info->topology) {
      const Json& present = node->labels()[label];
      if (!present.is_null() && present != value) {
        const std::string why =
            fmt::format("detected topology value collision: driver reported {} but existing label is {}",
                        quote(label + ":" + value), quote(label + ":" + present.str()));
        co_return kube::ApiError{.code = 422, .message = why};
      }
      patch.set_at({"metadata", "labels", label}, value);
    }
  }
  patch.set_at({"metadata", "annotations", kNodeIdAnnotation}, ids.empty() ? Json() : Json(ids.dump()));
  co_return co_await context_.api.patch(kube::kNodes, key, kube::PatchType::Merge, patch);
}

Task<kube::ApiResult<kube::Object>> CsiPlugins::write_csi_node(kube::Object node, std::string driver,
                                                               const plugin::CsiNodeInfo* info) {
  auto stored = co_await context_.api.get(kube::kCsiNodes, node.key());
  if (!stored && !stored.error().not_found()) co_return stored;
  kube::Object wanted = stored ? *stored : new_csi_node(node);
  Json drivers;
  for (const Json& other : wanted.spec()["drivers"].items()) {
    if (other["name"] != driver) drivers.push(other);
  }
  if (info != nullptr) drivers.push(csi_node_entry(driver, *info));
  wanted.edit().set_at({"spec", "drivers"}, drivers);
  auto request = stored ? context_.api.update(kube::kCsiNodes, wanted) : context_.api.create(kube::kCsiNodes, wanted);
  co_return co_await request;
}

}  // namespace fauxlet::fakes::kubelet
