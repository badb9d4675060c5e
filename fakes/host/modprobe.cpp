#include "fakes/host/modprobe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "fakes/host/open_devices.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {
namespace {

constexpr std::string_view kModuleList = "/proc/modules";
constexpr std::string_view kModprobeConfigs = "/etc/modprobe.d";

using ModuleNames = std::vector<std::string>;

std::string kernel_name(std::string_view module) { return replace_all(module, "-", "_"); }

std::vector<std::string> words_of_line(std::string_view line) {
  std::vector<std::string> words = split(replace_all(line, "\t", " "), ' ');
  std::erase(words, "");
  return words;
}

/// Kept on the disk, so that a scenario can both read and seed it.
class LoadedModules final : public HostState {
 public:
  static LoadedModules& of(Host& host) {
    LoadedModules& modules = host.state<LoadedModules>();
    modules.disk_ = &host.disk();
    return modules;
  }

  bool has(const std::string& name) const { return std::ranges::count(names(), name) > 0; }

  void insert(const std::string& name, std::span<const std::string> parameters) {
    ModuleNames all = names();
    all.insert(all.begin(), name);
    write_list(all);
    std::ignore = disk_->make_special("/dev/" + name, FileType::CharDevice);
    std::ignore = disk_->put(fmt::format("/sys/module/{}/initstate", name), "live\n");
    for (const std::string& parameter : parameters) {
      const std::size_t sign = parameter.find('=');
      const std::string value = sign == std::string::npos ? "Y" : parameter.substr(sign + 1);
      std::ignore =
          disk_->put(fmt::format("/sys/module/{}/parameters/{}", name, parameter.substr(0, sign)), value + "\n");
    }
  }

  void erase(const std::string& name) {
    ModuleNames all = names();
    std::erase(all, name);
    write_list(all);
    for (const char* directory : {"/dev/", "/sys/module/"}) std::ignore = disk_->remove(directory + name);
  }

  void on_power_off() override {
    for (const std::string& name : names()) erase(name);
  }

  /// The latest first.
  ModuleNames names() const {
    ModuleNames all;
    for (const std::string& line : split(disk_->read(kModuleList).value_or(""), '\n')) {
      if (const auto words = words_of_line(line); !words.empty()) all.push_back(words.front());
    }
    return all;
  }

 private:
  void write_list(const ModuleNames& all) {
    std::string text;
    for (const std::string& name : all) text += name + " 16384 0 - Live 0x0000000000000000\n";
    std::ignore = disk_->put(kModuleList, text);
  }

  Disk* disk_ = nullptr;
};

struct ModprobeOptions {
  bool remove = false;
  bool all = false;
  bool verbose = false;
  bool first_time = false;
  bool dry_run = false;
  std::vector<std::string> operands;
};

/// `-rvd` as `-r`, `-v` and `-d`.
std::vector<std::string> single_options(const std::string& word) {
  if (word.starts_with("--")) return {word};
  std::vector<std::string> options;
  for (const char letter : word.substr(1)) options.push_back({'-', letter});
  return options;
}

Result<ModprobeOptions> read_modprobe_options(const Invocation& invocation) {
  ModprobeOptions options;
  bool directory_follows = false;
  for (const std::string& word : invocation.arguments) {
    if (std::exchange(directory_follows, false)) continue;
    if (!word.starts_with('-')) options.operands.push_back(word);
    for (const std::string& option : word.starts_with('-') ? single_options(word) : ModuleNames()) {
      if (option == "-r" || option == "--remove") {
        options.remove = true;
      } else if (option == "-a" || option == "--all") {
        options.all = true;
      } else if (option == "-v" || option == "--verbose") {
        options.verbose = true;
      } else if (option == "--first-time") {
        options.first_time = true;
      } else if (option == "-n" || option == "--dry-run") {
        options.dry_run = true;
      } else if (option.starts_with("--dirname=")) {
        continue;
      } else if (option == "-d" || option == "--dirname") {
        directory_follows = true;
      } else if (option != "-f" && option != "--force" && option != "-q" && option != "--quiet") {
        invocation.host.platform().record(NotModelled{fmt::format("modprobe {} is not modelled, and fails.", option)});
        return Error{fmt::format("unrecognized option '{}'", option)};
      }
    }
  }
  if (options.operands.empty()) return Error{"ERROR: missing parameters. See -h."};
  return options;
}

/// By module, what is to be loaded before it.
std::map<std::string, ModuleNames> read_softdeps(const Files& files) {
  std::map<std::string, ModuleNames> before;
  for (const std::string& file : files.list(kModprobeConfigs).value_or({})) {
    if (!file.ends_with(".conf")) continue;
    for (const std::string& line : split(files.read(join_path(kModprobeConfigs, file)).value_or(""), '\n')) {
      const std::vector<std::string> words = words_of_line(line);
      if (words.size() < 3 || words[0] != "softdep" || words[2] != "pre:") continue;
      for (std::size_t i = 3; i < words.size() && words[i] != "post:"; ++i)
        before[kernel_name(words[1])].push_back(kernel_name(words[i]));
    }
  }
  return before;
}

class Modprobe {
 public:
  Modprobe(const Invocation& invocation, ModprobeOptions options)
      : options_(std::move(options)),
        loaded_(LoadedModules::of(invocation.host)),
        devices_(invocation.host.state<OpenDevices>()),
        softdeps_(read_softdeps(invocation.files)) {}

