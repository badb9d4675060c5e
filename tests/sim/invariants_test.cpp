#include <gmock/gmock.h>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/client.hpp"
#include "sim/run/runner.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::HasSubstr;

/// Breaks what the fakes never would, by speaking for them.
class Forgery : public testing::Test {
 protected:
  void SetUp() override { runner.set_up(); }

  void record(fakes::Record forged) { runner.cluster().world().record(std::move(forged)); }

  std::string breach() {
    try {
      runner.run_until(runner.now() + 1s);
      runner.settle();
    } catch (const reports::Failure& failure) {
      return failure.message;
    }
    return "";
  }

  void start_container(const std::string& name, fakes::ContainerCreated creation) {
    creation.container = {name, "n1", {"default", name}, name, "main"};
    record(creation);
    record(fakes::ContainerStarted{creation.container});
  }

  const Scenario scenario = scenario_from("\ndrivers: [{name: gpu.example.com, devices: 1}]\nsteps: []", {});
  Trace trace;
  Runner runner{scenario, 0, trace};
};

TEST_F(Forgery, PreparingAnUnreservedClaimBreaksReservedBeforePrepare) {
  record(fakes::ClaimAccepted{"n1", kube::Object(kube::kPods, {"default", "p"}),
                              kube::Object(kube::kResourceClaims, {"default", "c"})});
  EXPECT_THAT(breach(), HasSubstr("reserved-before-prepare is broken"));
}

TEST_F(Forgery, AClaimLeftPreparedBreaksNoLeaks) {
  record(fakes::ClaimPrepared{"n1", "gpu.example.com", {"default", "c"}, "uid"});
  EXPECT_THAT(breach(), HasSubstr("no-leaks is broken: claim default/c is still prepared"));
}

TEST_F(Forgery, NoLeaksWaitsForAHealthyCluster) {
  record(fakes::ClaimPrepared{"n1", "gpu.example.com", {"default", "c"}, "uid"});
  runner.cluster().parts("driver/gpu.example.com").at(0)->stop();
  EXPECT_EQ(breach(), "");
}

TEST_F(Forgery, AReservationForNoPodBreaksNoLeaks) {
  const Json claim = *parse_yaml(R"(
    {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c}, spec: {devices: {}},
     status: {allocation: {}, reservedFor: [{resource: pods, name: gone, uid: u}]}})");
  kube::Request request{
      .verb = kube::Verb::Create, .resource = kube::kResourceClaims, .key = {"default", "c"}, .body = claim};
  ASSERT_TRUE(runner.send(request));
  request.verb = kube::Verb::Patch;
  request.subresource = "status";
  ASSERT_TRUE(runner.send(request));

  // Before the controller can mend it.
  std::string said;
  kNoLeaks.make([&](std::string message) { said = std::move(message); })->on_settled(runner.cluster());
  EXPECT_EQ(said, "claim default/c is still reserved for pod gone, which is gone");
}

TEST_F(Forgery, ANeighbourOnAClaimedCpuBreaksExclusiveCpus) {
  record(fakes::ClaimPrepared{"n1", "dra.cpu", {"default", "c"}, "uid"});
  start_container("pinned", {.cdi_devices = {"cpu=uid"}, .env = {{"DRA_CPUSET_uid", "2-3"}}, .cpuset = "2-3"});
  start_container("apart", {.cpuset = "0-1"});
  EXPECT_EQ(breach(), "");
  start_container("noisy", {.cpuset = "3-7"});
  EXPECT_THAT(breach(),
              HasSubstr("exclusive-cpus is broken: on n1, container main of pod default/noisy may run on CPUs 3,"));
}

/// Allocates by hand, to the claims a and b, the devices first and second.
std::string allocation_by_hand(std::string_view slice, std::string_view first, std::string_view second) {
  std::string body = R"(
cluster: {featureGates: {DRAConsumableCapacity: true, DRAPartitionableDevices: true}}
steps:
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: s}
      spec: {driver: d.io, nodeName: n1, pool: {name: p, resourceSliceCount: 1}, )" +
                     std::string(slice) + "}";
  for (const auto& [claim, result] : {std::pair("a", first), std::pair("b", second)}) {
    body += replace_all(replace_all(R"(
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: CLAIM}
      spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}
  - subresource: status
    patch:
      kind: ResourceClaim
      metadata: {name: CLAIM}
      status: {allocation: {devices: {results: [{request: r, driver: d.io, pool: p, RESULT}]}}})",
                                    "CLAIM", claim),
                        "RESULT", result);
  }
  return body;
}

