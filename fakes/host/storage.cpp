#include "fakes/host/storage.hpp"

#include <tuple>

namespace fauxlet::fakes::host {

void attach_disk(Host& host, const DiskSpec& disk) {
  const std::string path = "/dev/" + disk.name;
  host.state<Storage>().devices[path].spec = disk;
  std::ignore = host.disk().make_special(path, FileType::BlockDevice);
}

}  // namespace fauxlet::fakes::host
