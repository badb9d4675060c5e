#pragma once

#include <string>
#include <vector>

#include "fauxlet/core/commands.hpp"
#include "fauxlet/core/executor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// Runs commands from this process's PATH, with no shell between. Destroying a command's task kills it.
class RealCommands final : public Commands {
 public:
  RealCommands(Reactor& reactor, Executor& executor) : reactor_(reactor), executor_(executor) {}

  Task<CommandResult> run(std::vector<std::string> arguments) override;

 private:
  Reactor& reactor_;
  Executor& executor_;
};

}  // namespace fauxlet::wire
