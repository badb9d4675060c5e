#pragma once

#include <openssl/evp.h>
#include <openssl/x509.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "src/wire/tls/certificates.hpp"

// For this folder's sources only.
namespace fauxlet::wire::tls {

template <auto Free>
struct Freeing {
  void operator()(auto* pointer) const { Free(pointer); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

Owned<BIO, BIO_free> reader_of(std::string_view text);
/// Every PEM reader needs this callback, or OpenSSL may ask the terminal for a password.
int no_password(char* into, int size, int writing, void* data);
Subject subject_named(const X509_NAME* name);

/// The reason that OpenSSL gave last. Empties its list of errors.
std::string last_reason();

/// At least one. `what` names them in an error.
Result<std::vector<Certificate>> read_certificates(std::string_view pem, std::string_view what);

struct Identity {
  std::vector<Certificate> chain;
  Key key;
};

Result<Identity> read_identity(const KeyPair& pair);

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
inline const unsigned char* as_unsigned(const char* bytes) { return reinterpret_cast<const unsigned char*>(bytes); }
// NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
inline unsigned char* as_unsigned(char* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

}  // namespace fauxlet::wire::tls
