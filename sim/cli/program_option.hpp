#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace fauxlet::sim {

/// Declares `--program`, whose values are for `read_program_flags`.
inline void declare_program_option(CLI::App& command, std::vector<std::string>& flags) {
  command.add_option("--program", flags, "Run an executable, a folder of them, or \"host\" commands for an image")
      ->option_text("IMAGE=PATH")
      ->allow_extra_args(false);
}

}  // namespace fauxlet::sim