TEST(Invariants, ExclusiveDevicesCoversWholeDevicesSharesAndPartitions) {
  const char* plain = "devices: [{name: x}, {name: z}]";
  EXPECT_EQ(failure_of(allocation_by_hand(plain, "device: x", "device: z")), "");
  EXPECT_THAT(failure_of(allocation_by_hand(plain, "device: x", "device: x")),
              HasSubstr("d.io/p/x is allocated to both default/a and default/b"));

  const char* shared = "devices: [{name: x, allowMultipleAllocations: true, capacity: {lanes: {value: '4'}}}]";
  const std::string share = "device: x, shareID: 00000000-0000-4000-8000-00000000000";
  EXPECT_EQ(failure_of(allocation_by_hand(shared, share + "1, consumedCapacity: {lanes: 2}",
                                          share + "2, consumedCapacity: {lanes: 2}")),
            "");
  EXPECT_THAT(failure_of(allocation_by_hand(shared, share + "1, consumedCapacity: {lanes: 2}",
                                            share + "2, consumedCapacity: {lanes: 3}")),
              HasSubstr("has 4 of lanes, but 5 is allocated"));

  const char* parts =
      "sharedCounters: [{name: card, counters: &all {mem: {value: '8'}}}], "
      "devices: [{name: x, consumesCounters: &whole [{counterSet: card, counters: *all}]}, {name: z, consumesCounters: "
      "*whole}]";
  EXPECT_THAT(failure_of(allocation_by_hand(parts, "device: x", "device: z")),
              HasSubstr("draw 16 of mem from card, which has 8"));

  const std::string second_slice = R"(
  - apply:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: second}
      spec:
        driver: d.io
        allNodes: true
        pool: {name: p, resourceSliceCount: 2}
        sharedCounters: [{name: card, counters: &all {mem: {value: '8'}}}]
        devices: [{name: w, consumesCounters: [{counterSet: card, counters: *all}]}])";
  EXPECT_EQ(failure_of(replace_all(allocation_by_hand(parts, "device: x", "device: w"),
                                   "\nsteps:", "\nsteps:" + second_slice)),
            "");
}

TEST(Invariants, ViolatesToleratesABreachAndDemandsIt) {
  const std::string violates = "\nviolates: [exclusive-devices]";
  EXPECT_EQ(failure_of(violates + allocation_by_hand("devices: [{name: x}]", "device: x", "device: x")), "");
  EXPECT_THAT(failure_of(violates + "\nsteps: []"), HasSubstr("but that invariant held"));
}

std::string daemon_set_step(const std::string& metadata, const std::string& pod_spec) {
  return "\n  - apply: {apiVersion: apps/v1, kind: DaemonSet, metadata: {" + metadata +
         "}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {" + pod_spec +
         "}}}}";
}

TEST(Invariants, OneDaemonPerNodeCoversDuplicatesAndTwins) {
  const std::string inert = "containers: [{name: main, image: app}]";
  EXPECT_THAT(failure_of("\nsteps:" + daemon_set_step("name: agent", inert) + R"(
  - expect: {daemonSet: {ready: 1}}
  - stop: controller-manager
  - apply:
      apiVersion: v1
      kind: Pod
      metadata:
        name: second
        ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: "${{ ds/agent .metadata.uid }}", controller: true}]
      spec: {nodeName: n1, containers: [{name: main, image: app}]})"),
              HasSubstr("one-daemon-per-node is broken: node n1 runs 2 pods of DaemonSet default/agent"));

  const std::string twin = daemon_set_step(
      "generateName: twin-, ownerReferences: [{apiVersion: v1, kind: Node, name: n1, uid: '${{ node/n1 .metadata.uid "
      "}}', controller: true}]",
      inert);
  EXPECT_THAT(failure_of("\nsteps:" + twin + twin), HasSubstr("twin DaemonSets of Node n1"));
}

