#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <new>

#include "fauxlet/simulation.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/world/systems.hpp"

namespace fauxlet {

int run_command_line(int argc, const char* const* argv, const std::vector<System>& own_systems) {
  CLI::App app("Tests DRA drivers and node operators on a simulated Kubernetes cluster.", "fauxlet");
  app.set_version_flag("--version", "fauxlet " FAUXLET_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Start with `fauxlet init`. `fauxlet COMMAND --help` describes a command.\n"
      "Exit codes: 0 if all held, 1 if something failed or was found, 2 for bad usage or input.");

  std::map<const CLI::App*, sim::Command> commands;
  std::vector<std::string> names;
  const auto add = [&](const char* name, const std::function<sim::Command(CLI::App&)>& declare) {
    CLI::App* command = app.add_subcommand(name);
    commands[command] = declare(*command);
    names.emplace_back(name);
  };
  add("init", sim::declare_init);
  add("run", sim::declare_run);
  const std::vector<std::string> words(argv, argv + argc);
  const bool passes_words_on = argc > 1 && (words[1] == "serve" || words[1] == "envtest");
  const auto dashes = passes_words_on ? std::ranges::find(words, "--") : words.end();
  const std::vector<std::string> after_dashes(dashes == words.end() ? dashes : dashes + 1, words.end());
  add("serve", [&](CLI::App& command) { return sim::declare_serve(command, after_dashes); });
  add("envtest", [&](CLI::App& command) { return sim::declare_envtest(command, after_dashes); });
  add("check-driver", sim::declare_check_driver);
  add("report", sim::declare_report);
  add("explain", sim::declare_explain);
  add("import", sim::declare_import);
  add("schema", sim::declare_schema);
  add("completion", sim::declare_completion);

  try {
    if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end()) {
      throw sim::InputError{{}, sim::unknown_message("command", argv[1], names)};
    }
    if (argc == 1) fmt::print(stderr, "{}\n", app.help());
    app.parse(static_cast<int>(dashes - words.begin()), argv);
    const int code = commands.at(app.get_subcommands().front())(sim::systems_with(own_systems));
    if (!sim::lost_output().empty())
      throw sim::InputError{{}, "standard output cannot be written: " + sim::lost_output()};
    return code;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? sim::kAllHeld : sim::kBadInput;
  } catch (const sim::InputError& error) {
    sim::print_error(error);
    return sim::kBadInput;
  } catch (const std::bad_alloc&) {
    sim::print_error({{}, "out of memory"});
    return sim::kBadInput;
  }
}

}  // namespace fauxlet
