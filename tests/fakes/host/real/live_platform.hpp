#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "fakes/platform/outside.hpp"
#include "sim/clock/wall_pace.hpp"
#include "src/wire/io/reactor.hpp"
#include "tests/fakes/host/test_platform.hpp"

namespace fauxlet::fakes::host {

/// A world of machines alone that follows the wall clock, with a folder of its own and no API server.
class LivePlatform final : public TestPlatform, public Outside {
 public:
  LivePlatform() : folder_(testing::TempDir() + "fauxlet-test-XXXXXX") {
    EXPECT_NE(::mkdtemp(folder_.data()), nullptr);
    loop.follow(pace_);
  }
  LivePlatform(const LivePlatform&) = delete;
  LivePlatform& operator=(const LivePlatform&) = delete;
  ~LivePlatform() override {
    loop.shut_down();
    std::filesystem::remove_all(folder_);
  }

  /// False if a minute passes first.
  bool run_until(const std::function<bool()>& done) {
    const Time limit = loop.now() + 1min;
    while (!done() && loop.now() < limit) loop.step(loop.now() + 10ms);
    return done();
  }

  Outside* outside() override { return this; }
  wire::Reactor& reactor() override { return reactor_; }
  Result<std::string> folder() override { return folder_; }
  bool runs_programs() const override { return true; }
  const std::string& ca_pem() override { return no_ca_; }
  Result<std::shared_ptr<void>> serve_api(int /*listening_descriptor*/) override { return Error{"no API server"}; }
  Result<std::string> token_for(const kube::Object& /*pod*/, const std::string& /*container*/) override {
    return Error{"no API server"};
  }
  void note_activity() override {}
  Subscription keep_busy() override { return Subscription::open(); }

 private:
  wire::Reactor reactor_;
  sim::WallPace pace_{reactor_};
  std::string folder_;
  std::string no_ca_;
};

}  // namespace fauxlet::fakes::host
