#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "fakes/apiserver/api_server.hpp"
#include "sim/executor/loop.hpp"

namespace fauxlet::fakes::apiserver {

/// An API server alone in a world, with calls that wait for their answer.
class TestServer final : public Platform {
 public:
  explicit TestServer(Features features = Features()) : features_(features) {}
  ~TestServer() override { loop.shut_down(); }

  const Features& features() const override { return features_; }
  Executor& executor() override { return executor_; }
  std::unique_ptr<Component> launch(ComponentSpec) override { throw std::logic_error("a server launches nothing"); }
  Duration transit_time() override { return 1ms; }
  NodeFaults& faults() override { throw std::logic_error("there are no nodes"); }
  std::uint64_t next_id() override { return ++last_id_; }
  void record(Record record) override {
    if (auto* written = std::get_if<ObjectWritten>(&record)) writes.push_back(std::move(*written));
    if (auto* gap = std::get_if<NotModelled>(&record)) not_modelled.push_back(std::move(gap->what));
  }

  kube::ApiResult<kube::Response> send(const kube::Request& request,
                                       const kube::User& user = kube::User::privileged("admin")) {
    return loop.run(executor_, api.handle(request, user));
  }

  sim::Loop loop;
  std::vector<ObjectWritten> writes;
  std::vector<std::string> not_modelled;

 private:
  Features features_;
  sim::VirtualExecutor& executor_ = loop.start("apiserver");
  std::uint64_t last_id_ = 0;

 public:
  /// Last, since it writes as it starts.
  ApiServer api{*this};
};

}  // namespace fauxlet::fakes::apiserver
