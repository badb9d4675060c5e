#include <stdexcept>

#include "tests/fakes/runtime/test_runtime.hpp"

namespace fauxlet::fakes::runtime {
namespace {

using plugin::verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Task<HttpResponse> answer_by_path(HttpRequest request) {
  co_return HttpResponse{request.path == "/good" ? 200 : 503, request.body};
}

/// Serves port 80 and ignores SIGTERM.
Task<int> stubborn_server(Process& process) {
  const auto listening =
      process.ports.listen(80, {answer_by_path, [](std::string_view name) { return name == "good"; }});
  process.executor.log("serving on " + process.hostname);
  co_await forever();
  co_return 0;
}

Task<int> polite_program(Process& process) {
  co_await process.stopping.wait();
  co_return 3;
}

Task<int> panicking_program(Process& process) {
  if (process.args.empty()) throw std::runtime_error("no arguments");
  co_return 0;
}

TEST_F(RuntimeTest, AnInertContainerRunsUntilItIsStoppedAndAnInitContainerDoesNot) {
  const std::string id = start(container("app"));
  EXPECT_EQ(latest().state, ContainerState::Running);
  platform_.run(runtime_->stop_container(kubelet_, id, 30s));
  EXPECT_EQ(latest().reason, "Completed");
  EXPECT_FALSE(runtime_->end_container(id, 1));

  start({.name = "init", .image = "app", .plain_init = true});
  EXPECT_EQ(latest().reason, "Completed");
}

TEST_F(RuntimeTest, AProgramRunsAsItsPodAndEndsOnSigterm) {
  programs_["polite"] = polite_program;
  const std::string id = start(container("polite"));
  EXPECT_EQ(platform_.launched.at(0).name.str(), "container/team/pod/main");
  EXPECT_EQ(platform_.launched.at(0).user.name, "system:serviceaccount:team:robot");
  platform_.run(runtime_->stop_container(kubelet_, id, 30s));
  EXPECT_EQ(latest().exit_code, 3);
}

TEST_F(RuntimeTest, AStubbornProgramIsKilledAfterItsGraceEvenIfTheKubeletHasGone) {
  programs_["server"] = stubborn_server;
  const std::string id = start(container("server"));
  kubelet_.spawn(runtime_->stop_container(kubelet_, id, 30s));
  platform_.loop.run_for(29s);
  platform_.kubelet.crash();
  EXPECT_EQ(latest().state, ContainerState::Running);
  platform_.loop.run_for(2s);
  EXPECT_EQ(latest().exit_code, 137);
  EXPECT_EQ(runtime_->log(id), "serving on pod\n");
}

TEST_F(RuntimeTest, AnExceptionIsAPanic) {
  programs_["buggy"] = panicking_program;
  const std::string id = start(container("buggy"));
  EXPECT_EQ(latest().exit_code, 2);
  EXPECT_THAT(runtime_->log(id), HasSubstr("no arguments"));
}

TEST_F(RuntimeTest, ProbesAndRequestsReachAProgramsPorts) {
  programs_["server"] = stubborn_server;
  const std::string id = start(container("server"));
  const auto probe = [&](ProbeRequest::Kind kind, int port, const char* path) {
    return verdict(platform_.run(runtime_->probe(kubelet_, id, {kind, port, path})));
  };
  EXPECT_EQ(probe(ProbeRequest::Kind::Http, 80, "good"), "ok");
  EXPECT_EQ(probe(ProbeRequest::Kind::Http, 80, "/bad"), "HTTP probe failed with statuscode: 503");
  EXPECT_EQ(probe(ProbeRequest::Kind::Http, 81, "/"),
            "Get \"http://10.128.0.2:81/\": dial tcp 10.128.0.2:81: connect: connection refused");
  EXPECT_EQ(probe(ProbeRequest::Kind::Tcp, 80, ""), "ok");
  EXPECT_THAT(probe(ProbeRequest::Kind::Tcp, 81, ""), HasSubstr("connection refused"));
  EXPECT_EQ(probe(ProbeRequest::Kind::Grpc, 80, "good"), "ok");
  EXPECT_THAT(probe(ProbeRequest::Kind::Grpc, 80, "bad"), HasSubstr("NOT_SERVING"));
  EXPECT_EQ(platform_.run(runtime_->http(kubelet_, "uid", 80, {"POST", "/good", "echo"}, 1s))->body, "echo");
  EXPECT_TRUE(platform_.recorded<HostPortBound>().empty());
}

TEST_F(RuntimeTest, OnTheHostNetworkABindIsRecordedWithWhetherItIsDeclared) {
  programs_["server"] = stubborn_server;
  sandbox_ = add_sandbox(
      "{metadata: {name: a, uid: a}, spec: {hostNetwork: true, containers: [{ports: [{hostPort: 80, protocol: "
      "TCP}]}]}}");
  start(container("server"));
  sandbox_ = add_sandbox("{metadata: {name: b, uid: b}, spec: {hostNetwork: true}}");
  start(container("server"));
  const auto binds = platform_.recorded<HostPortBound>();
  EXPECT_TRUE(binds.at(0).declared);
  EXPECT_FALSE(binds.at(1).declared);
  EXPECT_EQ(binds.at(1).holder, binds.at(0).program);
  EXPECT_EQ(runtime_->pod("b")->sandboxes.at(0).ip, host_.address());
}

TEST_F(RuntimeTest, APowerCutEndsEverythingWith255) {
  programs_["server"] = stubborn_server;
  start(container("server"));
  std::vector<std::string> changed;
  const auto watching = runtime_->on_change(kubelet_, [&](const std::string& uid) { changed.push_back(uid); });
  host_.power_off();
  host_.power_on();
  EXPECT_EQ(latest().exit_code, 255);
  EXPECT_THAT(verdict(create(container("app"))), HasSubstr("is not running"));
  EXPECT_THAT(changed, testing::Contains("uid"));

  runtime_->remove_sandbox(runtime_->pod("uid")->sandboxes.at(0).id);
  EXPECT_EQ(runtime_->pod("uid"), nullptr);
}

TEST_F(RuntimeTest, AFailedPullLeavesNoImage) {
  EXPECT_CALL(platform_.mock_faults, on_pull("n1", "app"))
      .WillOnce(testing::Return("not found"))
      .WillOnce(testing::Return(std::nullopt));
  EXPECT_THAT(verdict(platform_.run(runtime_->pull_image(kubelet_, "app"))), HasSubstr("\"app\": not found"));
  EXPECT_FALSE(runtime_->has_image("app"));
  EXPECT_TRUE(platform_.run(runtime_->pull_image(kubelet_, "app")));
  EXPECT_TRUE(runtime_->has_image("app"));
}

TEST_F(RuntimeTest, ADevicePluginsDeviceMustBeOnTheNode) {
  ContainerConfig config = container("app");
  config.host_devices = {"/dev/card0"};
  EXPECT_THAT(verdict(create(config)), testing::EndsWith("lstat /dev/card0: no such file or directory"));
  ASSERT_TRUE(host_.disk().make_special("/dev/card0", FileType::CharDevice));
  EXPECT_TRUE(create(config));
}

TEST_F(RuntimeTest, CdiSpecsAreFollowedAsTheyComeAndGo) {
  ContainerConfig config = container("app");
  config.cdi_devices = {"acme.com/gpu=a", "acme.com/gpu=a"};
  config.mounts = {{"/data", "/mnt", false}};
  EXPECT_THAT(verdict(create(config)), testing::EndsWith("unresolvable CDI devices acme.com/gpu=a"));
  EXPECT_EQ(platform_.recorded<ContainerRefused>().size(), 1U);

  ASSERT_TRUE(host_.disk().put("/run/cdi/gpu.yaml", R"({cdiVersion: 0.6.0, kind: acme.com/gpu, devices: [
      {name: a, containerEdits: {mounts: [{hostPath: /opt, containerPath: /data, options: [ro]}]}}]})"));
  const std::string id = *create(config);
  const ContainerCreated created = platform_.recorded<ContainerCreated>().at(0);
  EXPECT_THAT(created.cdi_devices, ElementsAre("acme.com/gpu=a"));
  EXPECT_THAT(created.mounts, ElementsAre(Pair("/data", "/opt")));
  EXPECT_TRUE(runtime_->files(id)->read_only("/data/file"));

  ASSERT_TRUE(host_.disk().remove("/var/run"));
  EXPECT_FALSE(create(config));
}

}  // namespace
}  // namespace fauxlet::fakes::runtime
