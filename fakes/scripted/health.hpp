#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "fauxlet/core/process.hpp"

namespace fauxlet::fakes::scripted {

/// A folder of the node in which a file, named after a device, says what is wrong with it.
class HealthFolder {
 public:
  /// From the name of each unhealthy device to its file's text.
  using Troubles = std::map<std::string, std::string>;
  using Sink = std::function<void(const Troubles&)>;

  /// With an empty path, all is well for good.
  HealthFolder(Process& process, std::string path) : process_(process), path_(std::move(path)) {}

  /// Sends what it holds now, and again every few seconds until the subscription is dropped.
  Subscription watch(Sink send);

 private:
  Task<> keep_sending(Sink send, Subscription::Token wanted);
  Troubles read() const;

  Process& process_;
  std::string path_;
};

}  // namespace fauxlet::fakes::scripted
