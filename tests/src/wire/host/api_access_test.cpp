#include "src/wire/kube/api_access.hpp"

#include <gmock/gmock.h>

#include "fakes/host/disk.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

struct Access : testing::Test {
  void put(std::string_view path, std::string content) { must(write_atomically(disk, path, std::move(content))); }

  Result<ApiAccess> read_with(const std::string& cluster, const std::string& user) {
    put("/k/config",
        "current-context: here\ncontexts: [{name: here, context: {cluster: c, user: u}}]\n"
        "clusters:\n- name: c\n  cluster: " +
            cluster + "\nusers:\n- name: u\n  user: " + user + "\n");
    return read_kubeconfig(disk, "/k/config", "");
  }

  fakes::host::Disk disk;
};

constexpr const char* kLoopback = "{server: 'https://127.0.0.1:6443'}";

TEST_F(Access, ComesFromDataAndFromFilesBesideTheKubeconfig) {
  put("/k/pki/me.key", "key");
  put("/run/token", "fresh\n");
  const ApiAccess access = must(read_with(
      "{server: 'https://127.0.0.1/k8s', certificate-authority-data: Y2E=, tls-server-name: api}",
      "{token: stale, tokenFile: /run/token, client-certificate-data: Y2VydA==, client-key: pki/me.key, as: ada, "
      "as-groups: [a, b]}"));
  EXPECT_EQ(std::tie(access.server.port, access.server.target, access.ns), std::tuple(443, "/k8s", "default"));
  EXPECT_EQ(std::tie(access.tls.authority, access.tls.server_name), std::tuple("ca", "api"));
  EXPECT_EQ(std::tie(access.token, access.token_file), std::tuple("fresh", "/run/token"));
  const tls::KeyPair identity = access.tls.identity.value_or(tls::KeyPair());
  EXPECT_EQ(identity.certificate + identity.key, "certkey");
  EXPECT_EQ(access.impersonation.get("Impersonate-User"), "ada");
  EXPECT_THAT(access.impersonation.all("Impersonate-Group"), testing::ElementsAre("a", "b"));
}

TEST_F(Access, HasNoCredentialsForPlainHttp) {
  EXPECT_EQ(must(read_with("{server: 'http://127.0.0.1:8001'}", "{token: secret}")).token, "");
}

TEST_F(Access, OfSeveralFilesTheFirstToSayAThingCounts) {
  must(read_with(kLoopback, "{token: second}"));
  put("/k/first",
      "users: [{name: u, user: {token: first}}]\n"
      "contexts: [{name: other, context: {cluster: c, namespace: ml}}]");
  const std::string paths = "/k/missing::/k/first:/k/config";
  EXPECT_EQ(must(read_kubeconfig(disk, paths, "")).token, "first");
  const ApiAccess other = must(find_api_access(disk, {{"KUBECONFIG", paths}}, "", "other"));
  EXPECT_EQ(std::tie(other.ns, other.token), std::tuple("ml", ""));
  EXPECT_EQ(must(find_api_access(disk, {{"KUBECONFIG", paths}}, "/k/config", "")).token, "second");
}

TEST_F(Access, NamesThePlaceAndCauseOfWhatItCannotUse) {
  const std::vector<std::pair<std::string, std::string>> users = {
      {"{exec: {command: aws}}", "/k/config:8:16: exec is not supported; use a token or a client certificate"},
      {"{auth-provider: {name: oidc}}", "auth-provider is not supported"},
      {"{username: ada, password: x}", "username is not supported"},
      {"{token: 123}", "/k/config:8:17: expected a string, not this integer"},
      {"{tokenFile: token}", "open /k/token: no such file or directory"},
      {"{client-key-data: '***'}", "client-key-data is not base64"},
      {"{client-key-data: Y2E=}", "a client certificate and its key must both be given"},
      {"{token: [", "/k/config:9:"}};
  for (const auto& [user, cause] : users) EXPECT_THAT(outcome(read_with(kLoopback, user)), testing::HasSubstr(cause));
  const std::vector<std::pair<std::string, std::string>> clusters = {
      {"{}", "/k/config:5:12: this cluster has no server"},
      {"{server: '127.0.0.1:1'}", "must begin with http:// or https://"},
      {"{server: 'https://127.0.0.1', proxy-url: 'http://127.0.0.1'}", "proxy-url is not supported"},
      {"{server: 'https://127.0.0.1', insecure-skip-tls-verify: 'no'}", "expected true or false"},
      {"{server: 'https://127.0.0.1', insecure-skip-tls-verify: true, certificate-authority-data: Y2E=}", "exclude"}};
  for (const auto& [cluster, cause] : clusters)
    EXPECT_THAT(outcome(read_with(cluster, "{}")), testing::HasSubstr(cause));

  EXPECT_EQ(outcome(read_kubeconfig(disk, "/k/config", "hare")),
            R"(/k/config has no context "hare"; the nearest is "here")");
  EXPECT_EQ(outcome(read_kubeconfig(disk, "/none", "")), "open /none: no such file or directory");
  for (const auto& [text, message] :
       {std::pair("", "the kubeconfig \"/k/x\" is empty"), std::pair("kind: Pod", "/k/x is no kubeconfig"),
        std::pair("{}", "/k/x has no current-context; choose one with --context")}) {
    put("/k/x", text);
    EXPECT_EQ(outcome(read_kubeconfig(disk, "/k/x", "")), message);
  }
}

TEST_F(Access, InAPodIsThatOfItsServiceAccount) {
  const Environment pod = {{"KUBERNETES_SERVICE_HOST", "::1"}, {"KUBERNETES_SERVICE_PORT", "6443"}};
  EXPECT_THAT(outcome(find_api_access(disk, {}, "", "")), testing::StartsWith("this is no pod"));
  EXPECT_THAT(outcome(find_api_access(disk, pod, "", "")), testing::HasSubstr("service account is not mounted"));
  EXPECT_EQ(outcome(find_api_access(disk, pod, "", "here")), "--context needs a kubeconfig");
  const std::string folder = "/var/run/secrets/kubernetes.io/serviceaccount/";
  for (const std::string name : {"token", "ca.crt", "namespace"}) put(folder + name, "my " + name);
  const ApiAccess access = must(find_api_access(disk, pod, "", ""));
  EXPECT_EQ(std::tie(access.server.host, access.server.port, access.token_file, access.tls.authority, access.ns),
            std::tuple("::1", 6443, folder + "token", "my ca.crt", "my namespace"));
}

}  // namespace
}  // namespace fauxlet::wire
