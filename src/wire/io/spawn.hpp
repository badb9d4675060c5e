#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/supervisor.hpp"

// A process with threads can neither make nor join a user namespace, so short-lived helpers do it. They share this
// process's memory, as after vfork, which makes their cost independent of the size of the cluster.
namespace fauxlet::wire {

/// A system call that failed in a helper.
struct CallFailure {
  /// Null if none did.
  const char* action = nullptr;
  int number = 0;

  /// With `errno`.
  static CallFailure of(const char* action);
};

/// Runs `work` in a helper that has joined these namespaces, in order, and waits for it. Descriptors that it opens
/// are this process's. It may only make system calls: no allocation, no lock.
Result<> run_helper(const std::vector<int>& namespaces, const std::function<CallFailure()>& work);

/// With any but the first, the child gets the umask 022.
enum class Confinement : std::uint8_t {
  None,
  /// It is stripped of the privileges that come with joining a user namespace.
  NoPrivileges,
  /// It is the first process of a PID namespace, so that all that it starts ends with it.
  OwnProcesses,
};

struct Launch {
  /// The first that exists is executed.
  std::vector<std::string> candidates;
  std::vector<std::string> arguments;
  /// NAME=VALUE.
  std::vector<std::string> environment;
  /// Empty for this process's.
  std::string directory = "/";
  /// What it has as 0, 1, 2 and so on, with -1 for a gap. It has no other.
  std::vector<int> descriptors;
  std::vector<int> namespaces;
  Confinement confinement = Confinement::None;
  /// Its input is a terminal.
  bool terminal = false;
  /// Installs a seccomp filter for it and its descendants, and returns the listener or -1. It may only make system
  /// calls.
  std::function<int()> install_filter;
  /// Otherwise it stays in this process's group, where it can use the terminal.
  bool leads_session = true;
};

struct Spawned {
  int pid = 0;
  /// Readable once it has ended.
  Descriptor handle;
  /// A seccomp listener; empty if this system gives none.
  Descriptor listener;
};

/// Starts a child with every signal at its default, which is killed if this thread dies. A ChildProcess reaps it.
Result<Spawned> spawn(Supervisor& supervisor, const Launch& launch);

}  // namespace fauxlet::wire
