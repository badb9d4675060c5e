#include "fakes/scripted/topolvm.hpp"

#include <fmt/format.h>

#include <map>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/announcement.hpp"
#include "fauxlet/plugin/links.hpp"
#include "src/kube/volumes.hpp"
#include "src/plugin/mounting_node.hpp"
#include "src/plugin/provisioner.hpp"

namespace fauxlet::fakes::scripted {

/// Compiled in from topolvm.yaml.
std::string_view topolvm_rights();

namespace {

constexpr const char* kTopolvm = "topolvm.cybozu.com";
constexpr const char* kTopolvmNodeLabel = "topology.topolvm.cybozu.com/node";
/// A device class has its volume group's name.
constexpr const char* kDeviceClass = "topolvm.cybozu.com/device-class";
constexpr int kTopolvmHealthPort = 9808;
/// How soon a group that has grown is noticed.
constexpr Duration kGroupPoll = 1min;

/// Makes the logical volumes of one node, and publishes how much room its groups have left.
class LogicalVolumes final : public plugin::VolumeSupply {
 public:
  LogicalVolumes(Process& process, std::string node)
      : process_(process),
        node_(std::move(node)),
        informers_(process.executor, process.api),
        classes_(informers_.of(kube::kStorageClasses)),
        provisioner_(process.executor, process.api, informers_, kTopolvm, *this),
        publishing_(process.executor, {.name = "capacity"}, [this](const kube::Key&) { return publish_room(); }) {
    classes_.on_change([this](const kube::Object&, const kube::Object&) { publishing_.add({}); });
  }

  Task<> start() {
    co_await informers_.synced();
    provisioner_.start();
    publishing_.start();
  }

 private:
  bool concerns(const kube::Object& object) const override {
    return object.annotations()[kube::kSelectedNode] == node_ ||
           plugin::topology_value_of(object, kTopolvmNodeLabel) == node_;
  }

  Task<plugin::RpcResult<plugin::CsiMap>> create(std::string name, kube::Object claim,
                                                 kube::Object storage_class) override {
    const std::string group = storage_class.json()["parameters"][kDeviceClass].str();
    const Json volumes = co_await report("lv", "lv_name");
    if (volumes.item_with("lv_name", name).is_null()) {
      const CommandResult made =
          co_await lvm(fmt::format("lvcreate -n {} -L {}b {}", name, kube::requested_size(claim).value(), group));
      publishing_.add({});
      if (made.exit_code != 0)
        co_return plugin::RpcError{plugin::RpcCode::ResourceExhausted, std::string(trim(made.errors))};
    }
    plugin::CsiMap topology;
    topology[kTopolvmNodeLabel] = node_;
    co_return topology;
  }

  Task<plugin::RpcResult<>> destroy(kube::Object volume) override {
    const Json volumes = co_await report("lv", "lv_name,lv_path");
    const Json found = volumes.item_with("lv_name", volume.name());
    if (found.is_null()) co_return plugin::RpcResult<>();
    const CommandResult removed = co_await lvm("lvremove -f " + found["lv_path"].str());
    if (removed.exit_code != 0)
      co_return plugin::RpcError{plugin::RpcCode::Internal, std::string(trim(removed.errors))};
    publishing_.add({});
    co_return plugin::RpcResult<>();
  }

  Task<kube::Outcome> publish_room() {
    const Json groups = co_await report("vg", "vg_name,vg_free");
    const std::string ns = process_.files.read("/var/run/secrets/kubernetes.io/serviceaccount/namespace").value_or("");
    for (const kube::Object& each : classes_.all()) {
      const Json group = groups.item_with("vg_name", each.json()["parameters"][kDeviceClass].str());
      if (each.json()["provisioner"] != kTopolvm || group.is_null() || published_[each.uid()] == group) continue;
      const kube::Quantity free(parse_integer(group["vg_free"].str()).value_or(0), kube::Quantity::Format::Binary);
      const kube::Object room = plugin::storage_capacity(ns, each, kTopolvmNodeLabel, node_, free);
      const auto applied = co_await process_.api.apply(kube::kCsiStorageCapacities, room);
      if (!applied) co_return applied;
      published_[each.uid()] = group;
    }
    co_return kube::Outcome::again_after(kGroupPoll, Wait::Periodic);
  }

