#include "sim/setup/node_folder_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "sim/input/files.hpp"
#include "sim/input/limits.hpp"
#include "sim/setup/cluster_reader.hpp"
#include "sim/setup/program_reader.hpp"

namespace fauxlet::sim {
namespace {

using fakes::host::NodeFile;

class NodeFolderReader {
 public:
  explicit NodeFolderReader(const Field& folders) {
    for (const auto& [path, source] : folders.members())
      places_.push_back({read_machine_path(source), path == "/" ? path : read_node_path(path, source), source});
  }

  std::vector<NodeFile> read() {
    for (const Place& place : places_) {
      try {
        add(place.source, place.path, place.field);
      } catch (const std::filesystem::filesystem_error& error) {
        place.field.fail(fmt::format("{}: {}", error.path1().string(), to_lower(error.code().message())));
      }
    }
    return std::move(files_);
  }

 private:
  struct Place {
    std::string source;
    std::string path;
    Field field;
  };

  /// A tool that fakes devices may link them by their paths on this machine.
  std::string on_node(const std::string& target) const {
    for (const Place& place : places_) {
      if (target.starts_with('/') && is_within(target, place.source))
        return clean_path(place.path + "/" + target.substr(place.source.size()));
    }
    return target;
  }

  void add(const std::filesystem::path& source, const std::string& path, const Field& field) {
    namespace fs = std::filesystem;
    const fs::file_status status = fs::symlink_status(source);
    NodeFile file{.path = path, .mode = static_cast<int>(status.permissions() & fs::perms::all)};
    if (path == "/" && !is_directory(status)) field.fail("only a folder can be the node's /");
    bytes_ += kBytesPerNodeFile + path.size() + (is_regular_file(status) ? fs::file_size(source) : 0);
    if (bytes_ > kMostNodeFileMebibytes << 20U)
      field.fail(fmt::format("the files of all nodes have at most {} MiB", kMostNodeFileMebibytes));

    if (is_symlink(status)) {
      file.link_target = on_node(fs::read_symlink(source));
    } else if (is_directory(status)) {
      file.type = FileType::Directory;
    } else if (is_character_file(status) || is_block_file(status)) {
      file.type = is_block_file(status) ? FileType::BlockDevice : FileType::CharDevice;
    } else if (is_regular_file(status)) {
      Result<std::string> bytes = read_file(source, kMostNodeFileMebibytes);
      if (!bytes) field.fail(source.string() + ": " + bytes.error().message);
      file.content = *std::move(bytes);
    } else {
      field.fail(source.string() + " is no file, folder, link or device");
    }
    files_.push_back(std::move(file));
    if (!is_directory(status)) return;
    std::vector<fs::path> children{fs::directory_iterator(source), {}};
    std::ranges::sort(children);
    for (const fs::path& child : children) add(child, join_path(path, child.filename().string()), field);
  }

  std::vector<Place> places_;
  std::vector<NodeFile> files_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::shared_ptr<const std::vector<NodeFile>> read_node_folders(const Field& folders) {
  if (!folders.given()) return nullptr;
  return std::make_shared<const std::vector<NodeFile>>(NodeFolderReader(folders).read());
}

}  // namespace fauxlet::sim
