#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/cdi/spec.hpp"
#include "fauxlet/controllers/module.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/plugin/driver.hpp"
#include "fauxlet/plugin/slice_publisher.hpp"
#include "src/controllers/module/programs/exit_code.hpp"

namespace fauxlet::controllers::module {
namespace {

constexpr int kExampleDevices = 4;

/// Gives a container `EXAMPLE_DEVICE_n=NAME` for each device of its claim.
class ExampleDriver final : public plugin::Driver {
 public:
  ExampleDriver(Files& files, std::string name, std::string cdi_root)
      : files_(files), name_(std::move(name)), kind_(name_ + "/device"), cdi_root_(std::move(cdi_root)) {}

  Task<Result<std::vector<plugin::Device>>> prepare(kube::ResourceClaim claim) override {
    cdi::Spec spec;
    spec.kind = kind_;
    std::vector<plugin::Device> prepared;
    for (const kube::AllocatedDevice& device : plugin::devices_of(claim, name_)) {
      cdi::Device entry;
      entry.name = fmt::format("{}-{}", claim.uid(), device.device());
      entry.edits.env.push_back(fmt::format("EXAMPLE_DEVICE_{}={}", prepared.size(), device.device()));
      prepared.push_back(plugin::prepared_device(device, {kind_ + "=" + entry.name}));
      spec.devices.push_back(std::move(entry));
    }
    const Result<> written = cdi::write_spec(files_, spec_path(claim.uid()), spec);
    if (!written) co_return written.error();
    co_return prepared;
  }

  Task<Result<>> unprepare(plugin::ClaimRef claim) override { co_return files_.remove(spec_path(claim.uid)); }

 private:
  std::string spec_path(std::string_view uid) const {
    return join_path(cdi_root_, cdi::transient_file_name(kind_, uid));
  }

  Files& files_;
  std::string name_;
  std::string kind_;
  std::string cdi_root_;
};

Result<plugin::DriverOptions> example_options(const Process& process) {
  const std::string plugins = clean_path(process.env_or("KUBELET_PLUGINS_DIRECTORY_PATH", "/var/lib/kubelet/plugins"));
  const std::string root = parent_path(plugins);
  const std::string registry = join_path(root, "plugins_registry");
  if (base_name(plugins) != "plugins" ||
      clean_path(process.env_or("KUBELET_REGISTRAR_DIRECTORY_PATH", registry)) != registry)
    return Error{"the kubelet's directories must be plugins and plugins_registry, side by side"};
  return plugin::DriverOptions{process.env_or("DRIVER_NAME", "gpu.example.com"), root};
}

/// A negative port, which is the default, serves nothing.
Result<Subscription> serve_health(Process& process) {
  const std::string text = process.env_or("HEALTHCHECK_PORT", "-1");
  const auto port = parse_integer(text);
  if (!port || !std::in_range<int>(*port)) return Error{fmt::format("HEALTHCHECK_PORT is no port: {}", quote(text))};
  if (*port < 0) return Subscription();
  PortService service;
  service.grpc_health = [](std::string_view name) { return name.empty() || name == "liveness"; };
  return process.ports.listen(static_cast<int>(*port), std::move(service));
}

Json example_devices() {
  Json devices;
  for (int index = 0; index < kExampleDevices; ++index) {
    devices.push(Json::map({{"name", fmt::format("dev-{}", index)}}).set_at({"attributes", "index", "int"}, index));
  }
  return devices;
}

Task<Result<>> drive(Process& process) {
  const Result<plugin::DriverOptions> options = example_options(process);
  if (!options) co_return options.error();
  const Result<Subscription> health = serve_health(process);
  if (!health) co_return health.error();

  ExampleDriver driver(process.files, options->name, process.env_or("CDI_ROOT", cdi::kDynamicDirectory));
  plugin::DriverServer server(process, *options, driver);
  plugin::SlicePublisher publisher(process.executor, process.api, options->name,
                                   process.env_or("NODE_NAME", process.hostname));
  const Result<> registered = co_await server.start();
  if (registered) {
    publisher.publish(example_devices());
    co_await process.stopping.wait();
  }
  server.stop();
  co_return registered;
}

}  // namespace

Task<int> run_example_driver(Process& process) { return exit_code_of(process, drive(process)); }

}  // namespace fauxlet::controllers::module