  CommandResult run() {
    const std::span<const std::string> operands = options_.operands;
    const std::size_t modules = options_.remove || options_.all ? operands.size() : 1;
    for (const std::string& operand : operands.first(modules)) {
      const std::string name = kernel_name(operand);
      if (options_.first_time && loaded_.has(name) != options_.remove) {
        fail(options_.remove ? fmt::format("FATAL: Module {} is not in kernel.", name)
                             : fmt::format("ERROR: could not insert '{}': Module already in kernel", name));
      } else if (options_.remove) {
        remove(name);
      } else {
        insert(name, operands.subspan(modules));
      }
    }
    return result_;
  }

 private:
  void insert(const std::string& name, std::span<const std::string> parameters) {
    if (!visited_.insert(name).second) return;
    for (const std::string& earlier : softdeps_[name]) insert(earlier, {});
    if (loaded_.has(name)) return;
    if (!options_.dry_run) loaded_.insert(name, parameters);
    tell("insmod " + name + ".ko");
  }

  /// With its own soft dependencies, but not with theirs.
  void remove(const std::string& name) {
    if (!loaded_.has(name)) return;
    if (!remove_if_unused(name)) return fail(fmt::format("FATAL: Module {} is in use.", name));
    for (const std::string& earlier : softdeps_[name]) remove_if_unused(earlier);
  }

  bool remove_if_unused(const std::string& name) {
    if (!loaded_.has(name) || devices_.is_open("/dev/" + name)) return false;
    if (!options_.dry_run) loaded_.erase(name);
    tell("rmmod " + name);
    return true;
  }

  void tell(const std::string& line) {
    if (options_.verbose) result_.output += line + "\n";
  }

  void fail(const std::string& message) {
    result_.exit_code = 1;
    result_.errors += "modprobe: " + message + "\n";
  }

  ModprobeOptions options_;
  LoadedModules& loaded_;
  const OpenDevices& devices_;
  std::map<std::string, ModuleNames> softdeps_;
  std::set<std::string> visited_;
  CommandResult result_;
};

}  // namespace

CommandResult run_modprobe(const Invocation& invocation) {
  const Result<ModprobeOptions> options = read_modprobe_options(invocation);
  if (!options) return {1, "", "modprobe: " + options.error().message + "\n"};
  return Modprobe(invocation, *options).run();
}

CommandResult run_insmod(const Invocation& invocation) {
  if (invocation.arguments.empty()) return {1, "", "insmod: ERROR: missing filename.\n"};
  const std::string& path = invocation.arguments.front();
  const std::string file = base_name("/" + path);
  const std::string name = kernel_name(file.substr(0, file.find('.')));
  LoadedModules& loaded = LoadedModules::of(invocation.host);
  if (name.empty() || loaded.has(name))
    return {1, "",
            fmt::format("insmod: ERROR: could not insert module {}: {}\n", path,
                        name.empty() ? "Invalid module format" : "File exists")};
  loaded.insert(name, std::span(invocation.arguments).subspan(1));
  return {};
}

CommandResult run_rmmod(const Invocation& invocation) {
  LoadedModules& loaded = LoadedModules::of(invocation.host);
  CommandResult result;
  for (const std::string& word : invocation.arguments) {
    if (word.starts_with('-')) continue;
    const std::string name = kernel_name(word);
    const bool in_use = invocation.host.state<OpenDevices>().is_open("/dev/" + name);
    if (loaded.has(name) && !in_use) {
      loaded.erase(name);
      continue;
    }
    result.exit_code = 1;
    result.errors +=
        fmt::format("rmmod: ERROR: Module {} is {}\n", name, loaded.has(name) ? "in use" : "not currently loaded");
  }
  return result;
}

CommandResult run_lsmod(const Invocation& invocation) {
  std::string table = "Module                  Size  Used by\n";
  for (const std::string& name : LoadedModules::of(invocation.host).names()) {
    const bool in_use = invocation.host.state<OpenDevices>().is_open("/dev/" + name);
    table += fmt::format("{:<19} {:>8}  {}\n", name, 16384, in_use ? 1 : 0);
  }
  return {0, table, ""};
}

}  // namespace fauxlet::fakes::host
