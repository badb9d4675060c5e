#pragma once

#include <functional>
#include <list>
#include <set>
#include <string>

#include "sim/clock/tracer/proc.hpp"

namespace fauxlet::sim::tracer {

/// Keeps TCP from holding bytes back for a timer of the kernel's, while all programs seem at rest. The connections of a
/// listener inherit this.
void send_without_timers(int socket);

/// Knows which of the programs' sockets lead to something that is not on the virtual clock.
class Connections {
 public:
  /// `is_traced` tells whether a process is on the clock.
  explicit Connections(std::function<bool(pid_t)> is_traced);

  /// Call it when the process has made a socket, before it can use that.
  void add(pid_t process, int descriptor);
  /// Call it when the process may have connected or closed a socket.
  void note_work(pid_t process);
  void forget(pid_t process);

  /// Names a connection that leads away, as "helm was connected to 192.0.2.1:443"; empty if there is none.
  std::string find_foreign();

 private:
  struct Socket {
    pid_t process;
    int descriptor;
    /// This tells it from a later one with its number.
    std::string target;
    bool examined = false;
    /// Set once it is known to lead away.
    std::string foreign;
  };

  /// False if the socket needs no more watching.
  bool examine(Socket& socket);
  bool is_served_here(int port);

  std::function<bool(pid_t)> is_traced_;
  std::uint64_t own_network_;
  std::list<Socket> sockets_;
  /// The ports on which the programs, or this process, are known to have listened.
  std::set<int> served_ports_;
};

}  // namespace fauxlet::sim::tracer
