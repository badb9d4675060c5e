#include "fakes/host/storage.hpp"
#include "sim/run/runner.hpp"
#include "sim/setup/cluster_reader.hpp"
#include "sim/steps/verbs.hpp"

namespace fauxlet::sim {

Action read_node_change(const Field& value, const Field& /*step*/, StepContext& context) {
  value.allow({"name", "files", "kernel", "disks"});
  read_node_name(value.required("name"), context.cluster);
  if (value.json().size() == 1) value.fail("a node step changes files, kernel or disks");
  value["kernel"].text_or("");
  for (const auto& [path, text] : value["files"].members()) {
    // References in a path are resolved with the rest.
    read_node_path(path, text);
    text.text_or("");
  }

  return [change = value.json(), disks = read_disks(value["disks"])](Runner& runner) {
    fakes::host::Host& host = runner.cluster().machine(change["name"].str())->host();
    if (change.has("kernel")) host.set_next_kernel(change["kernel"].str());
    for (const fakes::host::DiskSpec& disk : disks) attach_disk(host, disk);
    for (const auto& [unresolved_path, text] : change["files"].members()) {
      const std::string path = runner.resolved(unresolved_path).str();
      const Result<> done =
          text.is_null() ? host.disk().remove(path) : host.disk().put_text(path, runner.resolved(text).str());
      if (!done) fail_step(done.error().message);
    }
  };
}

}  // namespace fauxlet::sim