  Task<CommandResult> lvm(const std::string& line) {
    return process_.commands.run(split("nsenter -m -t 1 lvm " + line, ' '));
  }

  Task<Json> report(const char* section, const char* columns) {
    const CommandResult result =
        co_await lvm(fmt::format("{}s --reportformat json --units b --nosuffix -o {}", section, columns));
    co_return parse_json(result.output).value_or(Json())["report"].item(0)[section];
  }

  Process& process_;
  std::string node_;
  kube::Informers informers_;
  kube::Informer& classes_;
  plugin::Provisioner provisioner_;
  kube::WorkQueue publishing_;
  /// By the UID of a class: the row of its group, as last published.
  std::map<std::string, Json> published_;
};

Result<std::string> locate_logical_volume(const plugin::CsiStageRequest& volume) {
  const auto group = volume.volume_context.find(kDeviceClass);
  if (group == volume.volume_context.end()) return Error{"volume " + volume.volume_id + " has no device class"};
  return fmt::format("/dev/{}/{}", group->second, volume.volume_id);
}

Task<HttpResponse> answer_healthy(HttpRequest /*request*/) { co_return HttpResponse(); }

Task<int> serve_until_stopped(Process& process, std::string socket, plugin::Services services) {
  const auto serving = process.links.serve(socket, services);
  if (!serving) {
    process.executor.log(serving.error().message);
    co_return 1;
  }
  co_await process.stopping.wait();
  co_return process.files.remove(socket) ? 0 : 1;
}

/// Any other command of the image, such as lvmd, has nothing to do.
Task<int> run_topolvm(Process& process) {
  if (process.command.empty() || process.command.front() != "/topolvm-node") {
    co_await process.stopping.wait();
    co_return 0;
  }
  const std::string name = process.env_or("NODE_NAME", "");
  plugin::MountingNode node(process, {.node_id = name, .topology = {{kTopolvmNodeLabel, name}}}, false,
                            locate_logical_volume);
  LogicalVolumes volumes(process, name);
  process.executor.spawn(volumes.start());
  const auto health = process.ports.listen(kTopolvmHealthPort, {.http = answer_healthy});
  const plugin::Services services{.csi_node = &node};
  co_return co_await serve_until_stopped(process, std::string("/run/topolvm/csi-topolvm.sock"), services);
}

/// It stays idle beside any other driver.
Task<int> run_topolvm_registrar(Process& process) {
  const std::string_view option = "--kubelet-registration-path=";
  const auto path =
      std::ranges::find_if(process.args, [&](const std::string& each) { return each.starts_with(option); });
  if (path == process.args.end() || !contains(*path, kTopolvm)) {
    co_await process.stopping.wait();
    co_return 0;
  }
  plugin::Announcement announcement(
      process.executor, {std::string(plugin::kCsiPluginType), kTopolvm, path->substr(option.size()), {"1.0.0"}});
  const plugin::Services services{.registration = &announcement};
  co_return co_await serve_until_stopped(process, fmt::format("/registration/{}-reg.sock", kTopolvm), services);
}

}  // namespace

System with_topolvm_stand_ins(System lvm_operator) {
  static const std::string manifests = fmt::format("{}---\n{}", lvm_operator.manifests, topolvm_rights());
  lvm_operator.manifests = manifests;
  lvm_operator.builtins.push_back({"topolvm", "quay.io/topolvm/topolvm:*", run_topolvm, true});
  lvm_operator.builtins.push_back({"topolvm-registrar", "*/csi-node-driver-registrar:*", run_topolvm_registrar, true});
  return lvm_operator;
}

}  // namespace fauxlet::fakes::scripted
