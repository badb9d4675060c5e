#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

#include "fakes/platform/outside.hpp"
#include "fakes/runtime/real_probes.hpp"
#include "fakes/runtime/sandbox/networks.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/waiting.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/world/cluster.hpp"
#include "src/wire/grpc/health.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using fakes::ExecRequest;
using fakes::ExecSession;
using testing::HasSubstr;

class OutsidePrograms : public testing::Test {
 protected:
  void SetUp() override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe, cert-env33-c)
    if (std::system("bwrap --unshare-user --unshare-net --unshare-pid --ro-bind / / --proc /proc true") != 0)
      GTEST_SKIP() << "outside programs need bubblewrap and user namespaces";
  }

  /// Plays the scenario, which must pass, and then looks at its cluster.
  static void after(const std::string& body, std::function<void(Cluster&)> look,
                    const std::vector<System>& systems = {}) {
    const reports::RunRecord record = play_text(body, systems, {.inspect = std::move(look)});
    for (const reports::Failure& failure : record.failures) ADD_FAILURE() << to_text(failure, reports::Colour::Off);
  }
};

const std::string kIdleShell = R"(
programs: {shell: {host: true}}
steps:
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: idle}
      spec: {containers: [{name: main, image: shell, command: [cat], stdin: true, workingDir: /work}]}
  - expect: {container: {state: running}})";

/// A command in the one container of node n1.
struct Command {
  Command(Cluster& cluster, ExecRequest request)
      : loop(cluster.world().loop()),
        runtime(cluster.machine("n1")->runtime()),
        container(runtime.pods().at(0)->containers.at(0).id) {
    request.on_output = [this](std::string_view bytes) { output += bytes; };
    request.on_error_output = [this](std::string_view bytes) { errors += bytes; };
    request.on_exit = [this](int exit_code) { code = exit_code; };
    session = runtime.exec(container, std::move(request));
  }

  int wait() {
    const Time limit = loop.now() + 2min;
    while (!code && loop.step(limit)) {
    }
    return code.value_or(-1);
  }

  Loop& loop;
  fakes::runtime::Runtime& runtime;
  std::string container;
  std::string output;
  std::string errors;
  std::optional<int> code;
  Result<std::unique_ptr<ExecSession>> session = Error{};
};

TEST_F(OutsidePrograms, ExecRunsInTheContainerWithThreeStreamsOrATerminal) {
  after(kIdleShell, [](Cluster& cluster) {
    Command piped(cluster, {{"sh", "-c", "cat /proc/1/comm -; pwd >&2; grep CapEff /proc/self/status; exit 7"}, true});
    ASSERT_TRUE(piped.session) << piped.session.error().message;
    (*piped.session)->write_input("input\n");
    (*piped.session)->close_input();
    EXPECT_EQ(piped.wait(), 7);
    EXPECT_EQ(piped.output, "cat\ninput\nCapEff:\t0000000000000000\n");
    EXPECT_EQ(piped.errors, "/work\n");

    Command typed(cluster, {{"sh", "-c", "test -t 0 && wc -l >&2"}, true, true});
    ASSERT_TRUE(typed.session) << typed.session.error().message;
    (*typed.session)->write_input("typed\n");
    (*typed.session)->close_input();
    EXPECT_EQ(typed.wait(), 0);
    EXPECT_EQ(typed.output, "typed\r\n1\r\n");
  });
}

TEST_F(OutsidePrograms, ExecEndsWithItsSessionAndWithItsContainer) {
  after(kIdleShell, [](Cluster& cluster) {
    Command dropped(cluster, {{"sleep", "1000"}});
    ASSERT_TRUE(dropped.session);
    dropped.session->reset();
    Command listing(cluster, {{"sh", "-c", "cat /proc/[0-9]*/comm"}});
    EXPECT_EQ(listing.wait(), 0);
    EXPECT_EQ(listing.output, "cat\nsh\n");

    Command kept(cluster, {{"sleep", "1000"}});
    EXPECT_TRUE(kept.runtime.end_container(kept.container, 1));
    EXPECT_EQ(kept.wait(), 137);
    EXPECT_EQ(Command(cluster, {{"true"}}).session.error().message, "the container is not running");
  });
}

Task<int> hold_port(Process& process) {
  const auto listening = process.ports.listen(9400, {});
  if (!listening) co_return 1;
  process.executor.log("listening");
  co_await forever();
  co_return 0;
}

