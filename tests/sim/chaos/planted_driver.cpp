#include <set>

#include "fauxlet/core/yaml.hpp"
#include "fauxlet/plugin/claim_specs.hpp"
#include "fauxlet/plugin/driver.hpp"
#include "fauxlet/plugin/slice_publisher.hpp"
#include "tests/sim/chaos/planted.hpp"

namespace fauxlet::sim {
namespace {

constexpr const char* kPlantedDriver = "planted.example.com";

constexpr std::string_view kDriverManifests = R"(
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: planted}, spec: {}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: driver}
rules: [{apiGroups: ["*"], resources: [nodes, resourceclaims, resourceslices], verbs: ["*"]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: driver}
roleRef: {kind: ClusterRole, name: driver}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: driver}
spec:
  selector: {matchLabels: {app: driver}}
  template:
    metadata: {labels: {app: driver}}
    spec:
      hostNetwork: true
      containers:
        - name: main
          image: driver
          volumeMounts: [{name: kubelet, mountPath: /var/lib/kubelet}, {name: cdi, mountPath: /var/run/cdi}]
      volumes:
        - {name: kubelet, hostPath: {path: /var/lib/kubelet}}
        - {name: cdi, hostPath: {path: /var/run/cdi, type: DirectoryOrCreate}}
)";

class PlantedDriver final : public plugin::Driver {
 public:
  PlantedDriver(Files& files, Bug bug) : files_(files), bug_(bug), specs_(files, "planted.example.com/device") {}

  Task<Result<std::vector<plugin::Device>>> prepare(kube::ResourceClaim claim) override {
    const bool repeated = !in_memory_.insert(claim.uid()).second;
    if (repeated && bug_ == Bug::PrepareNotIdempotent) co_return Error{"the device is in use"};

    const std::string checkpoint = "/var/lib/kubelet/plugins/planted-" + claim.uid();
    Result<std::string> id = files_.read(checkpoint);
    if (!id || bug_ != Bug::SpecNotRewrittenAfterReboot) id = specs_.write(claim.uid(), {.env = {"PLANTED=1"}});
    if (!id) co_return id.error();
    if (const Result<> saved = files_.write(checkpoint, *id); !saved) co_return saved.error();
    co_return std::vector{plugin::prepared_device(claim.devices().at(0), {*id})};
  }

  Task<Result<>> unprepare(plugin::ClaimRef claim) override {
    if (!in_memory_.contains(claim.uid) && bug_ == Bug::StateLostAtRestart) co_return Result<>();
    const Result<> removed = specs_.remove(claim.uid);
    if (removed) in_memory_.erase(claim.uid);
    co_return removed;
  }

 private:
  Files& files_;
  Bug bug_;
  plugin::ClaimSpecs specs_;
  std::set<std::string> in_memory_;
};

class NoHealth final : public plugin::DraHealth {
 public:
  Subscription node_watch_resources(Sink send) override {
    send.end(plugin::RpcError{plugin::RpcCode::Unimplemented, "no health"});
    return {};
  }
};

Task<int> run_planted_driver(Process& process, Bug bug) {
  PlantedDriver driver(process.files, bug);
  NoHealth health;
  plugin::DriverServer server(process, {.name = kPlantedDriver, .health = &health}, driver);
  plugin::SlicePublisher publisher(process.executor, process.api, kPlantedDriver, process.hostname);
  const Result<> started = co_await server.start();
  if (!started) co_return 1;
  publisher.publish(*parse_yaml("[{name: left}, {name: right}]"));
  co_await process.stopping.wait();
  co_return 0;
}

}  // namespace

System planted_driver(Bug bug) {
  const Program program = [bug](Process& process) { return run_planted_driver(process, bug); };
  return {.name = "planted", .manifests = kDriverManifests, .builtins = {{"planted", "driver", program}}};
}

}  // namespace fauxlet::sim
