#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/controllers/module.hpp"
#include "fauxlet/core/commands.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "src/controllers/module/names.hpp"
#include "src/controllers/module/programs/exit_code.hpp"

namespace fauxlet::controllers::module {
namespace {

using Words = std::vector<std::string>;

void append_words(Words& words, const Json& list) {
  for (const Json& word : list.items()) words.push_back(word.str());
}

/// The paths of the regular files beneath a directory, without that directory's; none if it is missing.
Words files_beneath(const Files& files, const std::string& directory) {
  Words found;
  for (const std::string& name : files.list(directory).value_or({})) {
    const std::string path = join_path(directory, name);
    if (files.type(path) == FileType::Regular) found.push_back(name);
    if (files.type(path) != FileType::Directory) continue;
    for (const std::string& deeper : files_beneath(files, path)) found.push_back(name + "/" + deeper);
  }
  return found;
}

/// modprobe fails for a module that this kernel does not have.
Words in_tree_modules_present(const Files& files, const Json& config) {
  Words modules = config["inTreeModulesToRemove"].strings();
  if (modules.empty()) return modules;
  const Words paths = files_beneath(files, "/host/lib/modules/" + config["kernelVersion"].str() + "/kernel");
  std::erase_if(modules, [&](const std::string& name) {
    return std::ranges::none_of(paths, [&](const std::string& path) {
      return replace_all(base_name(path), "-", "_").starts_with(replace_all(name, "-", "_") + ".ko");
    });
  });
  return modules;
}

Words modprobe_arguments(const Json& modprobe, bool loads) {
  const char* action = loads ? "load" : "unload";
  if (!modprobe["rawArgs"].empty()) return modprobe["rawArgs"][action].strings();
  Words words = {loads ? "-vd" : "-rvd", kImageFiles + clean_path(modprobe["dirName"].str())};
  append_words(words, modprobe["args"][action]);
  // Removal does not follow soft dependencies all the way down.
  if (!loads && !modprobe["modulesLoadingOrder"].empty()) {
    append_words(words, modprobe["modulesLoadingOrder"]);
    return words;
  }
  words.push_back(modprobe["moduleName"].str());
  if (loads) append_words(words, modprobe["parameters"]);
  return words;
}

Task<Result<>> call_modprobe(Process& process, Words words) {
  words.insert(words.begin(), "modprobe");
  process.executor.log(join(words, " "));
  const CommandResult result = co_await process.commands.run(std::move(words));
  for (const std::string& line : split(trim(result.output), '\n')) process.executor.log(line);
  if (result.exit_code == 0) co_return Result<>();
  co_return Error{fmt::format("modprobe exited with {}: {}", result.exit_code, trim(result.errors))};
}

/// Copies the image's firmware to the node, or removes those copies.
Result<> sync_firmware(Files& files, const Json& modprobe, bool loads) {
  if (modprobe["firmwarePath"].empty()) return {};
  const std::string source = kImageFiles + clean_path(modprobe["firmwarePath"].str());
  for (const std::string& name : files_beneath(files, source)) {
    const std::string target = join_path(kFirmwareDirectory, name);
    const Result<> done = loads ? copy_atomically(files, join_path(source, name), target) : files.remove(target);
    if (!done) return done;
  }
  return {};
}

Task<Result<>> load_module(Process& process, Json config) {
  Words removal = in_tree_modules_present(process.files, config);
  if (!removal.empty()) {
    removal.insert(removal.begin(), "-rv");
    const Result<> removed = co_await call_modprobe(process, removal);
    if (!removed) co_return removed;
  }
  const Result<> copied = sync_firmware(process.files, config["modprobe"], true);
  if (!copied) co_return copied;
  const Result<> loaded = co_await call_modprobe(process, modprobe_arguments(config["modprobe"], true));
  co_return loaded;
}

Task<Result<>> unload_module(Process& process, Json config) {
  const Result<> unloaded = co_await call_modprobe(process, modprobe_arguments(config["modprobe"], false));
  co_return unloaded ? sync_firmware(process.files, config["modprobe"], false) : unloaded;
}

/// A worker's result is recorded for the boot that it was made in, so it must not act in a later one.
Result<> check_boot(const Process& process) {
  const std::string meant = process.env_or(kBootVariable, "");
  if (meant.empty()) return {};
  const Result<std::string> present = process.files.read("/proc/sys/kernel/random/boot_id");
  if (!present) return present.error();
  if (trim(*present) == meant) return {};
  return Error{"the node has been rebooted since this worker was made"};
}

// It ignores SIGTERM, so that its exit code always tells what became of the module.
Task<Result<>> work(Process& process) {
  const Words& args = process.args;
  if (args.size() == 1 && args[0] == "noop") co_return Result<>();
  if (args.size() != 3 || args[0] != "kmod" || (args[1] != "load" && args[1] != "unload"))
    co_return Error{"usage: kmod load|unload CONFIG, or: noop"};
  if (const Result<> in_time = check_boot(process); !in_time) co_return in_time;
  const Result<std::string> text = process.files.read(args[2]);
  if (!text) co_return text.error();
  const Result<Json> config = parse_yaml(*text);
  if (!config || !(*config)["modprobe"].is_map()) co_return Error{args[2] + " is no YAML map with a modprobe section"};
  Task<Result<>> job = args[1] == "load" ? load_module(process, *config) : unload_module(process, *config);
  const Result<> done = co_await job;
  co_return done;
}

}  // namespace

Task<int> run_worker(Process& process) { return exit_code_of(process, work(process)); }

}  // namespace fauxlet::controllers::module
