#include "src/controllers/module/gauges.hpp"

#include <algorithm>
#include <string_view>

#include "fauxlet/core/metrics.hpp"
#include "fauxlet/core/text.hpp"
#include "src/controllers/module/api.hpp"

namespace fauxlet::controllers::module {
namespace {

bool has_section(const Module& module, std::string_view section) {
  const Json& container = module.loader_container();
  return container.has(section) || std::ranges::any_of(container["kernelMappings"].items(),
                                                       [&](const Json& mapping) { return mapping.has(section); });
}

void show_arguments(Metric& gauge, const Module& module, std::string_view field, const char* label) {
  const Json& arguments = module.loader_container()["modprobe"][field];
  if (arguments.is_null()) return;
  gauge.set(1, {{"name", module.name()}, {"namespace", module.ns()}, {label, join(arguments["load"].strings(), ",")}});
}

}  // namespace

std::string gauges_of(const std::vector<kube::Object>& modules) {
  Metrics metrics;
  Metric& all = metrics.gauge("kmm_module_num", "Modules.");
  Metric& plugins = metrics.gauge("kmm_device_plugin_num", "Modules with a device plugin.");
  Metric& builds = metrics.gauge("kmm_in_cluster_build_num", "Modules with a build section.");
  Metric& signs = metrics.gauge("kmm_in_cluster_sign_num", "Modules with a sign section.");
  Metric& arguments = metrics.gauge("kmm_modprobe_args", "A Module's extra arguments for loading.");
  Metric& raw_arguments = metrics.gauge("kmm_modprobe_raw_args", "A Module's raw arguments for loading.");
  for (Metric* count : {&all, &plugins, &builds, &signs}) count->set(0);
  for (const Module each : modules) {
    all.add(1);
    if (each.has_plugin(kDevicePlugin)) plugins.add(1);
    if (has_section(each, "build")) builds.add(1);
    if (has_section(each, "sign")) signs.add(1);
    show_arguments(arguments, each, "args", "modprobeArgs");
    show_arguments(raw_arguments, each, "rawArgs", "modprobeRawArgs");
  }
  return metrics.text();
}

}  // namespace fauxlet::controllers::module
