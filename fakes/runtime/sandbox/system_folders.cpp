#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "fakes/host/real/confined_root.hpp"
#include "fakes/runtime/sandbox/layout.hpp"
#include "fauxlet/core/files.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// With those few parts of /etc that programs in the others need, and that hold no secret.
constexpr std::array<std::string_view, 12> kSystemPaths{"/usr",
                                                        "/bin",
                                                        "/sbin",
                                                        "/lib",
                                                        "/lib32",
                                                        "/lib64",
                                                        "/libx32",
                                                        "/etc/ld.so.cache",
                                                        "/etc/alternatives",
                                                        "/etc/ssl/certs",
                                                        "/etc/ssl/openssl.cnf",
                                                        "/etc/os-release"};

}  // namespace

std::optional<std::string> resolve_beneath(const std::string& root, const std::string& path) {
  const wire::Descriptor top(open((root + "/").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  const wire::Descriptor found = host::open_beneath(top.get(), path, O_PATH);
  if (!found) return std::nullopt;
  std::error_code unreadable;
  const std::string real = std::filesystem::read_symlink(host::proc_path(found), unreadable);
  return real.starts_with(root) ? std::optional(clean_path(real.substr(root.size()))) : std::nullopt;
}

SystemFolders::SystemFolders(const std::string& image_root)
    : root_(!image_root.empty() && resolve_beneath(image_root, "/bin/sh") ? image_root : "") {}

bool SystemFolders::cover(std::string_view path) {
  return std::ranges::any_of(kSystemPaths, [&](std::string_view system) { return is_within(path, system); });
}

std::vector<std::string> SystemFolders::all() { return {kSystemPaths.begin(), kSystemPaths.end()}; }

std::optional<std::string> SystemFolders::resolve(const std::string& path) const {
  const std::optional<std::string> real = cover(path) ? resolve_beneath(root_, path) : std::nullopt;
  return real && cover(*real) ? real : std::nullopt;
}

}  // namespace fauxlet::fakes::runtime::sandbox