Task<int> listen_on_9000(Process& process) {
  const Result<Subscription> port = process.ports.listen(9000, {});
  if (port) co_await process.stopping.wait();
  co_return port ? 0 : 1;
}

TEST(Invariants, HostPortsCatchesWhatTheSchedulerCannotSee) {
  const std::string pod = "hostNetwork: true, containers: [{name: main, image: listener}]";
  const std::string one = "\nsteps:\n  - install: listener" + daemon_set_step("name: one", pod);
  const std::vector<System> systems = system_of("listener", listen_on_9000);
  EXPECT_THAT(play_text(one, systems).notes,
              testing::ElementsAre(testing::Field(&reports::Remark::code, "undeclared-host-port")));
  EXPECT_FALSE(play_text(one, systems, {.strict = true}).passed());
  EXPECT_THAT(failure_of(one + daemon_set_step("name: two", pod), systems), HasSubstr("host-ports is broken"));
}

Task<int> write_for_ever(Process& process) {
  kube::Object counter(kube::kConfigMaps, {"default", "counter"});
  for (int count = 0; !process.stopping.is_open(); ++count) {
    counter.set_label("count", std::to_string(count));
    const kube::ApiResult<kube::Object> written = co_await process.api.apply(kube::kConfigMaps, counter);
    if (!written) co_return 1;
  }
  co_return 0;
}

Task<int> write_slowly(Process& process) {
  for (int count = 0; !process.stopping.is_open(); ++count) {
    const kube::Object made(kube::kConfigMaps, {"default", "made-" + std::to_string(count)});
    const kube::ApiResult<kube::Object> written = co_await process.api.apply(kube::kConfigMaps, made);
    if (!written) co_return 1;
    co_await sleep(process.executor, 1min, Wait::Retry);
  }
  co_return 0;
}

Task<int> lead_by_config_map(Process& process) {
  for (int count = 0; !process.stopping.is_open(); ++count) {
    kube::Object lock(kube::kConfigMaps, {"default", "lock"});
    lock.edit().set_at({"metadata", "annotations", "control-plane.alpha.kubernetes.io/leader"}, std::to_string(count));
    const kube::ApiResult<kube::Object> written = co_await process.api.apply(kube::kConfigMaps, lock);
    if (!written) co_return 1;
    co_await sleep(process.executor, 1min, Wait::Retry);
  }
  co_return 0;
}

Task<int> spin_for_ever(Process& process) {
  while (!process.stopping.is_open()) co_await sleep(process.executor, 0s, Wait::Work);
  co_return 0;
}

Task<int> exit_at_once(Process& /*process*/) { co_return 1; }

std::string failure_with(Program program) {
  return failure_of(R"(
steps:
  - install: busy
  - apply:
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: default}]}
      - {apiVersion: v1, kind: Pod, metadata: {name: busy}, spec: {containers: [{name: main, image: busy}]}})",
                    system_of("busy", std::move(program)));
}

TEST(Invariants, ConvergesEndsQuickAndSlowLoopsAndLeavesACrashLoopToItsFinding) {
  EXPECT_THAT(failure_with(write_for_ever), HasSubstr("container/default/busy/main changes ConfigMap default/counter"));
  EXPECT_THAT(failure_with(spin_for_ever), HasSubstr("turns without a rest"));
  EXPECT_THAT(failure_with(exit_at_once), HasSubstr("program-failed"));
  EXPECT_THAT(failure_with(write_slowly), HasSubstr("never settles, as programs keep writing"));
  EXPECT_EQ(failure_with(lead_by_config_map), "");
}

TEST_F(Forgery, WhatIsNotModelledIsReportedOnce) {
  record(fakes::NotModelled{"teleportation"});
  record(fakes::NotModelled{"teleportation"});
  reports::RunRecord run;
  runner.findings().conclude(false, run);
  EXPECT_THAT(run.failures,
              testing::ElementsAre(testing::Field(&reports::Failure::message, "not-modelled: teleportation")));
}

}  // namespace
}  // namespace fauxlet::sim
