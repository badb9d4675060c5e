#include "src/wire/kube/api_access.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::wire {

namespace {

constexpr std::string_view kServiceAccountFolder = "/var/run/secrets/kubernetes.io/serviceaccount";

/// A part of a kubeconfig, which knows where it was written.
struct Section {
  Section operator[](std::string_view key) const { return {file, value[key], &layout->member(key)}; }
  Error error(std::string message) const { return YamlError{layout->value, std::move(message)}.in_file(file); }
  /// Relative to the kubeconfig's folder.
  std::string path() const { return (std::filesystem::path(file).parent_path() / value.str()).string(); }

  std::string file;
  Json value;
  const Layout* layout = nullptr;
};

/// Throws Error.
class Kubeconfig {
 public:
  Kubeconfig(const Files& files, std::string_view paths) : files_(files), paths_(paths) {
    std::optional<Error> unread;
    for (const std::string& path : split(paths, ':')) {
      if (path.empty()) continue;
      const Result<std::string> text = files.read(path);
      if (!text && files.type(path) != FileType::Missing) throw text.error();
      if (!text && !unread) unread = text.error();
      if (text) add(path, *text);
    }
    if (documents_.empty()) throw unread.value_or(Error{fmt::format("the kubeconfig {} is empty", quote(paths))});
  }

  ApiAccess access(std::string context_name) const {
    for (const auto& [file, document] : documents_) {
      if (context_name.empty()) context_name = text(Section{file, document.value, &document.layout}["current-context"]);
    }
    if (context_name.empty()) throw Error{paths_ + " has no current-context; choose one with --context"};
    const Section context = named("context", context_name);
    ApiAccess access;
    if (!text(context["namespace"]).empty()) access.ns = text(context["namespace"]);
    read_cluster(named("cluster", text(context["cluster"])), access);
    // As in kubectl, credentials never go over plain HTTP.
    if (access.server.scheme == "https" && !text(context["user"]).empty()) {
      read_user(named("user", text(context["user"])), access);
    }
    return access;
  }

 private:
  void add(const std::string& path, std::string_view text) {
    auto parsed = parse_yaml_stream(text, Positions::Keep);
    if (!parsed) throw parsed.error().in_file(path);
    if (parsed->empty()) return;
    const Json& config = parsed->front().value;
    if (!config.is_map() || (config.has("kind") && config["kind"] != "Config")) throw Error{path + " is no kubeconfig"};
    documents_.emplace_back(path, std::move(parsed->front()));
  }

  Section named(const std::string& kind, const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& [file, document] : documents_) {
      const Section list = Section{file, document.value, &document.layout}[kind + "s"];
      for (std::size_t index = 0; index < list.value.items().size(); ++index) {
        const Section entry{file, list.value.item(index), &list.layout->item(index)};
        if (text(entry["name"]) == name) return entry[kind];
        names.push_back(text(entry["name"]));
      }
    }
    const std::string hint = names.empty() ? "" : "; the nearest is " + quote(nearest(name, names));
    throw Error{fmt::format("{} has no {} {}{}", paths_, kind, quote(name), hint)};
  }

  static const std::string& text(const Section& section) {
    if (section.value.is_null() || section.value.is_string()) return section.value.str();
    throw section.error(fmt::format("expected a string, not this {}", section.value.type_name()));
  }

