#include "src/drivers/cpu/config.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/plugin/driver.hpp"

namespace fauxlet::drivers::cpu {

namespace {

constexpr std::size_t kLongestSocketPath = 107;

struct Option {
  /// Either may be empty.
  std::string_view flag;
  std::string_view key;
  std::string_view fallback;
  bool boolean = false;
};

constexpr Option kConfigFile{"config", "", ""};
constexpr Option kMode{"cpu-device-mode", "cpuDeviceMode", "grouped"};
constexpr Option kGroupBy{"group-by", "groupBy", "numanode"};
constexpr Option kReserved{"reserved-cpus", "reservedCPUs", ""};
constexpr Option kHostname{"hostname-override", "hostnameOverride", ""};
constexpr Option kOverlay{"sysfs-overlay", "sysfsOverlay", ""};
constexpr Option kKubeconfig{"kubeconfig", "kubeconfig", ""};
constexpr Option kBindAddress{"bind-address", "", ":8080"};
constexpr Option kRootDirectory{"kubelet-root-dir", "", plugin::kKubeletRoot};
constexpr Option kPcieRoots{"expose-pcie-roots", "", "false", true};
constexpr Option kNodeAllocatable{"", "publishNodeAllocatableResourceMapping", "false", true};
constexpr Option kApiVersion{"", "apiVersion", "v1alpha1"};

constexpr std::array kOptions{kConfigFile, kMode,        kGroupBy,       kReserved,  kHostname,        kOverlay,
                              kKubeconfig, kBindAddress, kRootDirectory, kPcieRoots, kNodeAllocatable, kApiVersion};

/// The options that were given, as text.
class Settings {
 public:
  void set_unless_given(const Option& option, std::string value) { values_.emplace(name_of(option), std::move(value)); }
  void set(const Option& option, std::string value) { values_[name_of(option)] = std::move(value); }

  std::string operator[](const Option& option) const {
    const auto found = values_.find(name_of(option));
    return found == values_.end() ? std::string(option.fallback) : found->second;
  }

 private:
  static std::string_view name_of(const Option& option) { return option.flag.empty() ? option.key : option.flag; }

  std::map<std::string_view, std::string> values_;
};

/// `spelling` is Option::flag or Option::key.
Result<Option> find_option(std::string_view Option::* spelling, const std::string& name, std::string_view sort) {
  std::vector<std::string> names;
  for (const Option& option : kOptions) {
    if ((option.*spelling).empty()) continue;
    if (option.*spelling == name) return option;
    names.emplace_back(option.*spelling);
  }
  return Error{fmt::format("unknown {} {}; the nearest is {}", sort, quote(name), quote(nearest(name, names)))};
}

Result<Settings> read_flags(const std::vector<std::string>& args) {
  Settings settings;
  for (auto argument = args.begin(); argument != args.end(); ++argument) {
    if (!argument->starts_with('-')) return Error{fmt::format("unexpected argument {}", quote(*argument))};
    const std::string flag = argument->substr(argument->starts_with("--") ? 2 : 1);
    const auto equals = flag.find('=');
    const auto option = find_option(&Option::flag, flag.substr(0, equals), "flag");
    if (!option) return option.error();

    if (equals == std::string::npos && !option->boolean) {
      if (++argument == args.end()) return Error{fmt::format("the flag --{} needs a value", flag)};
      settings.set(*option, *argument);
      continue;
    }
    const std::string value = equals == std::string::npos ? "true" : flag.substr(equals + 1);
    if (option->boolean && value != "true" && value != "false") {
      return Error{fmt::format("--{} must be true or false, not {}", option->flag, quote(value))};
    }
    settings.set(*option, value);
  }
  return settings;
}

Result<> read_config_file(const Files& files, const std::string& path, Settings& settings) {
  const auto text = files.read(path);
  if (!text) return text.error();
  const auto document = parse_yaml(*text);
  if (!document) return document.error();
  if (!document->is_map() && !document->is_null()) return Error{"expected a map"};

  for (const auto& [key, value] : document->members()) {
    const auto option = find_option(&Option::key, key, "key");
    if (!option) return option.error();
    if (value.is_null()) continue;
    if (option->boolean ? !value.is_bool() : !value.is_string() && !value.is_int()) {
      return Error{fmt::format("{} must be a {}", key, option->boolean ? "boolean" : "string")};
    }
    settings.set_unless_given(*option, value.is_string() ? value.str() : value.dump());
  }
  if (settings[kApiVersion] == kApiVersion.fallback) return {};
  return Error{
      fmt::format("unsupported apiVersion {}; expected {}", quote(settings[kApiVersion]), kApiVersion.fallback)};
}

Result<Unit> parse_unit(const std::string& mode, const std::string& group_by) {
  if (mode != "grouped" && mode != "individual") {
    return Error{fmt::format("the CPU device mode must be grouped or individual, not {}", quote(mode))};
  }
  const std::map<std::string, Unit> groups{
      {"numanode", Unit::NumaNode}, {"socket", Unit::Socket}, {"machine", Unit::Machine}};
  if (!groups.contains(group_by)) {
    return Error{fmt::format("devices are grouped by numanode, socket or machine, not by {}", quote(group_by))};
  }
  return mode == "individual" ? Unit::Cpu : groups.at(group_by);
}

Result<int> parse_port(const std::string& address) {
  const auto colon = address.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  if (port && *port >= 0 && *port <= 65535) return static_cast<int>(*port);
  return Error{fmt::format("--bind-address must read [HOST]:PORT, not {}", quote(address))};
}

Result<> check_kubelet_root(const std::string& root) {
  if (!root.starts_with('/'))
    return Error{fmt::format("--kubelet-root-dir must be an absolute path, not {}", quote(root))};
  const std::string socket = plugin::DriverOptions{std::string(kDriverName), root}.registration_socket();
  if (socket.size() <= kLongestSocketPath) return {};
  return Error{fmt::format("--kubelet-root-dir is too long: {} exceeds {} bytes", socket, kLongestSocketPath)};
}

}  // namespace

Result<Config> load_config(const std::vector<std::string>& args, const Files& files) {
  auto flags = read_flags(args);
  if (!flags) return flags.error();
  Settings& settings = *flags;
  if (const std::string path = settings[kConfigFile]; !path.empty()) {
    const auto read = read_config_file(files, path, settings);
    if (!read) return Error{fmt::format("config file {}: {}", path, read.error().message)};
  }

  const auto unit = parse_unit(settings[kMode], settings[kGroupBy]);
  if (!unit) return unit.error();
  const auto reserved = CpuSet::parse(settings[kReserved]);
  if (!reserved) return Error{"reserved CPUs: " + reserved.error().message};
  const auto port = parse_port(settings[kBindAddress]);
  if (!port) return port.error();
  if (auto root = check_kubelet_root(settings[kRootDirectory]); !root) return root.error();
  return Config{.unit = *unit,
                .reserved = *reserved,
                .hostname_override = settings[kHostname],
                .sysfs_overlay = settings[kOverlay],
                .kubeconfig = settings[kKubeconfig],
                .bind_address = settings[kBindAddress],
                .port = *port,
                .kubelet_root = settings[kRootDirectory],
                .expose_pcie_roots = settings[kPcieRoots] == "true",
                .publish_node_allocatable = settings[kNodeAllocatable] == "true"};
}

}  // namespace fauxlet::drivers::cpu
