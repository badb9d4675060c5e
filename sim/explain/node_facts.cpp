#include "sim/explain/node_facts.hpp"

#include <filesystem>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/input/field.hpp"
#include "sim/input/files.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Gives the directory's absolute path, under which it is copied.
std::string copy_directory(const std::string& directory, fakes::host::Disk& disk) {
  try {
    std::string absolute = clean_path(std::filesystem::absolute(directory).string());
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
      if (!entry.is_regular_file()) continue;
      const Result<std::string> text = read_file(entry.path().string());
      const Result<> copied =
          text ? disk.put(join_path(absolute, entry.path().filename().string()), *text) : text.error();
      if (!copied) throw InputError{{entry.path().string()}, copied.error().message};
    }
    return absolute;
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError{{directory}, "cannot be read as a folder: " + to_lower(error.code().message())};
  }
}

}  // namespace

std::vector<SpecFile> spec_files_in(const Files& files, const std::vector<std::string>& directories) {
  std::vector<SpecFile> found;
  for (const std::string& directory : directories) {
    for (const std::string& name : files.list(directory).value_or({})) {
      const std::string path = join_path(directory, name);
      const Result<std::string> text = files.read(path);
      if (!text) continue;
      SpecFile& file = found.emplace_back(SpecFile{path});
      const Result<cdi::Spec> spec = cdi::parse_spec(*text);
      if (!spec) {
        file.fault = trim(*text).empty() ? "it is empty" : "it is invalid: " + spec.error().message;
        continue;
      }
      file.version = spec->version;
      for (const cdi::Device& device : spec->devices) file.ids.push_back(spec->kind + "=" + device.name);
    }
  }
  return found;
}

CdiDirectories::CdiDirectories(const std::vector<std::string>& directories) {
  fakes::host::Disk disk;
  std::vector<std::string> copies;
  for (const std::string& directory : directories) copies.push_back(copy_directory(directory, disk));
  registry_ = cdi::Registry(copies);
  registry_.read_all(disk);
  files_ = spec_files_in(disk, copies);
}

}  // namespace fauxlet::sim::explain
