#include "fakes/certmanager/issuing.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "src/wire/tls/certificates.hpp"

namespace fauxlet::fakes::certmanager {
namespace {

using kube::Key;
using kube::Object;
using kube::Outcome;

constexpr const char* kGroup = "cert-manager.io";
/// Where a ClusterIssuer's Secret is.
constexpr const char* kOwnNamespace = "cert-manager";
constexpr const char* kCertificateName = "cert-manager.io/certificate-name";
/// A digest of the spec that the Secret was made for.
constexpr const char* kIssuedFor = "fauxlet.dev/issued-for";

std::string digest_of(const Object& certificate) { return fmt::format("{:x}", stable_hash(certificate.spec().dump())); }

std::string entry_of(const Object& secret, std::string_view name) {
  return decode_base64(secret.json()["data"][name].str()).value_or("");
}

bool has_key_pair(const Object& secret) {
  return !entry_of(secret, "tls.crt").empty() && !entry_of(secret, "tls.key").empty();
}

Result<wire::tls::CertificateRequest> request_for(const Json& spec, Time now) {
  wire::tls::CertificateRequest request{
      .subject = {spec["commonName"].str(), spec["subject"]["organizations"].strings()},
      .hosts = spec["dnsNames"].strings(),
      .is_authority = spec["isCA"].boolean(),
      .now = now};
  for (const std::string& address : spec["ipAddresses"].strings()) request.hosts.push_back(address);
  if (request.subject.common_name.empty() && request.hosts.empty())
    return Error{"at least one of commonName, dnsNames and ipAddresses must be set"};
  // X.509 wants an issuer to have a name, and a self-signed certificate is its own.
  if (request.subject.common_name.empty()) request.subject.common_name = request.hosts.front();
  const Result<Duration> lifetime = parse_duration(spec.has("duration") ? spec["duration"].str() : "2160h");
  if (!lifetime) return lifetime.error();
  request.lifetime = *lifetime;
  return request;
}

/// The entries of a TLS Secret.
Result<Json> sign(const wire::tls::CertificateRequest& request, const Object& signer) {
  const wire::tls::KeyPair authority{entry_of(signer, "tls.crt"), entry_of(signer, "tls.key")};
  Result<wire::tls::KeyPair> pair = signer ? wire::tls::issue(authority, request) : wire::tls::self_sign(request);
  if (!pair) return pair.error();
  std::string root = entry_of(signer, "ca.crt");
  if (root.empty()) root = signer ? authority.certificate : pair->certificate;
  if (signer && root != authority.certificate) pair->certificate += authority.certificate;
  return Json::map({{"tls.crt", encode_base64(pair->certificate)},
                    {"tls.key", encode_base64(pair->key)},
                    {"ca.crt", encode_base64(root)}});
}

}  // namespace

const kube::Resource& certificates() {
  static const kube::Resource kCertificates{kGroup, "v1", "certificates", "Certificate", true};
  return kCertificates;
}

Issuing::Issuing(Executor& executor, kube::Client& api, kube::Informers& caches)
    : executor_(executor),
      api_(api),
      issuers_(caches.of({kGroup, "v1", "issuers", "Issuer", true})),
      cluster_issuers_(caches.of({kGroup, "v1", "clusterissuers", "ClusterIssuer", false})),
      certificates_(caches.of(certificates())),
      secrets_(caches.of(kube::kSecrets)),
      issuer_queue_(executor, {.name = "issuers"}, [this](const Key& key) { return reconcile_issuer(key); }),
      certificate_queue_(executor, {.name = "certificates"},
                         [this](const Key& key) { return reconcile_certificate(key); }) {
  certificate_queue_.follow(certificates_);
  for (kube::Informer* issuers : {&issuers_, &cluster_issuers_}) {
    issuer_queue_.follow(*issuers);
    issuers->on_change([this](const Object& /*before*/, const Object& /*after*/) { look_again_at_unready(); });
  }
  secrets_.on_change([this](const Object& before, const Object& after) {
    if (!has_key_pair(before) && !has_key_pair(after)) return;
    const std::string& owner = before.annotations()[kCertificateName].str();
    if (!owner.empty()) certificate_queue_.add({before.ns(), owner});
    for (const kube::Informer* issuers : {&issuers_, &cluster_issuers_}) {
      for (const auto& [key, issuer] : issuers->objects()) issuer_queue_.add(key);
    }
    look_again_at_unready();
  });
}

void Issuing::start() {
  issuer_queue_.start();
  certificate_queue_.start();
}

void Issuing::look_again_at_unready() {
  for (const auto& [key, certificate] : certificates_.objects()) {
    if (!certificate.condition_is_true("Ready")) certificate_queue_.add(key);
  }
}

Object Issuing::issuer_at(const Key& key) const { return (key.ns.empty() ? cluster_issuers_ : issuers_).get(key); }

Result<Object> Issuing::signer_of(const Object& issuer) const {
  if (issuer.spec().has("selfSigned")) return Object();
  if (!issuer.spec().has("ca")) return Error{"only selfSigned and ca issuers are modelled"};
  const Key place{issuer.ns().empty() ? kOwnNamespace : issuer.ns(), issuer.spec()["ca"]["secretName"].str()};
  const Object secret = secrets_.get(place);
  if (!has_key_pair(secret)) return Error{fmt::format("there is no key pair in the secret {}", place.str())};
  return secret;
}

Result<Object> Issuing::secret_for(const Object& certificate) const {
  const Json& spec = certificate.spec();
  const Json& reference = spec["issuerRef"];
  const std::string kind = reference["kind"].empty() ? "Issuer" : reference["kind"].str();
  if ((kind != "Issuer" && kind != "ClusterIssuer") || (!reference["group"].empty() && reference["group"] != kGroup))
    return Error{"external issuers are not modelled"};
  const Object issuer = issuer_at({kind == "Issuer" ? certificate.ns() : "", reference["name"].str()});
  if (!issuer) return Error{fmt::format("there is no {} {}", kind, quote(reference["name"].str()))};
  const Result<Object> signer = signer_of(issuer);
  if (!signer) return signer.error();
  const auto request = request_for(spec, executor_.now());
  if (!request) return request.error();
  const Result<Json> data = sign(*request, *signer);
  if (!data) return data.error();

  Object secret(kube::kSecrets, {certificate.ns(), spec["secretName"].str()});
  secret.edit().set("type", "kubernetes.io/tls").set("data", *data);
  for (const auto& [key, value] : spec["secretTemplate"]["labels"].members()) secret.set_label(key, value.str());
  for (const auto& [key, value] : spec["secretTemplate"]["annotations"].members())
    secret.set_annotation(key, value.str());
  secret.set_annotation(kCertificateName, certificate.name());
  secret.set_annotation(kIssuedFor, digest_of(certificate));
  return secret;
}

Task<Outcome> Issuing::reconcile_issuer(Key key) {
  const Object issuer = issuer_at(key);
  if (!issuer) co_return Outcome::done();
  Result<> readiness;
  if (const Result<Object> signer = signer_of(issuer); !signer) readiness = signer.error();
  const kube::Resource& resource = (key.ns.empty() ? cluster_issuers_ : issuers_).resource();
  co_return co_await report(resource, issuer, readiness);
}

Task<Outcome> Issuing::reconcile_certificate(Key key) {
  const Object certificate = certificates_.get(key);
  if (!certificate || certificate.deleting()) co_return Outcome::done();
  // Not from the cache: a second key would not be the one that a pod has just mounted.
  const Key place{key.ns, certificate.spec()["secretName"].str()};
  const kube::ApiResult<Object> read = co_await api_.get(kube::kSecrets, place);
  if (!read && !read.error().not_found()) co_return read.error();
  const Object present = read.value_or(Object());

  Result<> readiness;
  const std::string& owner = present.annotations()[kCertificateName].str();
  if (owner != key.name && certificates_.get({key.ns, owner}).spec()["secretName"] == place.name) {
    readiness = Error{fmt::format("the secret {} belongs to the certificate {}", place.name, owner)};
  } else if (!has_key_pair(present) || present.annotations()[kIssuedFor] != digest_of(certificate)) {
    Result<Object> secret = secret_for(certificate);
    if (secret) {
      // A Secret's type cannot change.
      if (present) secret->edit().set("type", present.json()["type"]);
      const kube::ApiResult<Object> applied = co_await api_.apply(kube::kSecrets, *secret);
      if (!applied) co_return applied.error();
    } else {
      readiness = secret.error();
    }
  }
  co_return co_await report(certificates(), certificate, readiness);
}

Task<Outcome> Issuing::report(const kube::Resource& resource, Object object, Result<> readiness) {
  const Json condition = Json::map({{"type", "Ready"},
                                    {"status", readiness ? "True" : "False"},
                                    {"reason", readiness ? "Ready" : "Pending"},
                                    {"message", readiness ? "" : readiness.error().message},
                                    {"observedGeneration", object.generation()}});
  if (!kube::set_condition(object.edit().edit("status"), condition, executor_.now())) co_return Outcome::done();
  const kube::ApiResult<Object> updated = co_await api_.update_status(resource, object);
  if (!updated && !updated.error().not_found()) co_return updated.error();
  co_return Outcome::done();
}

}  // namespace fauxlet::fakes::certmanager
