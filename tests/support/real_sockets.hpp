#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "fauxlet/plugin/rpc.hpp"
#include "src/wire/io/reactor.hpp"
#include "src/wire/io/wall_executor.hpp"

namespace fauxlet::wire {

/// "ok", or the failure in full.
template <class T>
std::string status_of(const plugin::RpcResult<T>& result) {
  return result ? "ok" : result.error().str();
}

/// A field of a protobuf message that holds a short text or message, for spelling out what crosses a wire.
inline std::string field(int number, const std::string& bytes) {
  const int tag = number * 8 + 2;
  const std::string head = tag < 128 ? std::string(1, static_cast<char>(tag)) : std::string{static_cast<char>(tag), 1};
  return head + static_cast<char>(bytes.size()) + bytes;
}

/// One that holds a small number.
inline std::string field(int number, char value) { return {static_cast<char>(number * 8), value}; }

/// A reactor, an executor on it, and a folder for Unix sockets.
class RealSockets : public testing::Test {
 protected:
  RealSockets() {
    if (::mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
    path = folder + "/test.sock";
  }
  ~RealSockets() override { std::filesystem::remove_all(folder); }

  void await(const std::function<bool()>& holds) {
    if (!reactor.poll_until(holds, 60s)) throw std::runtime_error("what the test waits for never happened");
  }

  template <class T>
  std::shared_ptr<std::optional<T>> begin(Task<T> task) {
    auto result = std::make_shared<std::optional<T>>();
    executor.spawn(keep(std::move(task), result));
    return result;
  }

  template <class T>
  T finish(const std::shared_ptr<std::optional<T>>& result) {
    await([&] { return result->has_value(); });
    return std::move(**result);
  }

  template <class T>
  T run(Task<T> task) {
    return finish(begin(std::move(task)));
  }

  std::string folder = std::filesystem::temp_directory_path() / "fauxlet-test.XXXXXX";
  std::string path;
  Reactor reactor;
  WallExecutor executor{reactor, nullptr};

 private:
  template <class T>
  static Task<> keep(Task<T> task, std::shared_ptr<std::optional<T>> result) {
    auto value = co_await task;
    result->emplace(std::move(value));
  }
};

}  // namespace fauxlet::wire
