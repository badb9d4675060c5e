#include "fakes/runtime/sandbox/layout.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>
#include <utility>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

namespace fs = std::filesystem;

/// Where a system folder is mounted whose own place has to hold more.
constexpr std::string_view kSystemAside = "/.fauxlet/system";
/// An image's files up to this size are copied, so that the container can change them. Larger ones are mounted.
constexpr std::uintmax_t kLargestCopy = std::uintmax_t{256} << 10U;

class RootBuilder {
 public:
  RootBuilder(std::string root, const Layout& layout) : root_(std::move(root)), system_(layout.image_root) {
    if (!layout.image_root.empty()) plan_image(layout.image_root, "/");
    for (const auto& [path, text] : layout.files) {
      // An image's users are its own, while a runtime writes the rest.
      if ((path == "/etc/passwd" || path == "/etc/group") && entries_.contains(path)) continue;
      entries_[true_target(path)] = {.kind = Entry::Kind::Text, .source = text};
    }
    for (Bind bind : layout.binds) {
      bind.target = true_target(bind.target);
      if (const auto own = entries_.find(bind.target);
          own != entries_.end() && own->second.is_file() && fs::is_directory(bind.source))
        throw fs::filesystem_error("mount", bind.target, std::make_error_code(std::errc::not_a_directory));
      entries_[bind.target] = {.kind = Entry::Kind::Mount, .bind = bind};
    }
    for (const auto& [path, target] : layout.links) {
      const std::string place = true_target(path);
      if (!system_.resolve(place) && !is_taken(place)) entries_[place] = {.kind = Entry::Kind::Link, .source = target};
    }
    for (const auto& [path, entry] : entries_) {
      if (SystemFolders::cover(path) && !fits_in_place(path, entry)) newcomers_.insert(path);
    }
  }

  std::vector<Bind> build() {
    for (const char* folder : {"/dev", "/etc/ssl", "/home", "/proc", "/root", "/run", "/tmp", "/var/tmp"})
      fs::create_directories(root_ + folder);
    fs::create_symlink("../run", root_ + "/var/run");
    mounts_ = {{root_, "/", Bind::Access::Write}, {"", "/proc", Bind::Access::NewProc}};
    if (!entries_.contains("/dev")) mounts_.push_back({"", "/dev", Bind::Access::NewDev});
    for (const std::string& path : SystemFolders::all()) add_system_path(path);
    // In the order of their paths, a folder comes before what is in it.
    for (const auto& [path, entry] : entries_) make(path, entry);
    return std::move(mounts_);
  }

 private:
  struct Entry {
    enum class Kind : std::uint8_t { Mount, Text, Link, Copy, Folder };

    Kind kind = Kind::Folder;
    Bind bind;
    /// A file's text, a link's target, or the file of this machine to copy.
    std::string source;

    bool is_file() const { return kind == Kind::Text || kind == Kind::Copy; }
  };

  /// Where a target really is, once the links that lead to its folder are followed.
  std::string true_target(const std::string& target) const {
    const std::string clean = host::Disk::canonical(target);
    if (clean == "/" || !SystemFolders::cover(clean)) return clean;
    const std::optional<std::string> whole = system_.resolve(clean);
    if (whole && fs::is_directory(system_.source_of(*whole))) return *whole;
    return join_path(true_target(parent_path(clean)), base_name(clean));
  }

  void plan_image(const std::string& image, const std::string& folder) {
    for (const fs::directory_entry& found : fs::directory_iterator(image + folder)) {
      const std::string path = join_path(folder, found.path().filename().string());
      const bool is_system = SystemFolders::cover(path);
      if (path == "/proc" || path == "/sys" || path == "/dev" || (is_system && system_.of_image())) continue;
      const std::string place = true_target(path);
      const std::optional<std::string> there = system_.resolve(place);
      if (found.is_symlink()) {
        // Such as /bin, which this machine's system folders have already.
        if (path == "/var/run" || (there && fs::is_directory(system_.source_of(*there)))) continue;
        entries_[place] = {.kind = Entry::Kind::Link, .source = fs::read_symlink(found.path())};
      } else if (found.is_directory()) {
        if (!there) entries_[place] = {};
        plan_image(image, path);
      } else if (found.is_regular_file() && found.file_size() <= kLargestCopy) {
        entries_[place] = {.kind = Entry::Kind::Copy, .source = found.path()};
      } else if (found.is_regular_file()) {
        entries_[place] = {.kind = Entry::Kind::Mount, .bind = {found.path(), place}};
      }
    }
  }

