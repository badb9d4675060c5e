#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/process.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/plugin/links.hpp"
#include "src/wire/host/real_ports.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

inline constexpr int kUsageError = 2;

/// A program of the kind that a simulation runs, and what it needs of the real world.
struct RealProgram {
  /// Its user agent and field manager.
  std::string name;
  Program program;
  /// As in a container. `--kubeconfig` and `--context` are taken out of `args` if it uses the API.
  std::vector<std::string> command;
  std::vector<std::string> args;
  /// If so, it does not start without a way to the API server: see `find_api_access`.
  bool uses_api = true;
  PortOptions ports;
  /// Empty for a program that is no plugin, and so need not link gRPC. They are destroyed after its frames.
  std::function<std::unique_ptr<plugin::Links>(Reactor&, Executor&)> links;
};

/// Runs it with the real side of every seam, logging to standard error, and gives its exit code. SIGTERM and SIGINT
/// open `Process::stopping`; a second SIGINT ends it at once.
int run_program(RealProgram real);

/// Takes each `NAME VALUE` and `NAME=VALUE` out of the arguments, and gives the last value, or else the fallback.
Result<std::string> take_option(std::vector<std::string>& args, std::string_view name, std::string_view fallback);

/// Writes to standard output, and gives the exit code.
int print_text(std::string_view text);

/// Writes "error: MESSAGE" to standard error, and gives kUsageError.
int refuse_usage(const Error& error);

}  // namespace fauxlet::wire
