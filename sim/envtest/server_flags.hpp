#pragma once

#include <string>
#include <vector>

#include "fakes/apiserver/settings.hpp"
#include "fakes/platform/features.hpp"

namespace fauxlet::sim {

/// What the flags of kube-apiserver ask for.
struct ServerFlags {
  fakes::Features features;
  fakes::apiserver::Settings settings;
  std::string address = "127.0.0.1";
  int port = 6443;
  std::string certificate_file;
  std::string key_file;
  std::string client_authority_file;
  bool allows_everyone = false;
};

struct Flag {
  /// Without its dashes.
  std::string name;
  std::string value;
};

/// Takes `--name=value` and `--name value`. A flag without a value has the value "true".
Result<std::vector<Flag>> split_flags(const std::vector<std::string>& words);
/// Refuses by name a flag, or a value of it, that fauxlet cannot honour. `features` are those before the flags.
Result<ServerFlags> read_server_flags(const std::vector<Flag>& flags, const fakes::Features& features);
/// One flag a line, which is how envtest learns what it may pass.
std::string server_help();

}  // namespace fauxlet::sim
