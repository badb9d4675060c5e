#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fakes/kubelet/node/fit.hpp"
#include "fakes/kubelet/node/node_status.hpp"
#include "fakes/kubelet/plugins/claim_ledger.hpp"
#include "fakes/kubelet/plugins/device_ledger.hpp"
#include "fakes/kubelet/status_writer.hpp"
#include "src/core/merge_diff.hpp"
#include "tests/fakes/kubelet/yaml_objects.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

kube::Pod pod_asking(std::string_view name, std::string_view requests, std::string_view qos = "Burstable",
                     int priority = 0) {
  return object(
      fmt::format("{{metadata: {{name: {}}}, spec: {{priority: {}, containers: [{{resources: {{requests: {}}}}}]}}, "
                  "status: {{qosClass: {}}}}}",
                  name, priority, requests, qos));
}

Room room_of(std::string_view allocatable, std::vector<kube::Pod> residents) {
  return {object("metadata: {name: n1}"), kube::to_resource_list(yaml(allocatable)), std::move(residents)};
}

TEST(Fit, CountsWhatResidentsUse) {
  const Room room = room_of("{pods: 2, cpu: 2}", {pod_asking("old", "{cpu: 1500m}")});
  EXPECT_FALSE(check_resources(pod_asking("new", "{cpu: 500m, example.com/unheard-of: 9}"), room));
  EXPECT_EQ(check_resources(pod_asking("new", "{cpu: 501m}"), room)->message,
            "Node didn't have enough resource: cpu, requested: 501, used: 1500, capacity: 2000");
  EXPECT_EQ(check_resources(pod_asking("new", "{hugepages-2Mi: 2Mi}"), room)->reason, "OutOfhugepages-2Mi");
  EXPECT_EQ(check_resources(pod_asking("new", "{}"), room_of("{pods: 1}", room.residents))->reason, "OutOfpods");
}

TEST(Fit, OnlyAnUntoleratedNoExecuteTaintRefuses) {
  Room room = room_of("{}", {});
  room.node = object("spec: {taints: [{key: a, effect: NoSchedule}, {key: b, effect: NoExecute}]}");
  EXPECT_EQ(check_placement(object("spec: {}"), room)->reason, "TaintToleration");
  EXPECT_FALSE(check_placement(object("spec: {tolerations: [{key: b, operator: Exists}]}"), room));
}

TEST(Fit, PreemptionTakesNoMoreThanItMustAndSparesTheGuaranteed) {
  const int critical = 2'000'000'000;
  const Room room =
      room_of("{pods: 9, cpu: 6}",
              {pod_asking("idle", "{}", "BestEffort"), pod_asking("bursty", "{cpu: 2}"),
               pod_asking("steady", "{cpu: 2}", "Guaranteed"), pod_asking("peer", "{cpu: 2}", "Burstable", critical)});
  const auto victims = choose_victims(pod_asking("vital", "{cpu: 2}", "Burstable", critical), room);
  ASSERT_EQ(victims.size(), 1);
  EXPECT_EQ(victims[0].name(), "bursty");
  EXPECT_THAT(choose_victims(pod_asking("vital", "{cpu: 5}", "Burstable", critical), room), testing::IsEmpty());
}

TEST(NodeStatus, RepairsItsOwnPartsKeepsOthersAndThenRests) {
  const host::NodeSpec spec;
  const NodeFacts facts{spec, "192.0.2.1", "6.1.0", "boot", "v1.34.3", {{"example.com/fpga", {3, 1}}}};
  const Json stored = yaml(R"(
    capacity: {cpu: "1", example.com/dongle: "4"}
    allocatable: {example.com/withdrawn: "1"}
    conditions: [{type: Ready, status: Unknown}, {type: KernelDeadlock, status: "False"}])");
  const Json status = node_status(facts, stored, Time(1h));
  EXPECT_EQ(status["capacity"]["example.com/fpga"], "3");
  EXPECT_EQ(status["allocatable"]["example.com/fpga"], "1");
  EXPECT_EQ(status["allocatable"]["example.com/dongle"], "4");
  EXPECT_EQ(status["allocatable"]["cpu"], "8");
  EXPECT_FALSE(status["allocatable"].has("example.com/withdrawn"));
  EXPECT_EQ(status["conditions"].item_with("type", "Ready")["status"], "True");
  EXPECT_EQ(status["conditions"].item_with("type", "KernelDeadlock")["status"], "False");
  EXPECT_EQ(node_status(facts, status, Time(2h)), status);
}

TEST(MergePatchBetween, NamesOnlyWhatDiffers) {
  EXPECT_EQ(merge_patch_between(yaml("{same: 1, gone: 2, list: [1], map: {a: 1, b: 2}}"),
                                yaml("{same: 1, new: 3, list: [1, 2], map: {a: 1}}")),
            yaml("{gone: null, new: 3, list: [1, 2], map: {b: null}}"));
}

TEST(Checkpoints, AClaimKeepsItsDriversAndDevicesButNotThatItIsPrepared) {
  const kube::Key key{"shop", "gpu"};
  ClaimLedger ledger;
  ledger[key] = {
      "uid", {"a", "b"}, {{"asked", {}}, {"answered", {{{"n1", "dev-0", {"one"}, {"x/y=z"}}, "share"}}}}, true};
  const HeldClaim read = claims_from_checkpoint(to_checkpoint(ledger)).at(key);
  EXPECT_EQ(read.uid, "uid");
  EXPECT_EQ(read.drivers.at("answered").at(0).share_id, "share");
  EXPECT_THAT(read.pod_uids, testing::ElementsAre("a", "b"));
  EXPECT_THAT(read.drivers.at("asked"), testing::IsEmpty());
  EXPECT_THAT(read.drivers.at("answered").at(0).requests, testing::ElementsAre("one"));
  EXPECT_THAT(read.drivers.at("answered").at(0).cdi_ids, testing::ElementsAre("x/y=z"));
  EXPECT_FALSE(read.prepared);
}

TEST(Checkpoints, AGrantKeepsAllThatTheContainerNeeds) {
  const DeviceUser user{"pod", "main", "example.com/fpga"};
  DeviceLedger ledger;
  ledger.resources = {user.resource};
  ledger.grants[user] = {{"dev-1"},
                         {{{"A", "1"}}, {{"/in", "/out", true}}, {{"/dev/a", "/dev/b", "rw"}}, {}, {"x/y=z"}}};
  const DeviceLedger read = DeviceLedger::from_checkpoint(ledger.to_checkpoint());
  const plugin::ContainerAllocation& allocation = read.grants.at(user).allocation;
  EXPECT_EQ(read.resources, ledger.resources);
  EXPECT_THAT(read.ids_in_use(user.resource), testing::ElementsAre("dev-1"));
  EXPECT_EQ(allocation.env.at("A"), "1");
  EXPECT_EQ(allocation.mounts.at(0).host_path, "/out");
  EXPECT_EQ(allocation.device_nodes.at(0).container_path, "/dev/a");
  EXPECT_THAT(allocation.cdi_devices, testing::ElementsAre("x/y=z"));
}

}  // namespace
}  // namespace fauxlet::fakes::kubelet
