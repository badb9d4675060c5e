#include "sim/setup/runtime_reader.hpp"

#include <fmt/format.h>

#include <set>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

std::vector<std::string> read_spec_dirs(const Field& field) {
  std::vector<std::string> directories;
  std::set<std::string> seen;
  for (const Field& item : field.items()) {
    if (!item.text().starts_with('/')) item.fail_type("an absolute path such as /var/run/cdi");
    if (!seen.insert(fakes::host::Disk::canonical(item.text())).second)
      item.fail(fmt::format("the folder {} is listed twice", quote(item.text())));
    directories.push_back(clean_path(item.text()));
  }
  if (directories.empty()) field.fail("list at least one folder; `cdi: false` switches CDI off");
  return directories;
}

}  // namespace

fakes::host::RuntimeSettings read_runtime(const Field& field, fakes::host::RuntimeSettings settings) {
  if (!field.given()) return settings;
  field.allow({"cdi", "cdiSpecDirs", "cdiVersion", "nri"});
  settings.cdi = field["cdi"].flag_or(settings.cdi);
  settings.nri = field["nri"].flag_or(settings.nri);
  if (field["cdiSpecDirs"].given()) settings.cdi_spec_dirs = read_spec_dirs(field["cdiSpecDirs"]);
  if (field["cdiVersion"].given()) settings.cdi_version = field["cdiVersion"].one_of(cdi::spec_versions());
  return settings;
}

}  // namespace fauxlet::sim
