#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "fauxlet/core/text.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/output_file.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/scenario/json_schema.hpp"
#include "src/core/shell.hpp"

namespace fauxlet::sim {

std::string_view first_scenario();

namespace {

constexpr std::string_view kSchemaFile = "fauxlet.schema.json";

std::string schema_text() { return scenario_json_schema().dump(2) + "\n"; }

int write_first_scenario(std::filesystem::path file) {
  if (file.extension() != ".yaml" && file.extension() != ".yml") file /= "first.yaml";
  std::error_code error;
  if (exists(symlink_status(file, error))) throw InputError{{file.string()}, "is there already; name another file"};
  if (file.has_parent_path() && !create_directories(file.parent_path(), error) && error)
    throw InputError{{file.parent_path().string()}, "cannot be made: " + to_lower(error.message())};

  const std::filesystem::path schema = file.parent_path() / kSchemaFile;
  if (!exists(symlink_status(schema, error))) OutputFile(schema.string(), {}).write(schema_text());
  OutputFile(file.string(), {})
      .write(fmt::format("# yaml-language-server: $schema={}\n{}", kSchemaFile, first_scenario()));
  print(
      fmt::format("Wrote {0}; {1} beside it gives editors the format. Try:\n\n"
                  "  fauxlet run {2}\n"
                  "  fauxlet explain pod/trainer --scenario {2}\n",
                  file.string(), kSchemaFile, shell_quote(file.string())));
  return kAllHeld;
}

}  // namespace

Command declare_init(CLI::App& command) {
  const auto path = std::make_shared<std::string>("scenarios");
  command.description("Write a first scenario");
  command.add_option("PATH", *path, "A folder (default: scenarios), or the name of a .yaml file");
  return [path](const std::vector<System>& /*systems*/) { return write_first_scenario(*path); };
}

Command declare_schema(CLI::App& command) {
  command.description("Print the JSON Schema of scenario files, for editors");
  return [](const std::vector<System>& /*systems*/) {
    print(schema_text());
    return kAllHeld;
  };
}

}  // namespace fauxlet::sim
