#include "sim/setup/program_reader.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "fauxlet/core/text.hpp"
#include "sim/setup/cluster_reader.hpp"

namespace fauxlet::sim {
namespace {

using fakes::runtime::OutsideProgram;

/// Each is mounted into each container.
constexpr std::size_t kMostExecutables = 256;

/// A path that a scenario gives, which is relative to its file.
std::filesystem::path beside_scenario(const Field& path) {
  if (path.text().empty()) path.fail_type("a path");
  return std::filesystem::path(path.place().file).parent_path() / path.text();
}

Result<std::string> existing_path(const std::filesystem::path& path) {
  std::error_code error;
  std::string real = std::filesystem::canonical(path, error).string();
  if (error) return Error{fmt::format("{}: {}", path.string(), to_lower(error.message()))};
  return real;
}

bool is_executable_file(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

/// The four bytes that tell a binary's format, and ELF's two that tell its processor.
std::string platform_of(const std::string& path) {
  std::string head(20, '\0');
  std::ifstream(path).read(head.data(), std::ssize(head));
  return head.erase(4, 14);
}

/// What the kernel cannot execute would be taken for a shell script, and fail with a syntax error.
Result<> check_platform(const std::string& path) {
  const std::string platform = platform_of(path);
  const bool for_macos_or_windows = platform.starts_with("\xCF\xFA\xED\xFE") || platform.starts_with("MZ\x90");
  if (!for_macos_or_windows && (!platform.starts_with("\177ELF") || platform == platform_of("/proc/self/exe")))
    return {};
  return Error{path + " is built for another system or processor than this machine's"};
}

/// A program of one executable, or of all that a folder holds.
Result<OutsideProgram> find_executables(const std::filesystem::path& path) {
  const Result<std::string> real = existing_path(path);
  if (!real) return real.error();
  OutsideProgram program;
  std::error_code error;
  if (!std::filesystem::is_directory(*real, error)) {
    if (!is_executable_file(*real)) return Error{path.string() + " is not executable"};
    if (const Result<> native = check_platform(*real); !native) return native.error();
    program.name = path.filename().string();
    program.executables[program.name] = *real;
    program.stands_in = true;
    return program;
  }
  for (std::filesystem::directory_iterator entry(*real, error); entry != end(entry); entry.increment(error)) {
    const std::string file = existing_path(entry->path()).value_or("");
    if (!is_executable_file(file)) continue;
    if (const Result<> native = check_platform(file); !native) return native.error();
    program.executables[entry->path().filename().string()] = file;
  }
  if (error) return Error{fmt::format("{}: {}", path.string(), to_lower(error.message()))};
  if (program.executables.empty()) return Error{"there is no executable in the folder " + path.string()};
  if (program.executables.size() > kMostExecutables) {
    return Error{fmt::format("the folder {} holds more than {} executables; to run this machine's commands, use host",
                             path.string(), kMostExecutables)};
  }
  return program;
}

fakes::runtime::MachineMount read_machine_mount(const std::string& target, const Field& field) {
  const bool detailed = field.json().is_map();
  if (detailed) field.allow({"path", "writable"});
  const Field source = detailed ? field.required("path") : field;
  return {read_node_path(target, field), read_machine_path(source), !detailed || !field["writable"].flag_or(false)};
}

OutsideProgram read_outside_program(const std::string& image, const Field& field) {
  OutsideProgram program;
  if (const Field exec = field["exec"]; exec.given()) {
    Result<OutsideProgram> found = find_executables(beside_scenario(exec));
    if (!found) exec.fail(found.error().message);
    program = std::move(*found);
  } else if (field["host"].given() && !field["host"].flag_or(false)) {
    field["host"].fail("host can only be true; an image that is left out is inert");
  }
  if (const Field root = field["root"]; root.given()) {
    program.root = read_machine_path(root);
    if (!std::filesystem::is_directory(program.root) || program.root == "/")
      root.fail("root is a folder that holds the image's files");
  }
  program.image = image;
  program.name = field["name"].text_or(program.name);
  if (field["entrypoint"].given()) program.entrypoint = field["entrypoint"].texts();
  for (const auto& [name, value] : field["env"].members()) {
    if (name.empty() || contains(name, "=")) value.fail_at_key(quote(name) + " is not a valid name for a variable");
    program.env[name] = value.text();
  }
  for (const auto& [target, source] : field["mounts"].members())
    program.mounts.push_back(read_machine_mount(target, source));
  return program;
}

Builtin read_builtin(const std::string& image, const Field& field, const std::vector<System>& systems) {
  for (const auto& [key, member] : field.members()) {
    if (key != "builtin" && key != "user") member.fail_at_key(key + " goes with exec or host, not with builtin");
  }
  const Field name = field["builtin"];
  std::vector<std::string> known;
  for (const System& system : systems) {
    for (const Builtin& builtin : system.builtins) {
      if (builtin.name == name.text()) return {builtin.name, image, builtin.program};
      known.push_back(builtin.name);
    }
  }
  name.fail(unknown_message("builtin", name.text(), known));
}

InertImage read_inert_image(const std::string& image, const Field& field) {
  for (const auto& [key, member] : field.members()) {
    if (key != "exits" && key != "user") member.fail_at_key(key + " goes with exec or host, not with exits");
  }
  const Field exits = field["exits"];
  if (exits.json() == Json(false)) return {image, std::nullopt};
  if (exits.json() == Json(true)) return {image, fakes::runtime::InertExit()};
  if (!exits.json().is_map()) exits.fail_type("true, false, or a map such as {code: 1, after: 10s}");
  exits.allow({"code", "after"});
  return {image, fakes::runtime::InertExit{exits["after"].given() ? exits["after"].duration() : Duration(),
                                           static_cast<int>(exits["code"].integer_or(0, 0, 255))}};
}

fakes::runtime::ImageUser read_image_user(const Field& field) {
  const auto user = fakes::runtime::parse_image_user(field.json().is_number() ? field.json().dump() : field.text());
  if (!user) field.fail(user.error().message);
  return *user;
}

}  // namespace

std::string read_machine_path(const Field& path) {
  const Result<std::string> real = existing_path(beside_scenario(path));
  if (!real) path.fail(real.error().message);
  return *real;
}

void read_programs(const Field& programs, const std::vector<System>& systems, ClusterSpec& cluster) {
  for (const auto& [image, field] : programs.members()) {
    field.allow({"builtin", "exec", "host", "exits", "root", "name", "entrypoint", "env", "mounts", "user"});
    const auto given = [&program = field](const char* key) { return program[key].given(); };
    if (given("user")) cluster.image_users.push_back({image, read_image_user(field["user"])});
    if (given("user") && field.json().size() == 1) continue;
    const auto kinds = std::ranges::count_if(std::array{"builtin", "exec", "host", "exits"}, given);
    if (kinds > 1 || (kinds == 0 && !given("root")))
      field.fail("a program has one of builtin, exec, host and exits, or a root, or only a user");
    if (given("builtin")) {
      cluster.programs.push_back(read_builtin(image, field, systems));
    } else if (given("exits")) {
      cluster.inert_images.push_back(read_inert_image(image, field));
    } else {
      cluster.outside_programs.push_back(read_outside_program(image, field));
    }
  }
  // Of several patterns that fit an image, the longest says most.
  const auto length = [](const auto& program) { return program.image.size(); };
  std::ranges::stable_sort(cluster.programs, std::greater<>(), length);
  std::ranges::stable_sort(cluster.outside_programs, std::greater<>(), length);
  std::ranges::stable_sort(cluster.inert_images, std::greater<>(), length);
  std::ranges::stable_sort(cluster.image_users, std::greater<>(), length);
}

Json read_program_flags(const std::vector<std::string>& flags) {
  Json programs;
  for (const std::string& flag : flags) {
    const std::size_t equals = flag.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == flag.size())
      throw InputError{{}, "--program takes IMAGE=PATH or IMAGE=host, not " + quote(flag)};
    const std::string image = flag.substr(0, equals);
    const std::string path = flag.substr(equals + 1);
    if (programs.has(image)) throw InputError{{}, fmt::format("--program names the image {} twice", image)};
    if (path == "host") {
      programs.set(image, Json::map({{"host", true}}));
      continue;
    }
    if (const auto found = find_executables(path); !found) throw InputError{{}, "--program: " + found.error().message};
    programs.set(image, Json::map({{"exec", std::filesystem::absolute(path).string()}}));
  }
  return programs;
}

Field with_programs(const Field& scenario, const Json& programs) {
  if (programs.empty() || !scenario.json().is_map()) return scenario;
  Json document = scenario.json();
  for (const auto& [image, flagged] : programs.members()) {
    Json program = flagged;
    for (const auto& [key, value] : scenario["programs"][image].members()) {
      if (key != "builtin" && key != "exec" && key != "host" && key != "exits") program.set(key, value.json());
    }
    document.set_at({"programs", image}, std::move(program));
  }
  return scenario.with(std::move(document));
}

}  // namespace fauxlet::sim
