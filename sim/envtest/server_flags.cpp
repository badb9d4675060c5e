#include "sim/envtest/server_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "fakes/apiserver/served.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::string_view kOwnerPlugin = "OwnerReferencesPermissionEnforcement";

/// Those that kube-apiserver runs unless it is told otherwise.
constexpr std::string_view kDefaultPlugins[] = {"CertificateApproval",
                                                "CertificateSigning",
                                                "CertificateSubjectRestriction",
                                                "ClusterTrustBundleAttest",
                                                "DefaultIngressClass",
                                                "DefaultStorageClass",
                                                "DefaultTolerationSeconds",
                                                "LimitRanger",
                                                "MutatingAdmissionPolicy",
                                                "MutatingAdmissionWebhook",
                                                "NamespaceLifecycle",
                                                "PersistentVolumeClaimResize",
                                                "PodSecurity",
                                                "PodTopologyLabels",
                                                "Priority",
                                                "ResourceQuota",
                                                "RuntimeClass",
                                                "ServiceAccount",
                                                "StorageObjectInUseProtection",
                                                "TaintNodesByCondition",
                                                "ValidatingAdmissionPolicy",
                                                "ValidatingAdmissionWebhook"};

/// These tune logging, storage or load, and change no answer.
constexpr std::string_view kIgnoredFlags[] = {"advertise-address",
                                              "contention-profiling",
                                              "default-watch-cache-size",
                                              "delete-collection-workers",
                                              "enable-priority-and-fairness",
                                              "endpoint-reconciler-type",
                                              "etcd-compaction-interval",
                                              "etcd-prefix",
                                              "etcd-servers",
                                              "external-hostname",
                                              "goaway-chance",
                                              "logging-format",
                                              "max-mutating-requests-inflight",
                                              "max-requests-inflight",
                                              "min-request-timeout",
                                              "profiling",
                                              "request-timeout",
                                              "service-account-key-file",
                                              "service-account-signing-key-file",
                                              "shutdown-delay-duration",
                                              "shutdown-watch-termination-grace-period",
                                              "storage-backend",
                                              "storage-media-type",
                                              "v",
                                              "vmodule",
                                              "watch-cache",
                                              "watch-cache-sizes"};

bool is_default_plugin(std::string_view name) { return std::ranges::count(kDefaultPlugins, name) > 0; }

Result<bool> read_switch(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word == "true" || word == "t" || word == "1") return true;
  if (word == "false" || word == "f" || word == "0") return false;
  return Error{quote(text) + " is neither true nor false"};
}

Result<std::int64_t> read_port(std::string_view text) {
  const std::int64_t port = parse_integer(text).value_or(0);
  if (port < 1 || port > 65535) return Error{quote(text) + " is no port"};
  return port;
}

/// Calls `set` with the name and the value of each "NAME=BOOL".
template <class Set>
Result<> set_each(const std::string& list, const Set& set) {
  for (const std::string& entry : split(list, ',')) {
    if (trim(entry).empty()) continue;
    const std::size_t equals = entry.find('=');
    const Result<bool> on = equals == std::string::npos ? true : read_switch(entry.substr(equals + 1));
    if (!on) return on.error();
    if (Result<> taken = set(std::string(trim(entry.substr(0, equals))), *on); !taken) return taken;
  }
  return {};
}

Result<> set_api(fakes::Features& features, const std::string& api, bool served) {
  if (served && (api == "api/ga" || api.ends_with("/v1") || api == "v1" || api == "autoscaling/v2")) return {};
  const bool is_stage = api == "api/alpha" || api == "api/beta";
  if (!is_stage && (api != "api/all" || !served)) return features.set_served(api, served);
  for (const fakes::apiserver::Served& kind : fakes::apiserver::builtin_resources(features.minor_version())) {
    const std::string& version = kind.resource.version;
    const char* const stage = contains(version, "alpha")  ? "api/alpha"
                              : contains(version, "beta") ? "api/beta"
                                                          : nullptr;
    if (stage == nullptr || (is_stage && api != stage)) continue;
    if (Result<> taken = features.set_served(kind.resource.api_version(), served); !taken) return taken;
  }
  return {};
}

Result<> set_service_range(ServerFlags& flags, const std::string& text) {
  const auto range = fakes::apiserver::IpRange::parse(text);
  if (!range || range->address.is_v6 || range->prefix > 30)
    return Error{"only one IPv4 range of at least /30 is modelled"};
  flags.settings.service_range = *range;
  return {};
}

Result<> set_node_ports(ServerFlags& flags, const std::string& text) {
  const std::size_t dash = text.find('-');
  const Result<std::int64_t> first = read_port(text.substr(0, dash));
  const Result<std::int64_t> last = read_port(text.substr(dash + 1));
  if (!first || !last || *first > *last) return Error{"it takes a range such as 30000-32767"};
  flags.settings.first_node_port = *first;
  flags.settings.last_node_port = *last;
  return {};
}

Result<> set_authorization(ServerFlags& flags, const std::string& text) {
  const std::vector<std::string> modes = split(text, ',');
  for (const std::string& mode : modes) {
    if (mode != "RBAC" && mode != "Node" && mode != "AlwaysAllow")
      return Error{fmt::format("the mode {} is not modelled", mode)};
  }
  flags.allows_everyone = flags.allows_everyone || std::ranges::count(modes, "AlwaysAllow") > 0;
  return {};
}

