#include "src/wire/host/real_commands.hpp"

#include <utility>

#include "fauxlet/core/future.hpp"
#include "src/wire/io/child.hpp"

namespace fauxlet::wire {

Task<CommandResult> RealCommands::run(std::vector<std::string> arguments) {
  CommandResult result;
  const Promise<int> exited(executor_);
  ChildOptions options;
  options.arguments = std::move(arguments);
  options.on_output = [&result](std::string_view bytes) { result.output += bytes; };
  options.on_errors = [&result](std::string_view bytes) { result.errors += bytes; };
  options.on_exit = [exited](ChildExit exit) { exited.set(exit.code); };
  const auto child = Child::start(reactor_, std::move(options));
  if (child) {
    result.exit_code = co_await exited.future();
  } else {
    result.exit_code = 127;
    result.errors = child.error().message + "\n";
  }
  co_return result;
}

}  // namespace fauxlet::wire
