#include "src/wire/tls/inspection.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "src/wire/tls/openssl.hpp"

namespace fauxlet::wire::tls {

Result<Subject> read_signing_request(std::string_view pem) {
  const Owned<X509_REQ, X509_REQ_free> request(
      PEM_read_bio_X509_REQ(reader_of(pem).get(), nullptr, no_password, nullptr));
  const bool is_signed = request && X509_REQ_verify(request.get(), X509_REQ_get0_pubkey(request.get())) == 1;
  ERR_clear_error();
  if (!request) return Error{"PEM block type must be CERTIFICATE REQUEST"};
  if (!is_signed) return Error{"the signature does not match the request's key"};
  return subject_named(X509_REQ_get_subject_name(request.get()));
}

Result<> check_certificates(std::string_view pem) {
  const auto read = read_certificates(pem, "the text");
  return read ? Result<>() : read.error();
}

}  // namespace fauxlet::wire::tls
