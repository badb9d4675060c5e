#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"

namespace fauxlet::fakes::host {

struct ProcessSpec {
  ComponentSpec component;
  Program program;
  std::vector<std::string> command;
  std::vector<std::string> args;
  std::map<std::string, std::string, std::less<>> env;
  std::string hostname;

  /// Must outlive the process.
  FileView* files = nullptr;
  std::shared_ptr<Network> network;
  /// The ports of the node's network that its pod declares.
  std::vector<int> declared_ports;
  /// Otherwise they stay behind, stale.
  bool removes_socket_files = false;
  /// Told at once when the program returns, and may destroy its handle. May be empty.
  std::function<void(int code)> on_exit;
};

/// The process dies when its host loses power.
std::unique_ptr<RunningProgram> start_process(Host& host, ProcessSpec spec);

}  // namespace fauxlet::fakes::host
