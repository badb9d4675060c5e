#include "fakes/runtime/spec_cache.hpp"

#include <utility>

namespace fauxlet::fakes::runtime {

cdi::Registry read_specs(const host::RuntimeSettings& settings, const Files& files) {
  cdi::Registry registry(settings.cdi_spec_dirs, settings.cdi_version);
  registry.read_all(files);
  return registry;
}

SpecCache::SpecCache(host::Disk& disk, const host::RuntimeSettings& settings)
    : disk_(disk), enabled_(settings.cdi), registry_(settings.cdi_spec_dirs, settings.cdi_version) {
  disk.observe([this, &settings, alive = observing_.token()](const std::string& path, FileType, FileType) {
    if (!alive.active() || !read_) return;
    // The disk tells canonical paths, and the registry knows a folder as the settings spell it.
    const auto folder = parent_path(path);
    for (const std::string& directory : settings.cdi_spec_dirs) {
      if (host::Disk::canonical(directory) == folder) changed_.insert(join_path(directory, base_name(path)));
    }
  });
}

const cdi::Registry& SpecCache::current() {
  // An outside driver writes its spec just before it replies.
  disk_.catch_up();
  if (!std::exchange(read_, true)) registry_.read_all(disk_);
  for (const std::string& path : std::exchange(changed_, {})) registry_.read_file(disk_, path);
  return registry_;
}

}  // namespace fauxlet::fakes::runtime
