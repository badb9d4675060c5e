#include "fakes/runtime/sandbox/layout.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <utility>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

namespace fs = std::filesystem;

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
/// Where a system folder is mounted whose own place has to hold more.
constexpr std::string_view kSystemAside = "/.fauxlet/system";

/// Where a target really is, once the links that lead to its folder are followed.
std::string true_target(const std::string& target) {
  std::string clean = host::Disk::canonical(target);
  if (!is_system_path(clean)) return clean;
  std::error_code unreadable;
  const std::string whole = fs::weakly_canonical(clean, unreadable).string();
  if (is_system_path(whole) && fs::is_directory(whole, unreadable)) return whole;
  const std::string in_folder =
      join_path(fs::weakly_canonical(parent_path(clean), unreadable).string(), base_name(clean));
  return is_system_path(in_folder) ? in_folder : clean;
}

class RootBuilder {
 public:
  RootBuilder(std::string root, const std::vector<Bind>& binds) : root_(std::move(root)) {
    for (Bind bind : binds) {
      bind.target = true_target(bind.target);
      binds_.insert_or_assign(bind.target, bind);
    }
  }

  std::vector<std::string> build(const Layout& layout) {
    for (const char* folder : {"/etc/ssl", "/home", "/root", "/run", "/tmp", "/var/tmp"})
      fs::create_directories(root_ + folder);
    fs::create_symlink("../run", root_ + "/var/run");
    options_ = {"--bind", root_, "/", "--proc", "/proc", "--dev", "/dev"};
    for (const std::string_view path : kSystemPaths) add_system_path(std::string(path));
    for (const auto& [path, text] : layout.files) std::ofstream(root_ + path) << text;
    for (const auto& [path, target] : layout.links) {
      if (!has_bind_within(path) && path != "/proc" && path != "/dev" && !fs::exists(fs::symlink_status(root_ + path)))
        fs::create_symlink(target, root_ + path);
    }
    // In the order of their paths, a folder comes before what is in it.
    for (const auto& [target, bind] : binds_) {
      constexpr std::array<const char*, 3> kOptions{"--ro-bind", "--bind", "--dev-bind"};
      options_.insert(options_.end(), {kOptions.at(static_cast<std::size_t>(bind.access)), bind.source, target});
    }
    return std::move(options_);
  }

 private:
  bool has_bind_within(const std::string& path) const {
    return std::ranges::any_of(binds_, [&](const auto& bind) { return is_within(bind.first, path); });
  }

  void add_system_path(const std::string& path) {
    std::error_code unreadable;
    if (!fs::exists(path, unreadable) || binds_.contains(path)) return;
    const fs::path real = fs::canonical(path);
    if (real != path && is_system_path(real.string())) {
      fs::create_symlink(real.lexically_relative(parent_path(path)), root_ + path);
    } else if (!has_bind_within(path)) {
      options_.insert(options_.end(), {"--ro-bind", path, path});
    } else {
      options_.insert(options_.end(), {"--ro-bind", path, std::string(kSystemAside) + path});
      open_up(path);
    }
  }

  /// Nothing can be made in a read-only folder to mount on, so one of links to its entries takes its place.
  void open_up(const std::string& folder) {
    fs::create_directory(root_ + folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const std::string path = entry.path().string();
      if (!has_bind_within(path)) {
        fs::create_symlink(std::string(kSystemAside) + path, root_ + path);
      } else if (!binds_.contains(path) && entry.is_directory()) {
        open_up(path);
      }
    }
  }

  std::string root_;
  std::map<std::string, Bind> binds_;
  std::vector<std::string> options_;
};

}  // namespace

bool is_system_path(std::string_view path) {
  return std::ranges::any_of(kSystemPaths, [&](std::string_view system) { return is_within(path, system); });
}

Result<std::vector<std::string>> lay_out(const Layout& layout, const std::string& root) {
  try {
    return RootBuilder(root, layout.binds).build(layout);
  } catch (const fs::filesystem_error& error) {
    return Error{"cannot make the container's root: " + error.path1().string() + ": " +
                 to_lower(error.code().message())};
  }
}

Result<> put_machine_file(const std::string& path, std::string_view text) {
  std::error_code error;
  fs::create_directories(parent_path(path), error);
  const std::string draft = path + ".new";
  const bool written = static_cast<bool>(std::ofstream(draft) << text << std::flush);
  if (written) fs::rename(draft, path, error);
  if (!written || error) return Error{"cannot write " + path};
  return {};
}

}  // namespace fauxlet::fakes::runtime::sandbox
