#include "src/wire/tls/openssl.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>

namespace fauxlet::wire::tls {

namespace {

std::vector<std::string> name_parts(const X509_NAME* name, int field) {
  std::vector<std::string> parts;
  for (int at = X509_NAME_get_index_by_NID(name, field, -1); at >= 0;
       at = X509_NAME_get_index_by_NID(name, field, at)) {
    unsigned char* text = nullptr;
    const int length = ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(name, at)));
    if (length >= 0) parts.emplace_back(text, text + length);
    OPENSSL_free(text);
  }
  return parts;
}

}  // namespace

Owned<BIO, BIO_free> reader_of(std::string_view text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

int no_password(char* /*into*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Subject subject_named(const X509_NAME* name) {
  const auto common_names = name_parts(name, NID_commonName);
  return {.common_name = common_names.empty() ? "" : common_names.back(),
          .organizations = name_parts(name, NID_organizationName)};
}

std::string last_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "unknown error";
}

Result<std::vector<Certificate>> read_certificates(std::string_view pem, std::string_view what) {
  const auto reader = reader_of(pem);
  std::vector<Certificate> certificates;
  while (X509* read = PEM_read_bio_X509(reader.get(), nullptr, no_password, nullptr)) certificates.emplace_back(read);
  const bool at_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  const std::string reason = last_reason();
  if (!at_end) return Error{fmt::format("{} is damaged: {}", what, reason)};
  if (certificates.empty()) return Error{fmt::format("{} holds no PEM certificate", what)};
  return certificates;
}

Result<Identity> read_identity(const KeyPair& pair) {
  auto chain = read_certificates(pair.certificate, "the certificate");
  if (!chain) return chain.error();
  Key key(PEM_read_bio_PrivateKey(reader_of(pair.key).get(), nullptr, no_password, nullptr));
  const bool matches = key && X509_check_private_key(chain->front().get(), key.get()) == 1;
  ERR_clear_error();
  if (!key) return Error{"the key is not a PEM private key without a password"};
  if (!matches) return Error{"the key does not match the certificate"};
  return Identity{.chain = std::move(*chain), .key = std::move(key)};
}

}  // namespace fauxlet::wire::tls
