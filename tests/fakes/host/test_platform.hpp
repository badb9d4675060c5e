#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "fakes/platform/platform.hpp"
#include "sim/executor/loop.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::fakes::host {

class MockFaults : public NodeFaults {
 public:
  MOCK_METHOD(CallFault, on_call, (std::string_view, std::string_view, std::string_view), (override));
  MOCK_METHOD(std::optional<std::string>, on_write, (std::string_view, std::string_view), (override));
  MOCK_METHOD(std::optional<std::string>, on_pull, (std::string_view, std::string_view), (override));
};

/// A world of machines alone, with a mock for the API server. A message takes a millisecond.
class TestPlatform : public Platform {
 public:
  ~TestPlatform() override { loop.shut_down(); }

  const Features& features() const override { return features_; }
  Executor& executor() override { return executor_; }
  Duration transit_time() override { return 1ms; }
  NodeFaults& faults() override { return mock_faults; }
  std::uint64_t next_id() override { return ++last_id_; }
  void record(Record record) override { records.push_back(std::move(record)); }
  std::unique_ptr<Component> launch(ComponentSpec spec) override {
    launched.push_back(spec);
    return std::make_unique<Life>(loop.start(spec.name.str(), {spec.on_log, nullptr, spec.on_exception}), api);
  }

  template <class Kind>
  std::vector<Kind> recorded() const {
    std::vector<Kind> found;
    for (const Record& record : records) {
      if (const auto* one = std::get_if<Kind>(&record)) found.push_back(*one);
    }
    return found;
  }

  /// Runs a task as the kubelet.
  template <class T>
  T run(Task<T> task) {
    return loop.run(kubelet, std::move(task));
  }

  sim::Loop loop;
  sim::VirtualExecutor& kubelet = loop.start("kubelet");
  testing::NiceMock<MockFaults> mock_faults;
  testing::NiceMock<plugin::MockClient> api;
  std::vector<Record> records;
  std::vector<ComponentSpec> launched;

 private:
  class Life final : public Component {
   public:
    Life(sim::VirtualExecutor& executor, kube::Client& api) : executor_(executor), api_(api) {}
    ~Life() override { executor_.crash(); }

    Executor& executor() override { return executor_; }
    kube::Client& api() override { return api_; }

   private:
    sim::VirtualExecutor& executor_;
    kube::Client& api_;
  };

  Features features_;
  sim::VirtualExecutor& executor_ = loop.start("machines");
  std::uint64_t last_id_ = 0;
};

}  // namespace fauxlet::fakes::host
