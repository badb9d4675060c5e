#include <algorithm>
#include <map>

#include "fakes/scripted/csi_driver.hpp"
#include "fauxlet/core/waiting.hpp"
#include "src/kube/volumes.hpp"
#include "src/plugin/provisioner.hpp"

namespace fauxlet::fakes::scripted {
namespace {

using plugin::RpcCode;
using plugin::RpcError;
using plugin::RpcResult;

class CsiController final : public plugin::VolumeSupply {
 public:
  CsiController(Platform& platform, Executor& executor, kube::Client& api, CsiDriverSpec spec)
      : platform_(platform),
        executor_(executor),
        api_(api),
        spec_(std::move(spec)),
        informers_(executor, api),
        volumes_(informers_.of(kube::kPersistentVolumes)),
        classes_(informers_.of(kube::kStorageClasses)),
        attachments_(informers_.of(kube::kVolumeAttachments)),
        provisioner_(executor, api, informers_, spec_.name, *this),
        attaching_(executor, {.name = "attacher", .workers = 8, .back_off = {1s, 5min}},
                   std::bind_front(&CsiController::follow_attachment, this)),
        publishing_(executor, {.name = "capacity", .workers = 8}, std::bind_front(&CsiController::publish_room, this)) {
    attachments_.add_index("volume", [](const kube::Object& each) {
      return std::vector{each.spec()["source"]["persistentVolumeName"].str()};
    });
    // Its own writes to the status do not cut a back-off short.
    attachments_.on_change([this](const kube::Object& before, const kube::Object& after) {
      if (after.spec()["attacher"] == spec_.name && (!before || before.deleting() != after.deleting()))
        attaching_.add(after.key());
    });
    volumes_.on_change([this](const kube::Object& before, const kube::Object& after) {
      if (!after) forget(before.name());
      if (!before && after.spec()["csi"]["driver"] == spec_.name)
        remember(after.name(), {plugin::topology_value_of(after, spec_.topology_label()), kube::volume_size(after)});
    });
    classes_.on_change([this](const kube::Object&, const kube::Object&) {
      for (const std::string& node : spec_.nodes) publishing_.add({"", node});
    });
  }

  Task<> run() {
    co_await informers_.synced();
    provisioner_.start();
    attaching_.start();
    if (spec_.capacity) publishing_.start();
    co_await forever();
  }

 private:
  struct Extent {
    std::string node;
    kube::Quantity size;
  };

  bool concerns(const kube::Object& /*claim_or_volume*/) const override { return true; }

  Task<RpcResult<plugin::CsiMap>> create(std::string name, kube::Object claim,
                                         kube::Object /*storage_class*/) override {
    std::string node = claim.annotations()[kube::kSelectedNode].str();
    if (extents_.contains(name)) node = extents_.at(name).node;
    if (node.empty()) node = std::ranges::min(spec_.nodes, {}, [this](const std::string& each) { return used_[each]; });
    const Action reserve = [&]() -> RpcResult<> {
      if (extents_.contains(name)) return {};
      const bool present = std::ranges::find(spec_.nodes, node) != spec_.nodes.end();
      if ((spec_.local && !present) || (spec_.capacity && used_[node] + kube::requested_size(claim) > *spec_.capacity))
        return RpcError{RpcCode::ResourceExhausted, "there is no room on " + node};
      remember(name, {node, kube::requested_size(claim)});
      return {};
    };
    const RpcResult<> reserved = co_await call("CreateVolume", node, name, reserve);
    if (!reserved) co_return reserved.error();
    plugin::CsiMap topology;
    if (spec_.local) topology[spec_.topology_label()] = node;
    co_return topology;
  }

  Task<RpcResult<>> destroy(kube::Object volume) override {
    if (!attachments_.indexed("volume", volume.name()).empty())
      co_return RpcError{RpcCode::FailedPrecondition, "the volume is still attached"};
    const std::string node = plugin::topology_value_of(volume, spec_.topology_label());
    const std::string where = node.empty() ? spec_.nodes.front() : node;
    co_return co_await call("DeleteVolume", where, volume.spec()["csi"]["volumeHandle"].str(), nullptr);
  }

  void remember(const std::string& name, const Extent& extent) {
    if (!extents_.emplace(name, extent).second) return;
    used_[extent.node] += extent.size;
    publishing_.add({"", extent.node});
  }

