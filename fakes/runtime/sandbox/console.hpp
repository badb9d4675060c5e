#pragma once

#include <array>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "fakes/platform/container_streams.hpp"
#include "src/wire/io/process.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Both ends of a process's input, output and error output.
struct StandardStreams {
  enum class Errors : std::uint8_t { Apart, WithOutput };

  static Result<StandardStreams> of_pipes(Errors errors);
  /// `master` is a newly opened /dev/ptmx.
  static Result<StandardStreams> of_terminal(const wire::Descriptor& master);

  /// The third is empty where errors go with the output.
  std::array<wire::Descriptor, 3> ours;
  std::array<wire::Descriptor, 3> theirs;
};

/// Our ends of a child's standard streams. It keeps the child.
class Console final : public ExecSession {
 public:
  Console(wire::Reactor& reactor, std::shared_ptr<wire::ChildProcess> process, StandardStreams streams,
          wire::ChildProcess::Sink on_output, wire::ChildProcess::Sink on_error_output);

  std::size_t write_input(std::string_view bytes) override;
  void close_input() override;
  void resize(int columns, int rows) override;
  void hold_output(bool held) override { process_->hold_output(held); }

  /// As `ExecRequest::on_input_taken`, while the token is active.
  void on_input_taken(Subscription::Token token, std::function<void()> callback);
  Subscription::Token lifetime() const { return alive_.token(); }

 private:
  void tell_input_taken();

  std::shared_ptr<wire::ChildProcess> process_;
  /// Null without a terminal.
  std::shared_ptr<wire::Descriptor> terminal_;
  wire::Stream input_;
  std::vector<std::pair<Subscription::Token, std::function<void()>>> writers_;
  Subscription alive_ = Subscription::open();
};

}  // namespace fauxlet::fakes::runtime::sandbox
