#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/cpu_set.hpp"
#include "fauxlet/core/files.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/plugin/registration.hpp"

namespace fauxlet::drivers::cpu {

inline constexpr std::string_view kDriverName = "dra.cpu";

/// What one device stands for.
enum class Unit : std::uint8_t { Cpu, NumaNode, Socket, Machine };

struct Config {
  Unit unit = Unit::NumaNode;
  /// Kept out of the devices and of the shared pool.
  CpuSet reserved;
  std::string hostname_override;
  std::string sysfs_overlay;
  /// For whoever makes the program's API client; empty in a cluster.
  std::string kubeconfig;
  /// The port is the program's to listen on; the address, for whoever makes its ports.
  std::string bind_address = ":8080";
  int port = 8080;
  std::string kubelet_root{plugin::kKubeletRoot};
  bool expose_pcie_roots = false;
  bool publish_node_allocatable = false;
};

/// Defaults, then the file that `--config` names, then the flags.
Result<Config> load_config(const std::vector<std::string>& args, const Files& files);

}  // namespace fauxlet::drivers::cpu