  static void refuse_unsupported(const Section& section, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (section.value[key].empty()) continue;
      throw section[key].error(fmt::format(
          "{} is not supported; use a token or a client certificate, or point a kubeconfig at `kubectl proxy`", key));
    }
  }

  /// From `KEY-data`, or else from the file that `KEY` names.
  std::string content(const Section& section, const std::string& key) const {
    if (const Section data = section[key + "-data"]; !text(data).empty()) {
      auto decoded = decode_base64(replace_all(text(data), "\n", ""));
      if (!decoded) throw data.error(key + "-data is not base64");
      return std::move(*decoded);
    }
    return text(section[key]).empty() ? "" : file_named_by(section[key]);
  }

  std::string file_named_by(const Section& section) const {
    auto read = files_.read(section.path());
    if (!read) throw section.error(read.error().message);
    if (trim(*read).empty()) throw section.error(section.path() + " is empty");
    return std::move(*read);
  }

  void read_cluster(const Section& cluster, ApiAccess& access) const {
    refuse_unsupported(cluster, {"proxy-url"});
    if (text(cluster["server"]).empty()) throw cluster.error("this cluster has no server");
    auto server = http::parse_url(text(cluster["server"]));
    if (!server) throw cluster["server"].error(server.error().message);
    access.server = std::move(*server);
    access.tls.authority = content(cluster, "certificate-authority");
    access.tls.server_name = text(cluster["tls-server-name"]);
    const Section skip = cluster["insecure-skip-tls-verify"];
    if (!skip.value.is_null() && !skip.value.is_bool()) throw skip.error("expected true or false");
    access.tls.skip_verify = skip.value.boolean();
    if (access.tls.skip_verify && !access.tls.authority.empty()) {
      throw skip.error("a certificate authority and insecure-skip-tls-verify exclude each other");
    }
  }

  void read_user(const Section& user, ApiAccess& access) const {
    refuse_unsupported(user, {"exec", "auth-provider", "username", "password", "as-user-extra"});
    access.token = text(user["token"]);
    if (!text(user["tokenFile"]).empty()) {
      access.token_file = user["tokenFile"].path();
      access.token = trim(file_named_by(user["tokenFile"]));
    }
    tls::KeyPair identity{content(user, "client-certificate"), content(user, "client-key")};
    if (identity.certificate.empty() != identity.key.empty()) {
      throw user.error("a client certificate and its key must both be given");
    }
    if (!identity.key.empty()) access.tls.identity = std::move(identity);

    if (!text(user["as"]).empty()) access.impersonation.add("Impersonate-User", text(user["as"]));
    if (!text(user["as-uid"]).empty()) access.impersonation.add("Impersonate-Uid", text(user["as-uid"]));
    for (std::string& group : user.value["as-groups"].strings()) {
      access.impersonation.add("Impersonate-Group", std::move(group));
    }
  }

  const Files& files_;
  std::string paths_;
  std::vector<std::pair<std::string, YamlDocument>> documents_;
};

Result<ApiAccess> access_from_pod(const Files& files, const std::string& host, const std::string& port) {
  const auto server =
      http::parse_url(fmt::format("https://{}:{}", contains(host, ":") ? "[" + host + "]" : host, port));
  if (!server) return Error{"KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT: " + server.error().message};
  ApiAccess access{.server = *server, .token_file = join_path(kServiceAccountFolder, "token")};
  const Result<std::string> token = files.read(access.token_file);
  const Result<std::string> authority = token ? files.read(join_path(kServiceAccountFolder, "ca.crt")) : token;
  if (!authority) return Error{"the pod's service account is not mounted: " + authority.error().message};
  access.token = trim(*token);
  access.tls.authority = *authority;
  access.ns = trim(files.read(join_path(kServiceAccountFolder, "namespace")).value_or(access.ns));
  return access;
}

}  // namespace

Result<ApiAccess> read_kubeconfig(const Files& files, std::string_view paths, std::string_view context) {
  try {
    return Kubeconfig(files, paths).access(std::string(context));
  } catch (const Error& error) {
    return error;
  }
}

Result<ApiAccess> find_api_access(const Files& files, const Environment& environment, std::string_view kubeconfig,
                                  std::string_view context) {
  const auto variable = [&](std::string_view name) {
    const auto found = environment.find(name);
    return found == environment.end() ? std::string() : found->second;
  };
  const std::string paths = kubeconfig.empty() ? variable("KUBECONFIG") : std::string(kubeconfig);
  if (!paths.empty()) return read_kubeconfig(files, paths, context);
  if (!context.empty()) return Error{"--context needs a kubeconfig"};
  const std::string host = variable("KUBERNETES_SERVICE_HOST");
  if (host.empty()) return Error{"this is no pod, so name a kubeconfig with --kubeconfig or KUBECONFIG"};
  return access_from_pod(files, host, variable("KUBERNETES_SERVICE_PORT"));
}

}  // namespace fauxlet::wire