  /// Whether it can be mounted on what a system folder has there, which spares opening that folder up.
  bool fits_in_place(const std::string& path, const Entry& entry) const {
    return entry.kind == Entry::Kind::Mount && system_.resolve(path) == path &&
           fs::is_directory(system_.source_of(path)) == fs::is_directory(entry.bind.source);
  }

  /// Whether something at a path, or beneath it, is among these sorted paths.
  static bool has_within(const auto& paths, const std::string& path) {
    return paths.contains(path) || paths.lower_bound(path + "/") != paths.lower_bound(path + "0");
  }

  bool is_taken(const std::string& path) const {
    constexpr std::array<std::string_view, 7> kMade{"/dev", "/etc", "/home", "/proc", "/root", "/run", "/tmp"};
    return has_within(entries_, path) || std::ranges::count(kMade, path) > 0 || path == "/var";
  }

  bool lies_beneath_no_folder(std::string path) const {
    while ((path = parent_path(path)) != "/") {
      const auto above = entries_.find(path);
      if (above != entries_.end() && above->second.kind != Entry::Kind::Folder) return true;
    }
    return false;
  }

  void add_system_path(const std::string& path) {
    // A part of /etc may be a link to anywhere.
    const std::optional<std::string> real = resolve_beneath(system_.source_of(""), path);
    if (!real || (entries_.contains(path) && newcomers_.contains(path))) return;
    if (*real != path && SystemFolders::cover(*real)) {
      fs::create_symlink(fs::path(*real).lexically_relative(parent_path(path)), root_ + path);
    } else if (fs::is_regular_file(system_.source_of(*real))) {
      // A copy can be replaced, as `ldconfig` replaces its cache.
      std::error_code unreadable;
      fs::copy_file(system_.source_of(*real), root_ + path, unreadable);
    } else if (!has_within(newcomers_, path)) {
      mounts_.push_back({system_.source_of(*real), path});
    } else {
      mounts_.push_back({system_.source_of(*real), std::string(kSystemAside) + path});
      open_up(path, system_.source_of(*real));
    }
  }

  /// Nothing can be made in a read-only folder, so a new one takes its place. It has mounts of the folders in which
  /// something is mounted, and links to the other entries.
  void open_up(const std::string& folder, const std::string& source) {
    fs::create_directory(root_ + folder);
    const std::string aside = fs::path(std::string(kSystemAside) + folder).lexically_relative(folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
      const std::string name = entry.path().filename();
      const std::string path = join_path(folder, name);
      if (entries_.contains(path)) continue;
      if (has_within(newcomers_, path)) {
        if (entry.is_directory()) open_up(path, entry.path());
      } else if (has_within(entries_, path)) {
        mounts_.push_back({entry.path(), path});
      } else {
        fs::create_symlink(entry.is_symlink() ? fs::read_symlink(entry.path()).string() : aside + "/" + name,
                           root_ + path);
      }
    }
  }

  void make(const std::string& path, const Entry& entry) {
    if (entry.kind == Entry::Kind::Mount) return mounts_.push_back(entry.bind);
    // A mount would hide it, and a link might lead out of the root.
    if (lies_beneath_no_folder(path)) return;
    const std::string place = root_ + path;
    fs::create_directories(entry.kind == Entry::Kind::Folder ? place : parent_path(place));
    if (entry.kind == Entry::Kind::Link && !fs::is_directory(place)) fs::create_symlink(entry.source, place);
    if (entry.kind == Entry::Kind::Copy) fs::copy_file(entry.source, place);
    if (entry.kind == Entry::Kind::Text) std::ofstream(place) << entry.source;
  }

  std::string root_;
  SystemFolders system_;
  std::map<std::string, Entry> entries_;
  /// The entries in system folders that have nothing there to be mounted on.
  std::set<std::string> newcomers_;
  std::vector<Bind> mounts_;
};

}  // namespace

Result<std::vector<Bind>> lay_out(const Layout& layout, const std::string& root) {
  try {
    std::vector<Bind> mounts = RootBuilder(root, layout).build();
    mounts.insert(mounts.end(), layout.mounted_last.begin(), layout.mounted_last.end());
    return mounts;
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
