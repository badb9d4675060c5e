#include "fakes/runtime/sandbox/console.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace fauxlet::fakes::runtime::sandbox {
namespace {

wire::Descriptor duplicate(const wire::Descriptor& original) {
  return wire::Descriptor(fcntl(original.get(), F_DUPFD_CLOEXEC, 0));
}

}  // namespace

Result<StandardStreams> StandardStreams::of_pipes(Errors errors) {
  auto input = wire::make_pipe();
  auto output = wire::make_pipe();
  if (!input || !output) return wire::system_error("make a pipe");
  auto third = errors == Errors::Apart ? wire::make_pipe() : wire::Pipe{{}, duplicate(output->writer)};
  if (!third) return third.error();
  return StandardStreams{{std::move(input->writer), std::move(output->reader), std::move(third->reader)},
                         {std::move(input->reader), std::move(output->writer), std::move(third->writer)}};
}

Result<StandardStreams> StandardStreams::of_terminal(const wire::Descriptor& master) {
  if (!master || unlockpt(master.get()) != 0) return wire::system_error("open a terminal");
  const wire::Descriptor theirs(ioctl(master.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC));
  if (!theirs) return wire::system_error("open a terminal");
  return StandardStreams{{duplicate(master), duplicate(master), wire::Descriptor()},
                         {duplicate(theirs), duplicate(theirs), duplicate(theirs)}};
}

Console::Console(wire::Reactor& reactor, std::shared_ptr<wire::ChildProcess> process, StandardStreams streams,
                 wire::ChildProcess::Sink on_output, wire::ChildProcess::Sink on_error_output)
    : process_(std::move(process)),
      terminal_(isatty(streams.ours[0].get()) != 0 ? std::make_shared<wire::Descriptor>(duplicate(streams.ours[0]))
                                                   : nullptr),
      input_(reactor, std::move(streams.ours[0]),
             {.on_end = [this](const Result<>& /*how*/) { tell_input_taken(); },
              .on_drained = [this] { tell_input_taken(); }}) {
  if (terminal_) reactor.supervisor().add_terminal(terminal_);
  process_->read(std::move(streams.ours[1]), std::move(on_output));
  if (streams.ours[2]) process_->read(std::move(streams.ours[2]), std::move(on_error_output));
}

std::size_t Console::write_input(std::string_view bytes) {
  input_.write(bytes);
  return input_.unsent();
}

void Console::close_input() {
  if (terminal_) {
    input_.write("\x04");
  } else {
    input_.end();
  }
}

void Console::resize(int columns, int rows) {
  const winsize size{static_cast<std::uint16_t>(rows), static_cast<std::uint16_t>(columns), 0, 0};
  if (terminal_) ioctl(terminal_->get(), TIOCSWINSZ, &size);
}

void Console::on_input_taken(Subscription::Token token, std::function<void()> callback) {
  std::erase_if(writers_, [](const auto& writer) { return !writer.first.active(); });
  if (callback) writers_.emplace_back(std::move(token), std::move(callback));
}

void Console::tell_input_taken() {
  // A copy, since a callback may destroy this.
  for (const auto& [token, callback] : std::vector(writers_)) {
    if (token.active()) callback();
  }
}

}  // namespace fauxlet::fakes::runtime::sandbox
