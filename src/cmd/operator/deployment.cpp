#include "src/cmd/operator/deployment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fauxlet/controllers/lvm.hpp"
#include "fauxlet/controllers/module.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "fauxlet/kube/object.hpp"
#include "src/wire/tls/certificates.hpp"
#include "src/wire/tls/secrets.hpp"

namespace fauxlet::cmd {

namespace {

using Manifests = std::vector<kube::Object>;

Manifests::iterator first_of_kind(Manifests& manifests, std::string_view kind) {
  return std::ranges::find(manifests, kind, &kube::Object::kind);
}

Json& pod_of(Manifests& manifests) {
  return first_of_kind(manifests, "Deployment")->edit().edit_at({"spec", "template"});
}

Json& manager_of(Manifests& manifests) { return pod_of(manifests).edit_at({"spec", "containers"}).edit_items().at(0); }

void use_image_and_election(Manifests& manifests, const DeploymentOptions& options) {
  // With an election, the new pod may start before the old one ends.
  first_of_kind(manifests, "Deployment")->edit().erase_at({"spec", "strategy"});
  Json& manager = manager_of(manifests).set("image", options.image);
  if (!manager.has("command")) manager.edit("args").push(options.system);
  manager.edit("args").push("--leader-elect");
  for (Json& variable : manager.edit("env").edit_items()) {
    if (variable["name"] == "RELATED_IMAGE_WORKER") variable.set("value", options.image);
  }
}

Manifests ask_cert_manager(Manifests& manifests, const kube::Key& key, const std::string& host) {
  kube::Object issuer({"cert-manager.io", "v1", "issuers", "Issuer"}, key);
  issuer.edit().set_at({"spec", "selfSigned"}, Json::map());
  kube::Object certificate({"cert-manager.io", "v1", "certificates", "Certificate"}, key);
  certificate.edit().set("spec", Json::map({{"secretName", key.name},
                                            {"dnsNames", Json::list({host})},
                                            {"issuerRef", Json::map({{"kind", "Issuer"}, {"name", key.name}})}}));
  first_of_kind(manifests, "ValidatingWebhookConfiguration")
      ->set_annotation("cert-manager.io/inject-ca-from", key.str());
  return {issuer, certificate};
}

/// The authority's key is thrown away, so nothing else can ever be signed with it.
Result<Manifests> make_certificate(Manifests& manifests, const kube::Key& key, const std::string& host) {
  const auto authority = wire::tls::make_authority(key.name + "-ca");
  if (!authority) return authority.error();
  const auto pair = wire::tls::issue(*authority, {.subject = {host}, .hosts = {host}, .lifetime = 24h * 3650});
  if (!pair) return pair.error();
  kube::Object secret(kube::kSecrets, key);
  secret.edit()
      .set("type", "kubernetes.io/tls")
      .set("data", Json::map({{"tls.crt", encode_base64(pair->certificate)}, {"tls.key", encode_base64(pair->key)}}));
  for (Json& hook : first_of_kind(manifests, "ValidatingWebhookConfiguration")->edit().edit("webhooks").edit_items()) {
    hook.set_at({"clientConfig", "caBundle"}, encode_base64(authority->certificate));
  }
  // New pods have the new Secret at once; a kubelet takes a minute to bring it to the old ones.
  pod_of(manifests).set_at({"metadata", "annotations", "checksum/certificate"},
                           wire::tls::encode_hex(wire::tls::sha256(pair->certificate)));
  return Manifests{secret};
}

Result<> secure_webhooks(Manifests& manifests, bool cert_manager) {
  const kube::Key key = first_of_kind(manifests, "Service")->key();
  const std::string host = fmt::format("{}.{}.svc", key.name, key.ns);
  const Result<Manifests> added =
      cert_manager ? ask_cert_manager(manifests, key, host) : make_certificate(manifests, key, host);
  if (!added) return added.error();
  manifests.insert(first_of_kind(manifests, "Deployment"), added->begin(), added->end());
  pod_of(manifests)
      .edit_at({"spec", "volumes"})
      .push(Json::map({{"name", "certificate"}, {"secret", Json::map({{"secretName", key.name}})}}));
  manager_of(manifests)
      .edit("volumeMounts")
      .push(Json::map({{"name", "certificate"}, {"mountPath", kCertificateDirectory}, {"readOnly", true}}));
  return {};
}

}  // namespace

Result<std::string> deployment_manifests(const DeploymentOptions& options) {
  const bool is_module = options.system == "module";
  if (!is_module && options.system != "lvm") return Error{"there are manifests for module and for lvm"};
  if (options.image.empty()) return Error{"--image must name the image that holds fauxlet-operator"};
  if (!is_module && options.cert_manager) return Error{"the LVM operator has no webhook, so it needs no certificate"};

  const System system = is_module ? controllers::module::system() : controllers::lvm::system();
  const auto documents = parse_yaml_stream(system.manifests, Positions::Skip);
  if (!documents) return documents.error().in_file(system.name);
  Manifests manifests;
  for (const YamlDocument& document : *documents) manifests.emplace_back(document.value);
  use_image_and_election(manifests, options);
  if (is_module) {
    if (const Result<> secured = secure_webhooks(manifests, options.cert_manager); !secured) return secured.error();
  }

  const YamlStyle style{.leading_keys = {"apiVersion", "kind", "metadata", "name"}};
  std::vector<std::string> texts;
  for (const kube::Object& manifest : manifests) texts.push_back(to_yaml(manifest.json(), style));
  return join(texts, "---\n");
}

}  // namespace fauxlet::cmd
