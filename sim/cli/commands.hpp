#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fauxlet/system.hpp"

namespace CLI {
class App;
}

namespace fauxlet::sim {

inline constexpr int kAllHeld = 0;
inline constexpr int kSomethingFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kInterrupted = 130;

/// Does what the parsed command line says, and gives the exit code. May throw InputError.
using Command = std::function<int(const std::vector<System>& systems)>;

// Each declares its arguments on its own subcommand.
Command declare_init(CLI::App& command);
Command declare_schema(CLI::App& command);
Command declare_completion(CLI::App& command);
Command declare_run(CLI::App& command);
/// `after_dashes` is what follows `--`, which the parser must not see.
Command declare_serve(CLI::App& command, std::vector<std::string> after_dashes);
Command declare_envtest(CLI::App& command, std::vector<std::string> after_dashes);
Command declare_check_driver(CLI::App& command);
Command declare_report(CLI::App& command);
Command declare_explain(CLI::App& command);
Command declare_import(CLI::App& command);

}  // namespace fauxlet::sim