Result<> disable_plugins(ServerFlags& flags, const std::string& list) {
  for (const std::string& name : split(list, ',')) {
    if (!is_default_plugin(name) && name != kOwnerPlugin)
      return Error{fmt::format("the plugin {} is not modelled", name)};
    flags.settings.disabled_plugins.insert(name);
  }
  return {};
}

Result<> enable_plugins(ServerFlags& flags, const std::string& list) {
  for (const std::string& name : split(list, ',')) {
    if (!is_default_plugin(name) && name != kOwnerPlugin)
      return Error{fmt::format("the plugin {} is not modelled", name)};
    if (!flags.settings.runs_plugin(name)) return Error{fmt::format("--disable-admission-plugins names {} too", name)};
    if (name == kOwnerPlugin) flags.settings.guards_owner_references = true;
  }
  return {};
}

template <std::string ServerFlags::* Member>
Result<> set_text(ServerFlags& flags, const std::string& text) {
  flags.*Member = text;
  return {};
}

Result<> must_be_on(ServerFlags& /*flags*/, const std::string& text) {
  return read_switch(text).value_or(false) ? Result<>() : Error{"only true is modelled"};
}

struct KnownFlag {
  std::string_view name;
  Result<> (*set)(ServerFlags&, const std::string& value);
};

/// They take effect in this order.
constexpr KnownFlag kKnownFlags[] = {
    {"allow-privileged", must_be_on},
    {"anonymous-auth", must_be_on},
    {"authorization-mode", set_authorization},
    {"bind-address",
     [](ServerFlags& flags, const std::string& text) -> Result<> {
       flags.address = text;
       return wire::is_ip_address(text) ? Result<>() : Error{"it takes an IP address"};
     }},
    {"cert-dir",
     [](ServerFlags& flags, const std::string& folder) -> Result<> {
       flags.certificate_file = folder + "/apiserver.crt";
       flags.key_file = folder + "/apiserver.key";
       return {};
     }},
    {"client-ca-file", set_text<&ServerFlags::client_authority_file>},
    {"disable-admission-plugins", disable_plugins},
    {"enable-admission-plugins", enable_plugins},
    {"enable-garbage-collector", must_be_on},
    {"feature-gates",
     [](ServerFlags& flags, const std::string& list) {
       return set_each(list, [&](const std::string& gate, bool on) { return flags.features.set(gate, on); });
     }},
    {"runtime-config",
     [](ServerFlags& flags, const std::string& list) {
       return set_each(list, [&](const std::string& api, bool on) { return set_api(flags.features, api, on); });
     }},
    {"secure-port",
     [](ServerFlags& flags, const std::string& text) -> Result<> {
       const Result<std::int64_t> port = read_port(text);
       flags.port = static_cast<int>(port.value_or(0));
       return port ? Result<>() : port.error();
     }},
    {"service-account-issuer",
     [](ServerFlags& flags, const std::string& text) -> Result<> {
       flags.settings.token_issuer = text;
       return {};
     }},
    {"service-cluster-ip-range", set_service_range},
    {"service-node-port-range", set_node_ports},
    {"tls-cert-file", set_text<&ServerFlags::certificate_file>},
    {"tls-private-key-file", set_text<&ServerFlags::key_file>},
};

}  // namespace

Result<std::vector<Flag>> split_flags(const std::vector<std::string>& words) {
  std::vector<Flag> flags;
  bool awaits_value = false;
  for (const std::string& word : words) {
    const std::size_t start = word.find_first_not_of('-');
    if (start == std::string::npos) continue;
    if (start == 0) {
      if (!std::exchange(awaits_value, false)) return Error{quote(word) + " is no flag"};
      flags.back().value = word;
      continue;
    }
    const std::size_t equals = word.find('=');
    awaits_value = equals == std::string::npos;
    flags.push_back({word.substr(start, equals - start), awaits_value ? "true" : word.substr(equals + 1)});
  }
  return flags;
}

Result<ServerFlags> read_server_flags(const std::vector<Flag>& flags, const fakes::Features& features) {
  for (const Flag& flag : flags) {
    if (std::ranges::count(kKnownFlags, flag.name, &KnownFlag::name) + std::ranges::count(kIgnoredFlags, flag.name) ==
        0)
      return Error{fmt::format("fauxlet cannot honour --{}; --help lists the flags that it takes", flag.name)};
  }
  ServerFlags read{.features = features};
  for (const KnownFlag& known : kKnownFlags) {
    for (const Flag& flag : flags) {
      if (flag.name != known.name) continue;
      if (const Result<> taken = known.set(read, flag.value); !taken)
        return Error{fmt::format("fauxlet cannot honour --{}={}: {}", flag.name, flag.value, taken.error().message)};
    }
  }
  if (const Result<> agree = read.features.check(); !agree) return agree.error();
  if (read.certificate_file.empty() || read.key_file.empty())
    return Error{"fauxlet needs --cert-dir, or --tls-cert-file and --tls-private-key-file"};
  return read;
}

std::string server_help() {
  std::string help = "This is fauxlet, standing in for kube-apiserver.\n\nIt honours:\n";
  for (const KnownFlag& known : kKnownFlags) help += fmt::format("  --{}\n", known.name);
  help += "\nIt takes and ignores:\n";
  for (const std::string_view name : kIgnoredFlags) help += fmt::format("  --{}\n", name);
  return help;
}

}  // namespace fauxlet::sim
