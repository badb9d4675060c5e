#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "fauxlet/core/text.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/terminal.hpp"
#include "src/core/shell.hpp"

namespace fauxlet::sim {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& program) {
  return program.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<const CLI::Option*> flags_of(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) { return option->nonpositional(); });
}

std::string bash_completion(const CLI::App& program) {
  std::string names = "--help --version";
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    names += " " + command->get_name();
    std::vector<std::string> flags;
    for (const CLI::Option* flag : flags_of(*command)) {
      for (const std::string& name : flag->get_lnames()) flags.push_back("--" + name);
    }
    cases += fmt::format("      {}) offers='{}' ;;\n", command->get_name(), join(flags, " "));
  }
  return fmt::format(R"(_fauxlet() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers=
  if ((COMP_CWORD == 1)); then
    offers='{}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  elif [[ ${{COMP_WORDS[1]}} == completion ]]; then
    offers='bash fish zsh'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _fauxlet fauxlet
)",
                     names, cases);
}

std::string zsh_completion(const CLI::App& program) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    names += "\n    " + shell_quote(command->get_name() + ":" + command->get_description());
    cases += fmt::format("    {}) _arguments", command->get_name());
    for (const CLI::Option* flag : flags_of(*command)) {
      const std::string help = replace_all(replace_all(flag->get_description(), "]", "\\]"), ":", "\\:");
      const std::string_view value = flag->get_expected_max() > 0 ? ":value:_files" : "";
      for (const std::string& name : flag->get_lnames())
        cases += " \\\n      " + shell_quote(fmt::format("*--{}[{}]{}", name, help, value));
    }
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef fauxlet
_fauxlet() {{
  local -a offers=({})
  ((CURRENT > 2)) || {{ _describe command offers; return; }}
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _fauxlet ]]; then _fauxlet "$@"; else compdef _fauxlet fauxlet; fi
)",
                     names, cases);
}

std::string fish_completion(const CLI::App& program) {
  std::string script;
  for (const CLI::App* command : commands_of(program)) {
    script += fmt::format("complete -c fauxlet -n __fish_use_subcommand -f -a {} -d {}\n", command->get_name(),
                          shell_quote(command->get_description()));
    for (const CLI::Option* flag : flags_of(*command)) {
      for (const std::string& name : flag->get_lnames()) {
        script +=
            fmt::format("complete -c fauxlet -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command->get_name(),
                        name, flag->get_expected_max() > 0 ? " -r" : "", shell_quote(flag->get_description()));
      }
    }
  }
  return script;
}

}  // namespace

Command declare_completion(CLI::App& command) {
  const auto shell = std::make_shared<std::string>();
  command.description("Print a script that completes commands and flags in a shell");
  command.footer("For this shell only: source <(fauxlet completion bash)");
  command.add_option("SHELL", *shell)->required()->check(CLI::IsMember({"bash", "fish", "zsh"}));
  return [shell, program = command.get_parent()](const std::vector<System>& /*systems*/) {
    print((*shell == "bash" ? bash_completion : *shell == "zsh" ? zsh_completion : fish_completion)(*program));
    return kAllHeld;
  };
}

}  // namespace fauxlet::sim