TEST_F(OutsidePrograms, ShareTheirNodesPortsWithLinkedCode) {
  for (const auto& [first, second] : {std::pair("linked", "outside"), std::pair("outside", "linked")}) {
    const auto pod = [](const std::string& name) {
      return "{apiVersion: v1, kind: Pod, metadata: {name: " + name +
             "}, spec: {hostNetwork: true, restartPolicy: Never, containers: [{name: main, args: ['9400'], image: " +
             name + "}]}}";
    };
    const std::string body = R"(
violates: [host-ports]
programs: {outside: {exec: tests/programs/tools/listen}, linked: {builtin: linked}}
steps:
  - apply: )" + pod(first) + R"(
  - expect: {container: {log: "listening\n"}}
  - apply: )" + pod(second) + R"(
  - expect: {container: {reason: Error}})";
    EXPECT_EQ(failure_of(body, system_of("linked", hold_port)), "") << first << " first";
  }
}

TEST_F(OutsidePrograms, AGrpcProbeAsksARealServer) {
  after("\nsteps: [{run: 'true'}]", [](Cluster& cluster) {
    World& world = cluster.world();
    auto hub = fakes::runtime::sandbox::Hub::make();
    const auto pod = std::make_shared<fakes::runtime::sandbox::RealNetwork>(*hub->attach("10.128.0.2"));
    const auto server =
        wire::serve_grpc_health(world.outside()->reactor(), world.executor(), pod->listen("10.128.0.2", 80)->release(),
                                [](std::string_view service) { return service == "liveness"; });
    const auto probe = [&](const std::string& service) {
      const fakes::runtime::ProbeRequest request{.kind = fakes::runtime::ProbeRequest::Kind::Grpc, .path = service};
      const fakes::runtime::RealCall call{&world, &world.executor(), pod, "10.128.0.2", 80, 2min};
      const Result<> outcome = world.loop().run(world.executor(), probe_real_port(call, request));
      return outcome ? "" : outcome.error().message;
    };
    EXPECT_EQ(probe("liveness"), "");
    EXPECT_EQ(probe("other"), "service unhealthy (responded with \"NOT_SERVING\")");
  });
}

std::string explanation_of_user(Cluster& cluster) {
  return explain::explain_as_text(cluster, {cluster.objects().peek(kube::kPods, {"default", "user"})});
}

TEST_F(OutsidePrograms, ExplainNamesADriverThatHasCrashed) {
  const std::string body = "\nprograms: {shell: {host: true}}" +
                           replace_all(kPodWithDevice, "steps:", "steps:\n  - stop: driver/gpu.example.com") + R"(
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: driver}
      spec:
        restartPolicy: Never
        volumes: [{name: kubelet, hostPath: {path: /var/lib/kubelet/plugins_registry}}]
        containers:
          - name: plugin
            image: shell
            command: [sh, -c, "echo starting; echo no GPU found; exit 4"]
            volumeMounts: [{name: kubelet, mountPath: /registry}]
  - expect: {container: {pod: driver, exitCode: 4}}
  - expect: {event: {reason: FailedPrepareDynamicResources}})";
  after(body, [](Cluster& cluster) {
    EXPECT_THAT(explanation_of_user(cluster), HasSubstr("exited with code 4: no GPU found"));
  });
}

TEST_F(OutsidePrograms, ExplainFindsASpecThatStayedInItsContainer) {
  const std::string body = "\nprograms: {shell: {host: true}}" +
                           replace_all(kPodWithDevice, "devices: 1", "devices: 1, writeSpec: false") + R"(
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: driver}
      spec:
        containers:
          - name: plugin
            image: shell
            command: [sh, -c, 'mkdir /var/run/cdi; echo "$SPEC" >/var/run/cdi/gpu.yaml; echo written; sleep 1000']
            env:
              - name: SPEC
                value: "{cdiVersion: 0.6.0, kind: gpu.example.com/device, devices: [{name: dev-0, containerEdits: {env: [A=b]}}]}"
  - expect: {container: {pod: driver, log: "written\n"}}
  - expect: {event: {about: pod/user, reason: Failed}})";
  after(body, [](Cluster& cluster) { EXPECT_THAT(explanation_of_user(cluster), HasSubstr("cdi-dir-not-mounted")); });
}

}  // namespace
}  // namespace fauxlet::sim
