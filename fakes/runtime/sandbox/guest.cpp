#include "fakes/runtime/sandbox/guest.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "src/wire/io/stream.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// Both ends of a command's input, output and error output.
struct Plumbing {
  std::array<wire::Descriptor, 3> ours;
  std::array<wire::Descriptor, 3> theirs;
};

wire::Descriptor duplicate(const wire::Descriptor& original) {
  return wire::Descriptor(fcntl(original.get(), F_DUPFD_CLOEXEC, 0));
}

Result<Plumbing> make_pipes() {
  auto input = wire::make_pipe();
  auto output = wire::make_pipe();
  auto errors = wire::make_pipe();
  if (!input || !output || !errors) return wire::system_error("make a pipe");
  return Plumbing{{std::move(input->writer), std::move(output->reader), std::move(errors->reader)},
                  {std::move(input->reader), std::move(output->writer), std::move(errors->writer)}};
}

Result<Plumbing> make_terminal() {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  const wire::Descriptor ours(posix_openpt(kFlags));
  if (!ours || unlockpt(ours.get()) != 0) return wire::system_error("open a terminal");
  const wire::Descriptor theirs(ioctl(ours.get(), TIOCGPTPEER, kFlags));
  if (!theirs) return wire::system_error("open a terminal");
  return Plumbing{{duplicate(ours), duplicate(ours), wire::Descriptor()},
                  {duplicate(theirs), duplicate(theirs), duplicate(theirs)}};
}

class GuestSession final : public ExecSession {
 public:
  GuestSession(wire::Reactor& reactor, std::shared_ptr<ChildProcess> process, wire::Descriptor input, bool terminal)
      : process_(std::move(process)), input_(reactor, std::move(input), {}), terminal_(terminal) {}

  void write_input(std::string_view bytes) override { input_.write(bytes); }

  void close_input() override {
    if (terminal_) {
      input_.write("\x04");
    } else {
      input_.end();
    }
  }

 private:
  std::shared_ptr<ChildProcess> process_;
  wire::Stream input_;
  bool terminal_;
};

}  // namespace

Result<Guest> start_guest(wire::Reactor& reactor, Launch launch, ExecRequest request) {
  auto plumbing = request.tty ? make_terminal() : make_pipes();
  if (!plumbing) return plumbing.error();
  for (const wire::Descriptor& end : plumbing->theirs) launch.descriptors.push_back(end.get());
  launch.terminal = request.tty;
  if (request.tty) launch.environment.emplace_back("TERM=xterm");
  auto child = spawn(reactor.supervisor(), launch);
  if (!child) return child.error();

  auto& [input, output, errors] = plumbing->ours;
  const auto process =
      std::make_shared<ChildProcess>(reactor, child->pid, std::move(child->handle), std::move(request.on_exit));
  process->read(std::move(output), std::move(request.on_output));
  if (errors) process->read(std::move(errors), std::move(request.on_error_output));
  auto session = std::make_unique<GuestSession>(reactor, process, std::move(input), request.tty);
  if (!request.wants_input && !request.tty) session->close_input();
  return Guest{std::move(session), process, std::move(child->listener)};
}

}  // namespace fauxlet::fakes::runtime::sandbox
