#include "sim/setup/cluster_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fakes/scripted/csi_driver.hpp"
#include "fakes/scripted/scripted.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "fauxlet/kube/quantity.hpp"
#include "sim/input/limits.hpp"
#include "sim/input/shape.hpp"
#include "sim/setup/node_folder_reader.hpp"
#include "sim/setup/program_reader.hpp"
#include "sim/setup/runtime_reader.hpp"

namespace fauxlet::sim {
namespace {

using fakes::host::NodeSpec;

constexpr std::int64_t kMostCpus = 8192;
constexpr std::int64_t kDefaultDiskBytes = 100LL << 30;
constexpr std::int64_t kMostSliceDevices = 128;

/// Checks a field against the part of a built-in kind that it will become.
void check_as(const Field& field, const kube::Resource& resource, Json::Path path) {
  const fakes::apiserver::Schema* schema = fakes::apiserver::builtin_schema(resource.api_version(), resource.kind);
  for (const std::string_view key : path) schema = schema->member(key);
  check_manifest(field, Shape(schema));
}

fakes::Features read_features(const Field& cluster) {
  const Field version = cluster["kubernetes"];
  Result<fakes::Features> features = fakes::Features::of_version(version.text_or("1.34"));
  if (!features) version.fail(features.error().message);
  for (const auto& [gate, setting] : cluster["featureGates"].members()) {
    if (!setting.given()) setting.fail_type("true or false");
    const Result<> set = features->set(gate, setting.flag_or(false));
    if (!set) setting.fail_at_key(set.error().message);
  }
  if (const Result<> consistent = features->check(); !consistent)
    cluster["featureGates"].fail(consistent.error().message);
  for (const auto& [api_version, setting] : cluster["runtimeConfig"].members()) {
    if (!setting.given()) setting.fail_type("true or false");
    const Result<> set = features->set_served(api_version, setting.flag_or(false));
    if (!set) setting.fail_at_key(set.error().message);
  }
  return *features;
}

fakes::host::Topology read_topology(const Field& field) {
  field.allow({"sockets", "numaNodes", "cores", "threads"});
  fakes::host::Topology topology;
  const auto read = [&field](std::string_view key, int& count) {
    count = static_cast<int>(field[key].integer_or(count, 1, 1024));
  };
  read("sockets", topology.sockets);
  read("numaNodes", topology.numa_nodes);
  read("cores", topology.cores);
  read("threads", topology.threads);
  if (const Result<> valid = topology.validate(); !valid) field.fail(valid.error().message);
  return topology;
}

void check_labels_and_taints(const Field& node) {
  for (const auto& [key, value] : node["labels"].members()) {
    if (!kube::is_qualified_name(key)) value.fail_at_key(fmt::format("{} is not a valid label key", quote(key)));
    if (!kube::is_label_value(value.text()))
      value.fail(fmt::format("{} is not a valid label value", quote(value.text())));
  }
  check_as(node["taints"], kube::kNodes, {"spec", "taints"});
  for (const Field& taint : node["taints"].items()) {
    if (!kube::is_qualified_name(taint.required("key").text())) taint["key"].fail("this is not a valid taint key");
    if (!kube::is_label_value(taint["value"].text_or(""))) taint["value"].fail("this is not a valid taint value");
    taint.required("effect").one_of({"NoSchedule", "PreferNoSchedule", "NoExecute"});
  }
}

kube::Quantity read_size(const Field& field) {
  const Result<kube::Quantity> amount = kube::Quantity::from_json(field.json());
  if (!amount || *amount <= kube::Quantity()) field.fail_type("a positive quantity such as 32Gi");
  return *amount;
}

NodeSpec read_node(const Field& field, const fakes::host::RuntimeSettings& runtime) {
  field.allow({"name", "labels", "taints", "count", "cpus", "memory", "maxPods", "kernel", "topology", "files",
               "filesFrom", "disks", "runtime"});
  check_labels_and_taints(field);
  NodeSpec node{
      .name = field.required("name").text(), .labels = field["labels"].json(), .taints = field["taints"].json()};
  if (!kube::is_dns_subdomain(node.name))
    field["name"].fail(fmt::format("{} is not a valid name for a node", quote(node.name)));
  node.cpus = static_cast<int>(field["cpus"].integer_or(node.cpus, 1, kMostCpus));
  node.max_pods = static_cast<int>(field["maxPods"].integer_or(node.max_pods, 0, 1'000'000));
  node.kernel = field["kernel"].text_or(node.kernel);
  if (field["memory"].given()) node.memory = read_size(field["memory"]).str();
  node.copied_files = read_node_folders(field["filesFrom"]);
  node.disks = read_disks(field["disks"]);
  node.runtime = read_runtime(field["runtime"], runtime);
  if (field["topology"].given()) {
    node.topology = read_topology(field["topology"]);
    if (field["cpus"].given() && node.cpus != node.topology->cpus()) {
      field["cpus"].fail(fmt::format("the topology has {} CPUs, not {}", node.topology->cpus(), node.cpus));
    }
  }
  for (const auto& [path, text] : field["files"].members()) node.files[read_node_path(path, text)] = text.text();
  return node;
}

std::vector<NodeSpec> read_nodes(const Field& field, const fakes::host::RuntimeSettings& runtime) {
  std::vector<NodeSpec> nodes;
  std::set<std::string> names;
  std::size_t file_bytes = 0;
  const auto add = [&](NodeSpec node, std::string name, const Field& where) {
    for (const auto& [path, text] : node.files) file_bytes += kBytesPerNodeFile + path.size() + text.size();
    if (node.copied_files) {
      for (const auto& file : *node.copied_files)
        file_bytes += kBytesPerNodeFile + file.path.size() + file.content.size();
    }
    if (file_bytes > kMostNodeFileMebibytes << 20)
      where["files"].fail(fmt::format("the files of all nodes have at most {} MiB", kMostNodeFileMebibytes));
    if (!names.insert(name).second) where.fail(fmt::format("there are two nodes called {}", name));
    if (std::ssize(nodes) == kMostNodes) where.fail(fmt::format("a cluster has at most {} nodes", kMostNodes));
    node.name = std::move(name);
    node.number = static_cast<int>(nodes.size()) + 1;
    nodes.push_back(std::move(node));
  };

  if (!field.json().is_list()) {
    if (field.given() && !field.json().is_int()) field.fail_type("a number or a list of nodes");
    const std::int64_t count = field.integer_or(1, 0, kMostNodes);
    for (std::int64_t i = 1; i <= count; ++i) add({.runtime = runtime}, fmt::format("n{}", i), field);
    return nodes;
  }
  for (const Field& item : field.items()) {
    const NodeSpec node = read_node(item, runtime);
    if (!item["count"].given()) add(node, node.name, item);
    const std::int64_t count = item["count"].integer_or(0, 0, kMostNodes);
    for (std::int64_t i = 1; i <= count; ++i) add(node, fmt::format("{}-{}", node.name, i), item);
  }
  return nodes;
}

void check_placeholders(const Field& field) {
  if (field.json().is_list()) {
    for (const Field& item : field.items()) check_placeholders(item);
    return;
  }
  const std::vector<std::string> known = {"{driver}", "{pool}", "{device}", "{request}", "{claim}"};
  std::string rest = field.text();
  for (const std::string& placeholder : known) rest = replace_all(rest, placeholder, "");
  if (const std::size_t start = rest.find('{'); start != std::string::npos) {
    field.fail(unknown_message("placeholder", rest.substr(start, rest.find('}', start) - start + 1), known));
  }
}

void add_plugin(ClusterSpec& cluster, const Field& field, PluginSpec plugin) {
  plugin.running = field["running"].flag_or(true);
  for (const Field& node : field["nodes"].items()) plugin.nodes.push_back(read_node_name(node, cluster));
  if (!field["nodes"].given()) {
    for (const NodeSpec& node : cluster.nodes) plugin.nodes.push_back(node.name);
  }
  if (cluster.plugins.size() == kMostPlugins)
    field.fail(fmt::format("a cluster has at most {} drivers and device plugins", kMostPlugins));
  std::multiset<std::string> nodes(plugin.nodes.begin(), plugin.nodes.end());
  for (const PluginSpec& other : cluster.plugins) {
    if (other.name == plugin.name) nodes.insert(other.nodes.begin(), other.nodes.end());
  }
  if (const auto twice = std::ranges::adjacent_find(nodes); twice != nodes.end()) {
    field.fail(fmt::format("{} would run twice on {}", plugin.name, *twice));
  }
  cluster.plugins.push_back(std::move(plugin));
}

std::string read_health_folder(const Field& folder) {
  return folder.given() ? read_node_path(folder.text(), folder) : "";
}

void read_driver(ClusterSpec& cluster, const Field& field) {
  field.allow({"name", "nodes", "devices", "cdiDevices", "requestNames", "api", "running", "edits", "writeSpec",
               "rewriteSpec", "healthFolder", "exclusive", "republish", "nri", "nriError"});
  fakes::scripted::DriverSpec driver{.name = field.required("name").text()};
  if (!kube::is_dns_subdomain(to_lower(driver.name)) || driver.name.size() > 63) {
    field["name"].fail(fmt::format("{} is not a valid name for a driver", quote(driver.name)));
  }
  if (const Field devices = field["devices"]; devices.json().is_int()) {
    driver.devices = fakes::scripted::numbered_devices(static_cast<int>(devices.integer(0, kMostSliceDevices)));
  } else {
    if (devices.given() && !devices.json().is_list()) devices.fail_type("a number or a list of devices");
    check_as(devices, kube::kResourceSlices, {"spec", "devices"});
    driver.devices = devices.json();
  }
  if (const Field ids = field["cdiDevices"]; ids.given()) {
    driver.cdi_devices = ids.texts();
    check_placeholders(ids);
  }
  if (field["api"].given() && field["api"].one_of({"v1", "v1beta1"}) != "v1") driver.api = plugin::DraVersion::V1Beta1;
  driver.request_names = field["requestNames"].flag_or(true);
  driver.write_spec = field["writeSpec"].flag_or(true);
  driver.rewrite_spec = field["rewriteSpec"].flag_or(true);
  driver.exclusive = field["exclusive"].flag_or(false);
  driver.republish = field["republish"].flag_or(false);
  if (field["nriError"].given()) driver.nri_error = field["nriError"].text();
  driver.nri = field["nri"].flag_or(!driver.nri_error.empty());
  driver.health_folder = read_health_folder(field["healthFolder"]);
  field["edits"].allow({"env", "deviceNodes", "mounts", "hooks", "intelRdt", "additionalGids", "netDevices"});
  driver.edits = field["edits"].json();
  add_plugin(cluster, field,
             {.kind = fakes::ComponentId::Kind::Driver,
              .name = driver.name,
              .has_device_class = !driver.devices.is_null(),
              .program = fakes::scripted::driver_program(driver)});
}

void read_csi_driver(ClusterSpec& cluster, const Field& field) {
  field.allow({"name", "nodes", "running", "local", "attach", "stage", "capacity", "maxVolumes"});
  fakes::scripted::CsiDriverSpec driver{.name = field.required("name").text(),
                                        .attaches = field["attach"].flag_or(false),
                                        .stages = field["stage"].flag_or(true),
                                        .local = field["local"].flag_or(true),
                                        .max_volumes = field["maxVolumes"].integer_or(0, 1, INT32_MAX)};
  if (!kube::is_dns_subdomain(driver.name) || driver.name.size() > 63)
    field["name"].fail(fmt::format("{} is not a valid name for a driver", quote(driver.name)));
  if (field["capacity"].given()) driver.capacity = read_size(field["capacity"]);
  if (driver.capacity && !driver.local) field["capacity"].fail_at_key("only a driver of local volumes has a capacity");
  if (std::ranges::count(cluster.plugins, driver.name, &PluginSpec::name) > 0)
    field["name"].fail(fmt::format("there are two drivers called {}", driver.name));
  add_plugin(cluster, field, {.name = driver.name});
  PluginSpec& plugin = cluster.plugins.back();
  if (plugin.nodes.empty()) field.fail("a CSI driver needs a node");
  driver.nodes = plugin.nodes;
  plugin.program = fakes::scripted::csi_node_program(driver);
  plugin.objects = fakes::scripted::csi_driver_objects(driver);
  plugin.controller = std::bind_front(fakes::scripted::run_csi_controller, driver);
}

void read_device_plugin(ClusterSpec& cluster, const Field& field) {
  field.allow({"resource", "devices", "nodes", "running", "healthFolder"});
  const fakes::scripted::DevicePluginSpec plugin{field.required("resource").text(),
                                                 static_cast<int>(field.required("devices").integer(0, 10'000)),
                                                 read_health_folder(field["healthFolder"])};
  if (!kube::is_extended_resource(plugin.resource))
    field["resource"].fail("a device plugin's resource reads like example.com/fpga");
  add_plugin(cluster, field,
             {.kind = fakes::ComponentId::Kind::DevicePlugin,
              .name = plugin.resource,
              .program = fakes::scripted::device_plugin_program(plugin)});
}

}  // namespace

ClusterSpec read_cluster(const Field& scenario, const std::vector<System>& systems) {
  const Field field = scenario["cluster"];
  field.allow({"kubernetes", "featureGates", "runtimeConfig", "nodes", "runtime", "claimAdmission", "absentImages"});
  ClusterSpec cluster{.features = read_features(field),
                      .nodes = read_nodes(field["nodes"], read_runtime(field["runtime"], {}))};
  if (const Field mode = field["claimAdmission"]; mode.given() && mode.one_of({"none", "live", "cached"}) != "none") {
    cluster.claim_admission =
        mode.text() == "live" ? fakes::kubelet::ClaimAdmission::Live : fakes::kubelet::ClaimAdmission::Cached;
  }
  cluster.absent_images = field["absentImages"].texts();
  for (const Field& driver : scenario["drivers"].items()) read_driver(cluster, driver);
  for (const Field& plugin : scenario["devicePlugins"].items()) read_device_plugin(cluster, plugin);
  for (const Field& driver : scenario["csiDrivers"].items()) read_csi_driver(cluster, driver);
  read_programs(scenario["programs"], systems, cluster);
  return cluster;
}

const std::string& read_node_name(const Field& name, const ClusterSpec& cluster) {
  if (std::ranges::find(cluster.nodes, name.text(), &NodeSpec::name) != cluster.nodes.end()) return name.text();
  std::vector<std::string> known;
  for (const NodeSpec& node : cluster.nodes) known.push_back(node.name);
  name.fail(unknown_message("node", name.text(), known));
}

std::vector<fakes::host::DiskSpec> read_disks(const Field& disks) {
  if (disks.json().size() > kMostDisks) disks.fail(fmt::format("a node has at most {} disks", kMostDisks));
  std::vector<fakes::host::DiskSpec> specs;
  for (const Field& disk : disks.items()) {
    disk.allow({"name", "size", "filesystem", "readOnly", "failing"});
    const Field name = disk.required("name");
    if (!kube::is_dns_label(name.text())) name.fail_type("a device's name such as sdb, without /dev");
    if (std::ranges::count(specs, name.text(), &fakes::host::DiskSpec::name) > 0)
      name.fail(fmt::format("there are two disks called {}", name.text()));
    specs.push_back({.name = name.text(),
                     .bytes = disk["size"].given() ? read_size(disk["size"]).value() : kDefaultDiskBytes,
                     .filesystem = disk["filesystem"].text_or(""),
                     .read_only = disk["readOnly"].flag_or(false),
                     .failing = disk["failing"].flag_or(false)});
  }
  return specs;
}

std::string read_node_path(const std::string& path, const Field& where) {
  if (!path.starts_with('/') || clean_path(path) == "/")
    where.fail_at_key(fmt::format("{} is not the absolute path of a file", quote(path)));
  return clean_path(path);
}

}  // namespace fauxlet::sim