  void forget(const std::string& name) {
    const auto gone = extents_.extract(name);
    if (!gone) return;
    used_[gone.mapped().node] -= gone.mapped().size;
    publishing_.add({"", gone.mapped().node});
  }

  Task<kube::Outcome> publish_room(kube::Key node) {
    if (node.name.empty()) co_return kube::Outcome::done();
    for (const kube::Object& each : classes_.all()) {
      if (each.json()["provisioner"] != spec_.name) continue;
      const kube::Quantity free =
          std::max(spec_.capacity.value_or(kube::Quantity()) - used_[node.name], kube::Quantity());
      const kube::Object room = plugin::storage_capacity("kube-system", each, spec_.topology_label(), node.name, free);
      const auto applied = co_await api_.apply(kube::kCsiStorageCapacities, room);
      if (!applied) co_return applied;
    }
    co_return kube::Outcome::done();
  }

  Task<kube::Outcome> follow_attachment(kube::Key key) {
    kube::Object attachment = attachments_.get(key);
    const bool attach = !attachment.deleting();
    if (!attachment || (attach && attachment.status()["attached"].boolean())) co_return kube::Outcome::done();
    const Json guarded =
        Json::map().set_at({"metadata", "finalizers"}, Json::list({"external-attacher/" + spec_.name}));
    kube::ApiResult<kube::Object> written = attachment;
    if (attach) written = co_await api_.patch(kube::kVolumeAttachments, key, kube::PatchType::Merge, guarded);
    if (!written) co_return written;

    const kube::Key volume{"", attachment.spec()["source"]["persistentVolumeName"].str()};
    const std::string handle = volumes_.get(volume).spec()["csi"]["volumeHandle"].str();
    const char* const method = attach ? "ControllerPublishVolume" : "ControllerUnpublishVolume";
    const RpcResult<> done = co_await call(method, attachment.spec()["nodeName"].str(), handle, nullptr);
    Json patch;
    if (done && !attach) {
      patch.set_at({"metadata", "finalizers"}, nullptr);
      co_return co_await api_.patch(kube::kVolumeAttachments, key, kube::PatchType::Merge, patch);
    }
    Json& status = patch.edit("status");
    status.set(attach ? "attachError" : "detachError", done ? Json() : Json::map({{"message", done.error().str()}}));
    if (done) status.set("attached", true).set("attachmentMetadata", Json::map({{"attachment", key.name}}));
    written = co_await api_.patch_status(kube::kVolumeAttachments, key, kube::PatchType::Merge, patch);
    if (!done) co_return Error{done.error().str()};
    co_return written;
  }

  using Action = std::function<RpcResult<>()>;

  Task<RpcResult<>> call(const char* method, std::string node, std::string volume, Action action) {
    const std::uint64_t id = platform_.next_id();
    platform_.record(CallStarted{id, node, spec_.name, method, {}, Json::map({{"volume", volume}})});
    const CallFault fault = platform_.faults().on_call(node, spec_.name, method);
    if (fault.delay > 0s) co_await sleep(executor_, fault.delay, Wait::Deadline);
    const std::optional<std::string>& error = fault.error ? fault.error : fault.claim_error;
    RpcResult<> result = error ? RpcError{RpcCode::Unknown, *error} : RpcResult<>();
    if (result && action) result = action();
    platform_.record(CallFinished{id, result ? "" : result.error().str()});
    if (fault.omit) co_return RpcError{RpcCode::Unavailable, "error reading from server: EOF"};
    co_return result;
  }

  Platform& platform_;
  Executor& executor_;
  kube::Client& api_;
  CsiDriverSpec spec_;
  kube::Informers informers_;
  kube::Informer& volumes_;
  kube::Informer& classes_;
  kube::Informer& attachments_;
  plugin::Provisioner provisioner_;
  kube::WorkQueue attaching_;
  /// Its keys name nodes.
  kube::WorkQueue publishing_;
  /// By the volume's name.
  std::map<std::string, Extent> extents_;
  std::map<std::string, kube::Quantity> used_;
};

}  // namespace

Task<> run_csi_controller(CsiDriverSpec spec, Platform& platform, Executor& executor, kube::Client& api) {
  CsiController controller(platform, executor, api, std::move(spec));
  co_await controller.run();
}

}  // namespace fauxlet::fakes::scripted
