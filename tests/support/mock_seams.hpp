#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/process.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/plugin/links.hpp"
#include "sim/executor/loop.hpp"

namespace fauxlet::plugin {

template <class T>
Task<T> at_once(T value) {
  co_return value;
}

inline Json from_yaml(std::string_view text) { return *parse_yaml(text); }

/// "ok", or the failure's message.
template <class T>
std::string verdict(const Result<T>& result) {
  return result ? "ok" : result.error().message;
}

class MockClient : public kube::Client {
 public:
  MOCK_METHOD(kube::ApiResult<kube::Response>, respond, (const kube::Request&));

  Task<kube::ApiResult<kube::Response>> send(kube::Request request) override { co_return respond(request); }
  Subscription watch(kube::Request /*request*/, kube::WatchHandler handler) override {
    notify = std::move(handler);
    return Subscription::open();
  }
  Task<kube::ApiResult<kube::Discovery>> discover() override { co_return kube::Discovery(); }

  /// The handler of the latest watch.
  kube::WatchHandler notify;
};

class MockLinks : public Links {
 public:
  MOCK_METHOD(Result<Subscription>, serve, (std::string_view, Services), (override));
  MOCK_METHOD(Task<RpcResult<>>, register_device_plugin, (std::string, RegisterRequest), (override));
  MOCK_METHOD(Task<Error>, run_nri, (std::string, NriIdentity, NriPlugin&), (override));
};

class MockPorts : public Ports {
 public:
  MOCK_METHOD(Result<Subscription>, listen, (int, PortService), (override));
};

class MockCommands : public Commands {
 public:
  MOCK_METHOD(Task<CommandResult>, run, (std::vector<std::string>), (override));
};

/// A disk whose writes and removals a test can watch or fail.
class MockFiles : public Files {
 public:
  MockFiles() {
    ON_CALL(*this, write).WillByDefault([this](auto path, auto content) { return disk.write(path, content); });
    ON_CALL(*this, remove).WillByDefault([this](auto path) { return disk.remove(path); });
  }

  MOCK_METHOD(Result<>, write, (std::string_view, std::string), (override));
  MOCK_METHOD(Result<>, remove, (std::string_view), (override));
  FileType type(std::string_view path) const override { return disk.type(path); }
  Result<std::string> read(std::string_view path) const override { return disk.read(path); }
  Result<std::vector<std::string>> list(std::string_view path) const override { return disk.list(path); }
  Result<> make_directories(std::string_view path) override { return disk.make_directories(path); }
  Result<> rename(std::string_view from, std::string_view to) override { return disk.rename(from, to); }

  fakes::host::Disk disk;
};

/// A process whose every seam is a mock. It keeps what is served, and its log.
struct MockedProcess {
  MockedProcess() {
    ON_CALL(links, serve).WillByDefault([this](std::string_view socket, Services services) {
      served[std::string(socket)] = services;
      return Subscription::open();
    });
  }
  ~MockedProcess() { loop.shut_down(); }

  template <class T>
  T run(Task<T> task) {
    return loop.run(executor, std::move(task));
  }

  sim::Loop loop;
  std::string log;
  sim::VirtualExecutor& executor =
      loop.start("test", {[this](const std::string& line) { log += line + "\n"; }, nullptr, nullptr});
  testing::NiceMock<MockClient> api;
  testing::NiceMock<MockLinks> links;
  testing::NiceMock<MockFiles> files;
  testing::NiceMock<MockPorts> ports;
  testing::StrictMock<MockCommands> commands;
  Latch stopping{executor};
  Process process{executor, api, links, files, ports, commands, stopping, {}, {}, {}, "n1"};
  std::map<std::string, Services> served;
};

inline kube::ApiResult<kube::Response> answer_with(Json body) { return kube::Response{200, std::move(body), {}}; }

inline auto is_request(kube::Verb verb, const kube::Resource& resource) {
  return testing::Truly([=](const kube::Request& sent) { return sent.verb == verb && sent.resource == resource; });
}

}  // namespace fauxlet::plugin
