#include "fakes/runtime/spec_cache.hpp"

#include <utility>

namespace fauxlet::fakes::runtime {

SpecCache::SpecCache(host::Disk& disk) : disk_(disk) {
  disk.observe([this, alive = observing_.token()](const std::string& path, FileType /*before*/, FileType /*after*/) {
    if (!alive.active() || !read_) return;
    if (is_within(path, cdi::kStaticDirectory)) changed_.insert(path);
    if (is_within(path, "/run/cdi")) changed_.insert("/var" + path);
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
