#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/commands.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/ports.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet {

namespace kube {
class Client;
}
namespace plugin {
class Links;
}

/// All that a program can reach: the six seams, its arguments and its environment.
struct Process {
  Executor& executor;
  kube::Client& api;
  plugin::Links& links;
  Files& files;
  Ports& ports;
  Commands& commands;
  /// Opens on SIGTERM. A program that ignores it is killed when its grace period ends.
  Latch& stopping;

  /// The container's `command`; empty when it runs its image's entry point.
  std::vector<std::string> command;
  std::vector<std::string> args;
  std::map<std::string, std::string, std::less<>> env;
  std::string hostname;

  /// The variable's value, or `fallback` if it is unset or empty.
  std::string env_or(std::string_view name, std::string_view fallback) const {
    const auto found = env.find(name);
    return std::string(found == env.end() || found->second.empty() ? fallback : found->second);
  }
};

/// A program's main function; the result is its exit code. It keeps its state in its own frame, and whatever
/// it spawned ends with it.
using Program = std::function<Task<int>(Process&)>;

}  // namespace fauxlet
