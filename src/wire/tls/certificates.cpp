#include "src/wire/tls/certificates.hpp"

#include <fmt/format.h>
#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/tls/openssl.hpp"

namespace fauxlet::wire::tls {

namespace {

bool set_subject(X509* certificate, const Subject& subject) {
  const auto add = [name = X509_get_subject_name(certificate)](int field, const std::string& value) {
    // A fixed string type lifts X.509's bound of 64 characters, which Kubernetes's user names pass.
    return X509_NAME_add_entry_by_NID(name, field, V_ASN1_UTF8STRING, as_unsigned(value.data()),
                                      static_cast<int>(value.size()), -1, 0) == 1;
  };
  return std::ranges::all_of(subject.organizations,
                             [&](const auto& name) { return add(NID_organizationName, name); }) &&
         (subject.common_name.empty() || add(NID_commonName, subject.common_name));
}

bool set_serial_and_times(X509* certificate, const CertificateRequest& request) {
  const time_t now = request.now.time_since_epoch() / 1s;
  const Owned<BIGNUM, BN_free> serial(BN_new());
  return BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
         BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
         ASN1_TIME_set(X509_getm_notBefore(certificate), now - 3600) != nullptr &&
         ASN1_TIME_set(X509_getm_notAfter(certificate), now + request.lifetime / 1s) != nullptr;
}

bool add_extensions(X509* certificate, X509* issuer, const CertificateRequest& request) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const auto add = [&](int kind, const std::string& value) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> made(X509V3_EXT_conf_nid(nullptr, &context, kind, value.c_str()));
    return made && X509_add_ext(certificate, made.get(), -1) == 1;
  };
  std::vector<std::string> names;
  names.reserve(request.hosts.size());
  for (const std::string& host : request.hosts) names.push_back((is_ip_address(host) ? "IP:" : "DNS:") + host);
  const bool authority = request.is_authority;
  return add(NID_basic_constraints, authority ? "critical,CA:TRUE" : "critical,CA:FALSE") &&
         add(NID_key_usage, authority ? "critical,digitalSignature,keyCertSign" : "critical,digitalSignature") &&
         (authority || add(NID_ext_key_usage, "serverAuth,clientAuth")) && add(NID_subject_key_identifier, "hash") &&
         (issuer == certificate || add(NID_authority_key_identifier, "keyid")) &&
         (names.empty() || add(NID_subject_alt_name, join(names, ",")));
}

template <class Write>
std::string written_by(const Write& write) {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  write(memory.get());
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

/// Self-signed without an authority.
Result<KeyPair> make_certificate(const CertificateRequest& request, const Identity* authority) {
  for (const std::string& host : request.hosts) {
    const bool plain = std::ranges::all_of(host, [](char letter) { return letter > ' ' && letter != ','; });
    if (host.empty() || !plain) return Error{quote(host) + " is neither a DNS name nor an IP address"};
  }
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate owned(X509_new());
  X509* certificate = owned.get();
  X509* issuer = authority != nullptr ? authority->chain.front().get() : certificate;
  EVP_PKEY* signer = authority != nullptr ? authority->key.get() : key.get();
  const bool made = key && X509_set_version(certificate, X509_VERSION_3) == 1 &&
                    set_serial_and_times(certificate, request) && set_subject(certificate, request.subject) &&
                    X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1 &&
                    X509_set_pubkey(certificate, key.get()) == 1 && add_extensions(certificate, issuer, request) &&
                    X509_sign(certificate, signer, EVP_sha256()) > 0;
  if (!made) {
    return Error{
        fmt::format("cannot make a certificate for {}: {}", quote(request.subject.common_name), last_reason())};
  }
  return KeyPair{.certificate = written_by([&](BIO* into) { PEM_write_bio_X509(into, certificate); }),
                 .key = written_by([&](BIO* into) {
                   PEM_write_bio_PrivateKey(into, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
                 })};
}

}  // namespace

Result<KeyPair> self_sign(const CertificateRequest& request) { return make_certificate(request, nullptr); }

Result<KeyPair> issue(const KeyPair& authority, const CertificateRequest& request) {
  const auto signer = read_identity(authority);
  if (!signer) return Error{"the certificate authority cannot sign: " + signer.error().message};
  return make_certificate(request, &*signer);
}

Result<KeyPair> make_authority(std::string common_name) {
  return self_sign({.subject = {.common_name = std::move(common_name)}, .lifetime = 24h * 3650, .is_authority = true});
}

}  // namespace fauxlet::wire::tls
