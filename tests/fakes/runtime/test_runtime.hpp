#pragma once

#include <map>
#include <string>

#include "fakes/runtime/runtime.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::runtime {

/// A runtime with one sandbox, and calls that wait for their answer.
class RuntimeTest : public testing::Test {
 protected:
  static ContainerConfig container(std::string image) { return {.name = "main", .image = std::move(image)}; }

  std::string add_sandbox(std::string_view pod) {
    return *platform_.run(runtime_->run_sandbox(kubelet_, kube::Object(plugin::from_yaml(pod)), 0));
  }
  Result<std::string> create(ContainerConfig config) {
    return platform_.run(runtime_->create_container(kubelet_, sandbox_, std::move(config)));
  }
  std::string start(ContainerConfig config) {
    std::string id = *create(std::move(config));
    EXPECT_TRUE(platform_.run(runtime_->start_container(kubelet_, id)));
    platform_.loop.run_for(20ms);
    return id;
  }
  const ContainerStatus& latest() const { return runtime_->pod("uid")->containers.back(); }

  host::TestPlatform platform_;
  Executor& kubelet_ = platform_.kubelet;
  host::Host host_{platform_, {.name = "n1"}};
  std::map<std::string, Program> programs_;
  std::unique_ptr<Runtime> runtime_ = make_runtime(host_, [this](std::string_view image, const kube::Pod& /*pod*/) {
    return ImageProgram{programs_[std::string(image)]};
  });
  std::string sandbox_ =
      add_sandbox("{metadata: {namespace: team, name: pod, uid: uid}, spec: {serviceAccountName: robot}}");
};

}  // namespace fauxlet::fakes::runtime
