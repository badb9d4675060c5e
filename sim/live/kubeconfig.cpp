#include "sim/live/kubeconfig.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/input/files.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {
namespace {

constexpr const char* kEntryName = "fauxlet";
/// An extension, because kubectl keeps those when it edits the file, and drops comments.
constexpr const char* kMark = "fauxlet.dev/temporary";

Json kubeconfig_for(const Access& access) {
  const auto named = [](const char* key, Json value) {
    return Json::list({Json::map({{"name", kEntryName}, {key, std::move(value)}})});
  };
  const Json mark = Json::map({{"name", kMark}, {"extension", Json::map({{"writtenBy", "fauxlet serve"}})}});
  Json cluster = Json::map({{"server", access.server},
                            {"certificate-authority-data", encode_base64(access.authority)},
                            {"extensions", Json::list({mark})}});
  if (!access.server_name.empty()) cluster.set("tls-server-name", access.server_name);
  // Without a namespace, a client that runs in a pod would take that pod's.
  const Json context = Json::map({{"cluster", kEntryName}, {"user", kEntryName}, {"namespace", "default"}});
  return Json::map({{"apiVersion", "v1"},
                    {"kind", "Config"},
                    {"current-context", kEntryName},
                    {"clusters", named("cluster", cluster)},
                    {"users", named("user", Json::map({{"token", access.token}}))},
                    {"contexts", named("context", context)}});
}

/// Null unless the file is one of ours to which nobody has added a cluster or a user.
Json own_kubeconfig_at(const std::string& path) {
  const Json config = parse_yaml(read_file(path, 1).value_or("")).value_or(Json());
  const Json& cluster = config["clusters"].item(0)["cluster"];
  const bool own = config["clusters"].size() == 1 && config["users"].size() == 1 &&
                   config["users"].item(0)["name"] == kEntryName &&
                   !cluster["extensions"].item_with("name", kMark).is_null();
  return own ? config : Json();
}

/// The file that the path stands for, if it may be replaced.
Result<std::string> replaceable(const std::string& path) {
  std::error_code error;
  std::string real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) return wire::system_error("cannot be written", error.value());
  struct stat file{};
  if (::lstat(real.c_str(), &file) != 0) {
    if (errno == ENOENT) return real;
    return wire::system_error("cannot be written");
  }
  if (!S_ISREG(file.st_mode)) return Error{"cannot be written: it is not a regular file"};
  if (file.st_size == 0 || !own_kubeconfig_at(real).is_null()) return real;
  return Error{"fauxlet did not write this file, or not all of it, and will not replace it; choose another path"};
}

/// Gives the path of a new file beside `real`.
Result<std::string> write_aside(const std::string& real, std::string_view content) {
  std::string aside = std::filesystem::path(real).parent_path() / ".fauxlet-XXXXXX";
  const wire::Descriptor file(::mkostemp(aside.data(), O_CLOEXEC));
  if (!file) return wire::system_error("cannot be written");
  if (::write(file.get(), content.data(), content.size()) == std::ssize(content)) return aside;
  ::unlink(aside.c_str());
  return wire::system_error("cannot be written", ENOSPC);
}

}  // namespace

Result<> clear_for_kubeconfig(const std::string& path) {
  const Result<std::string> real = replaceable(path);
  if (!real) return real.error();
  const Result<std::string> trial = write_aside(*real, "");
  if (!trial) return trial.error();
  ::unlink(trial->c_str());
  if (::unlink(real->c_str()) != 0 && errno != ENOENT) return wire::system_error("cannot be replaced");
  return {};
}

Result<> write_kubeconfig(const std::string& path, const Access& access) {
  const Result<std::string> real = replaceable(path);
  if (!real) return real.error();
  const Result<std::string> aside = write_aside(*real, to_yaml(kubeconfig_for(access)));
  if (!aside) return aside.error();
  if (std::rename(aside->c_str(), real->c_str()) == 0) return {};
  const Error error = wire::system_error("cannot be written");
  ::unlink(aside->c_str());
  return error;
}

void remove_kubeconfig(const std::string& path, const Access& access) {
  const Result<std::string> real = replaceable(path);
  if (real && own_kubeconfig_at(*real)["users"].item(0)["user"]["token"] == access.token) ::unlink(real->c_str());
}

}  // namespace fauxlet::sim
