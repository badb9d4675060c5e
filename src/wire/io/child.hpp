#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/process.hpp"

namespace fauxlet::wire {

using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's own.
Environment current_environment();
/// The executable that `name` means on a search path such as PATH's; a name with a slash is taken as it is.
std::optional<std::string> find_executable(std::string_view name, std::string_view search_path);

struct ChildOptions {
  /// The first is looked for on the child's PATH, or else on this process's.
  std::vector<std::string> arguments;
  /// The whole of it. Unset: this process's.
  std::optional<Environment> environment;
  /// Empty: this process's.
  std::string directory;
  /// Gives it a pipe as its input, for `Child::write`. Otherwise it reads /dev/null.
  bool piped_input = false;
  /// Leaves it in this process's group, where it can use the terminal. Only the child itself is then signalled.
  bool shares_terminal = false;
  /// Descriptors of ours, by the number that each has in the child; 0 to 2 may be among them. All others are closed.
  std::map<int, int> descriptors;
  /// As `Launch::install_filter`.
  std::function<int()> install_filter;

  /// Empty: the output is thrown away.
  std::function<void(std::string_view bytes)> on_output;
  /// Empty: errors go the way of the output, in order with it.
  std::function<void(std::string_view bytes)> on_errors;
  /// Once, after all that it wrote has been reported.
  std::function<void(ChildExit)> on_exit;
};

/// A child process that leads a session of its own, with every signal at its default. Its whole process group is
/// killed when it exits and when this object is destroyed, which may be inside a callback; it is itself killed if
/// this process dies.
class Child {
 public:
  /// Fails if it could not be executed: `exec: "helm": executable file not found in $PATH`.
  static Result<std::unique_ptr<Child>> start(Reactor& reactor, ChildOptions options);
  virtual ~Child() = default;

  virtual int pid() const = 0;
  virtual bool running() const = 0;
  /// The listener of its filter; empty if there is none, or it has been taken.
  virtual Descriptor take_listener() = 0;
  /// Both do nothing once it has exited.
  virtual void signal(int number) = 0;
  virtual void signal_group(int number) = 0;
  /// To its piped input.
  virtual void write(std::string_view bytes) = 0;
  virtual void end_input() = 0;
};

}  // namespace fauxlet::wire
