#include "sim/envtest/assets.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "fauxlet/core/text.hpp"
#include "sim/input/field.hpp"
#include "src/wire/io/child.hpp"
#include "src/wire/io/real_files.hpp"

namespace fauxlet::sim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kScriptHead = "#!/bin/sh\n# Written by `fauxlet envtest`.\n";

std::string quoted_for_shell(const std::string& word) { return "'" + replace_all(word, "'", R"('\'')") + "'"; }

fs::path cache_folder(wire::Environment& environment) {
  if (const std::string& cache = environment["XDG_CACHE_HOME"]; cache.starts_with('/')) return cache;
  if (environment["HOME"].empty())
    throw InputError{{}, "neither XDG_CACHE_HOME nor HOME is set; name a folder with --folder"};
  return fs::path(environment["HOME"]) / ".cache";
}

/// Suites may be starting the script meanwhile, so it is replaced in one step, and only if it differs.
void write_script(const fs::path& path, const std::string& text) {
  wire::RealFiles files;
  if (files.read(path.string()).value_or("") == text) return;
  const fs::path aside = fmt::format("{}.{}", path.string(), ::getpid());
  if (const Result<> written = files.write(aside.string(), text); !written)
    throw InputError{{}, written.error().message};
  fs::permissions(aside, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  fs::rename(aside, path);
}

void refuse_to_replace_program(const fs::path& path) {
  if (!fs::exists(path) || wire::RealFiles().read(path.string()).value_or("").starts_with(kScriptHead)) return;
  throw InputError{{path.string()}, "fauxlet did not write this file, and will not replace it"};
}

void link_kubectl(const fs::path& link, const std::string& search_path) {
  const std::optional<std::string> kubectl = wire::find_executable("kubectl", search_path);
  if (!kubectl || fs::exists(link)) return;
  // Another call may be making the same link.
  std::error_code raced;
  fs::remove(link, raced);
  fs::create_symlink(fs::absolute(*kubectl), link, raced);
}

}  // namespace

std::string write_envtest_assets(const std::string& folder, const std::vector<std::string>& options) try {
  std::string command = quoted_for_shell(fs::read_symlink("/proc/self/exe").string()) + " envtest";
  for (const std::string& option : options) command += " " + quoted_for_shell(option);
  wire::Environment environment = wire::current_environment();
  const fs::path place =
      folder.empty() ? cache_folder(environment) / "fauxlet" / "envtest" / fmt::format("{:016x}", stable_hash(command))
                     : fs::absolute(folder).lexically_normal();
  fs::create_directories(place);
  for (const char* program : {"etcd", "kube-apiserver"}) refuse_to_replace_program(place / program);
  for (const char* program : {"etcd", "kube-apiserver"})
    write_script(place / program, fmt::format("{}exec {} --as {} -- \"$@\"\n", kScriptHead, command, program));
  link_kubectl(place / "kubectl", environment["PATH"]);
  return place.string();
} catch (const fs::filesystem_error& error) {
  throw InputError{{error.path1().string()}, error.code().message()};
}

}  // namespace fauxlet::sim
