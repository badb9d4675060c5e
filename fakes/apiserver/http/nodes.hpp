#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver::http {

/// One run of a container, as its pod's status names it.
struct ContainerAddress {
  std::string node;
  kube::Key pod;
  std::string name;
  /// The runtime's, without the scheme that the status puts before it.
  std::string id;
};

struct LogReader {
  /// `line` has no newline at its end.
  std::function<void(Time written, std::string_view line)> on_line;
  /// The container has ended.
  std::function<void()> on_end;
};

struct ExecRequest {
  std::vector<std::string> command;
  bool wants_input = false;
  bool tty = false;
  /// None of these is called before `exec` has returned, or after the session is dropped.
  std::function<void(std::string_view bytes)> on_output;
  std::function<void(std::string_view bytes)> on_error_output;
  std::function<void(int exit_code)> on_exit;
};

/// Dropping it ends the command.
class ExecSession {
 public:
  virtual ~ExecSession() = default;

  virtual void write_input(std::string_view bytes) = 0;
  virtual void close_input() = 0;
};

/// What the server asks of kubelets. The front chooses the container, and applies `tailLines` and the like.
/// A function that is left empty is refused as not modelled.
struct Nodes {
  /// Gives every line so far before it returns. To follow, it gives later lines too while the subscription lives;
  /// that is inactive if none will come.
  std::function<Result<Subscription>(const ContainerAddress& container, bool follow, LogReader reader)> logs;
  std::function<Result<std::unique_ptr<ExecSession>>(const ContainerAddress& container, ExecRequest request)> exec;
};

}  // namespace fauxlet::fakes::apiserver::http
