#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/supervisor.hpp"

// A process with threads can neither make nor join a user namespace, so short-lived helpers do it. They share this
// process's memory, as after vfork, which makes their cost independent of the size of the cluster.
namespace fauxlet::fakes::runtime::sandbox {

class CallFilter;

/// A system call that failed in a helper.
struct Failure {
  /// Null if none did.
  const char* action = nullptr;
  int number = 0;

  /// With `errno`.
  static Failure of(const char* action);
};

/// Runs `work` in a helper that has joined these namespaces, in order, and waits for it. Descriptors that it opens
/// are this process's. It may only make system calls: no allocation, no lock.
Result<> run_helper(const std::vector<int>& namespaces, const std::function<Failure()>& work);

struct Launch {
  /// The first that exists is executed.
  std::vector<std::string> candidates;
  std::vector<std::string> arguments;
  /// NAME=VALUE.
  std::vector<std::string> environment;
  std::string directory = "/";
  /// What it has as 0, 1, 2 and so on. It has no other.
  std::vector<int> descriptors;
  std::vector<int> namespaces;
  /// Makes it the first process of a PID namespace, so that all that it starts ends with it. Otherwise it is stripped
  /// of the privileges that come with joining a user namespace.
  bool encloses = false;
  /// Its input is a terminal.
  bool terminal = false;
  /// Holds up some calls of it and its descendants until `Spawned::listener` is answered.
  const CallFilter* filter = nullptr;
};

struct Spawned {
  int pid = 0;
  /// Readable once it has ended.
  wire::Descriptor handle;
  /// A seccomp listener; empty if this system gives none.
  wire::Descriptor listener;
};

/// Starts a child that leads a session and is killed if this thread dies. The caller reaps it.
Result<Spawned> spawn(wire::Supervisor& supervisor, const Launch& launch);

}  // namespace fauxlet::fakes::runtime::sandbox
