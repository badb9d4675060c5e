#include "fakes/runtime/sandbox/calls/node_commands.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include "fakes/host/commands.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// No process can have this ID.
constexpr std::uint32_t kTellingProcess = 0x7FA0FA0F;
constexpr int kAnswerDescriptor = 9;

std::string as_shell_word(std::string_view text) { return "'" + replace_all(text, "'", "'\\''") + "'"; }

/// Without the shell that runs the script.
std::vector<std::string> command_line_of(const SystemCall& call) {
  std::ifstream file(call.proc_file("cmdline"));
  std::vector<std::string> words = split(std::string(std::istreambuf_iterator<char>(file), {}), '\0');
  if (words.size() < 3) return {};
  return {words.begin() + 1, words.end() - 1};
}

}  // namespace

Result<> add_node_commands(const std::string& run_folder, bool with_usual_paths, Layout& layout) {
  const std::string folder = run_folder + "/node-commands";
  const std::string script = folder + "/.script";
  std::error_code error;
  const bool is_first = !std::filesystem::exists(script, error);
  if (is_first) {
    const Result<> written = put_machine_file(
        script, fmt::format("#!/bin/sh\nkill -s 0 {} && . /proc/self/fd/{}\n", kTellingProcess, kAnswerDescriptor));
    if (!written) return written;
    std::filesystem::permissions(script, std::filesystem::perms{0755}, error);
  }
  layout.binds.push_back({folder, std::string(kNodeCommandFolder)});

  const SystemFolders system(layout.image_root);
  for (const std::string& name : host::node_commands()) {
    if (is_first) std::filesystem::create_symlink(".script", join_path(folder, name), error);
    if (with_usual_paths)
      layout.links["/usr/sbin/" + name] = layout.links["/sbin/" + name] = join_path(kNodeCommandFolder, name);
    for (const char* usual : {"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/"}) {
      const std::optional<std::string> real = system.resolve(usual + name);
      // One program that is all commands cannot be covered, so only the link to it is.
      if (real) layout.binds.push_back({script, base_name(*real) == "busybox" ? usual + name : *real});
      if (!layout.image_root.empty() && !real && resolve_beneath(layout.image_root, usual + name))
        layout.binds.push_back({script, usual + name});
    }
  }
  if (error) return Error{fmt::format("cannot write {}: {}", folder, to_lower(error.message()))};
  return {};
}

CallHandler answer_node_commands(std::function<CommandResult(std::vector<std::string>)> run) {
  const auto answer = [run = std::move(run)](const SystemCall& call) -> Answer {
    const CommandResult result = run(command_line_of(call));
    const auto lines =
        wire::make_memory_file(fmt::format("printf %s {}\nprintf %s {} >&2\nexit {}\n", as_shell_word(result.output),
                                           as_shell_word(result.errors), result.exit_code));
    return lines ? std::min(call.give(*lines, false, kAnswerDescriptor), 0) : -EIO;
  };
  return {SYS_kill, answer, CallCondition{0, CallCondition::Test::Equal, kTellingProcess}};
}

}  // namespace fauxlet::fakes::runtime::sandbox
