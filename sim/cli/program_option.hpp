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

/// Declares `--allow`, whose values are for `read_allow_flags`.
inline void declare_allow_option(CLI::App& command, std::vector<std::string>& flags) {
  command.add_option("--allow", flags, "Accept the findings of this name, or those whose message holds the text")
      ->option_text("NAME[=TEXT]")
      ->allow_extra_args(false);
}

/// Declares `--clock`, whose value is for `set_clock`.
inline void declare_clock_option(CLI::App& command, std::string& name, const std::string& standard) {
  command.add_option("--clock", name, "The time that outside programs and commands live in (default " + standard + ")")
      ->option_text("virtual|wall")
      ->check(CLI::IsMember({"virtual", "wall"}));
}

}  // namespace fauxlet::sim
