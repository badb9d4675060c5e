#include "sim/steps/commands.hpp"

#include <fmt/format.h>

#include <cstring>
#include <optional>

#include "fauxlet/core/text.hpp"
#include "sim/live/real_world.hpp"
#include "sim/live/user_command.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kMostOutput = std::size_t{16} << 20U;
constexpr std::size_t kTailBytes = std::size_t{8} << 10U;
constexpr std::ptrdiff_t kTailLines = 30;

/// Keeps at least the last `most` bytes, and at most twice as many.
void append_bounded(std::string& text, std::string_view bytes, std::size_t most) {
  text += bytes;
  if (text.size() > 2 * most) text.erase(0, text.size() - most);
}

std::vector<std::string> last_lines_of(std::string_view text) {
  std::vector<std::string> lines = split(trim(text), '\n');
  if (std::ssize(lines) > kTailLines) lines.erase(lines.begin(), lines.end() - kTailLines);
  return lines;
}

std::string ending_of(const std::optional<wire::ChildExit>& exit, Duration limit) {
  if (!exit) return fmt::format("did not end within {}; see timeout", format_duration(limit));
  if (exit->signal != 0) return fmt::format("was ended by signal {} ({})", exit->signal, strsignal(exit->signal));
  return fmt::format("exited with code {}", exit->code);
}

}  // namespace

CommandOutput run_command(Runner& runner, const CommandCall& call) {
  std::string output;
  std::string tail;
  std::optional<wire::ChildExit> exit;
  wire::ChildOptions options{.arguments = call.arguments, .directory = call.directory};
  options.on_errors = [&](std::string_view bytes) { append_bounded(tail, bytes, kTailBytes); };
  options.on_output = [&](std::string_view bytes) {
    append_bounded(output, bytes, kMostOutput);
    append_bounded(tail, bytes, kTailBytes);
  };
  options.on_exit = [&](wire::ChildExit how) { exit = how; };
  const Result<UserCommand> command = UserCommand::start(runner.real_world(), std::move(options));
  if (!command) fail_step(fmt::format("{} could not be started: {}", call.name, command.error().message));

  const Time deadline = runner.now() + call.limit;
  try {
    while (!exit && runner.turn(deadline)) {
    }
  } catch (reports::Failure& failure) {
    if (failure.code == kInterruptedCode) failure.details = last_lines_of(tail);
    throw;
  }
  if (exit && exit->code == 0) return {std::move(output), last_lines_of(tail)};
  throw reports::Failure{
      .code = "step", .message = call.name + " " + ending_of(exit, call.limit), .details = last_lines_of(tail)};
}

}  // namespace fauxlet::sim
