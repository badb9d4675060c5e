#include "tests/sim/explain/situation.hpp"

namespace fauxlet::sim::explain {

std::vector<Situation> device_plugin_situations() {
  const std::string fpgas = "\ndevicePlugins: [{resource: example.com/fpga, devices: 2}]\nsteps:";
  const auto user = [](std::string_view name, int count, std::string_view more = "") {
    return pod_with(
        name,
        fmt::format("containers: [{{name: main, image: app, resources: {{limits: {{example.com/fpga: {}}}}}}}], {}",
                    count, more));
  };
  return {
      {"ResourceThatNothingOffers",
       gpus("featureGates: {DRAExtendedResource: true}") + user("p", 1),
       {"resource-unavailable"},
       "No node offers example.com/fpga"},
      {"MoreThanANodeHas", fpgas + user("p", 3), {"resource-unavailable"}, "allocatable 2"},
      {"ResourceInUse", fpgas + user("holder", 2) + user("p", 1), {"devices-in-use"}, "held by pod/default/holder"},
      {"ResourceOnAnotherNode", fpgas + user("p", 1, "nodeSelector: {zone: b}"), {"unschedulable"}, "wants zone=b"},
      {"BoundWithoutRoom",
       fpgas + user("holder", 2) + user("p", 1, "nodeName: n1"),
       {"resource-unavailable"},
       "rejected the pod"},
      {"PluginAway",
       fpgas + step("stop: devicePlugin/example.com/fpga") + step("wait: 15s") + user("p", 1, "nodeName: n1"),
       {"device-plugin-unavailable"},
       "no healthy devices present"},
      {"AllocateFails",
       fpgas + step("fault: {driver: example.com/fpga, method: Allocate, error: no bitstream}") + user("p", 1),
       {"allocate-failed"},
       "no bitstream"},
      {"PluginsSpecMissing",
       fpgas + step("node: {name: n1, files: {/var/run/cdi/example.com-fpga_dev-0.json: null}}") + user("p", 2),
       {"cdi-spec-missing"},
       "nearest example.com/fpga=dev-1"},
  };
}

std::vector<Situation> runtime_situations() {
  const std::string user = claim("c") + pod("p", {"c"});
  const auto spec_file = [](std::string_view text) {
    return step(fmt::format("node: {{name: n1, files: {{/etc/cdi/gpu.yaml: '{}'}}}}", text));
  };
  const std::string no_spec = gpus("", "writeSpec: false,");
  return {
      {"HookFails",
       gpus("", "edits: {hooks: [{hookName: createContainer, path: /usr/bin/hook}]},") + user,
       {"hook-failed"},
       "fork/exec /usr/bin/hook"},
      {"MountFails",
       gpus("", "edits: {mounts: [{hostPath: /lib/a.so, containerPath: /lib/a.so, options: [bind]}]},") + user,
       {"device-mount-failed"},
       "/lib/a.so exists on n1"},
      {"DeviceNodeMissing",
       gpus("", "edits: {deviceNodes: [{path: /dev/gpu0}]},") + user,
       {"cdi-spec-invalid"},
       "/dev/gpu0"},
      {"ScriptedNriRefusal", gpus("", "nriError: no link,") + user, {"nri-refused"}, "no link"},
      {"SpecLost",
       gpus() + user + step("node: {name: n1, files: {/var/run/cdi/gpu.example.com-device_d0.json: null}}") +
           step("exit: {pod: p, code: 1}") + step("wait: 1m"),
       {"cdi-spec-missing"},
       "the spec was there, and is gone"},
      {"SpecOfAnotherKind",
       no_spec +
           spec_file(
               "{cdiVersion: 0.6.0, kind: example.com/gpu, devices: [{name: d0, containerEdits: {env: [A=b]}}]}") +
           user,
       {"cdi-spec-missing"},
       "ask for example.com/gpu=d0"},
      {"SpecEmpty",
       no_spec + spec_file("") + user,
       {"cdi-spec-missing"},
       "/etc/cdi/gpu.yaml is passed over: it is empty"},
      {"OtherFolders",
       gpus("runtime: {cdiSpecDirs: [/opt/cdi]}") + user,
       {"cdi-spec-not-loaded"},
       "its cdi_spec_dirs /opt/cdi",
       Shows::OnNodeOnly},
      {"OlderLibrary",
       gpus("runtime: {cdiVersion: 0.6.0}", "edits: {additionalGids: [44]},") + user,
       {"cdi-spec-not-loaded"},
       "knows up to 0.6.0",
       Shows::OnNodeOnly},
      {"WithoutCdi", gpus("runtime: {cdi: false}") + user, {"runtime-without-cdi"}, "enable_cdi", Shows::OnNodeOnly},
      {"NriPluginAway",
       gpus("", "nri: true,") + step("fault: {image: app, error: slow}") + user + step("stop: driver/gpu.example.com") +
           step("fault: {image: app, clear: true}") + step("wait: 1m"),
       {"nri-plugin-missed"},
       "has not seen the container",
       Shows::OnNodeOnly},
  };
}

}  // namespace fauxlet::sim::explain
