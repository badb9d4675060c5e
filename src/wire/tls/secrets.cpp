#include "src/wire/tls/secrets.hpp"

#include <absl/strings/escaping.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <stdexcept>

#include "src/wire/tls/openssl.hpp"

namespace fauxlet::wire::tls {

namespace {

std::string digest(const EVP_MD* kind, std::string_view bytes) {
  std::string sum(static_cast<std::size_t>(EVP_MD_get_size(kind)), '\0');
  if (EVP_Digest(bytes.data(), bytes.size(), as_unsigned(sum.data()), nullptr, kind, nullptr) != 1) {
    throw std::runtime_error("cannot make a digest: " + last_reason());
  }
  return sum;
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(as_unsigned(bytes.data()), static_cast<int>(count)) != 1) {
    throw std::runtime_error("the system gives no random bytes: " + last_reason());
  }
  return bytes;
}

std::string random_token() { return encode_base64_url(random_bytes(32)); }

std::string sha1(std::string_view bytes) { return digest(EVP_sha1(), bytes); }
std::string sha256(std::string_view bytes) { return digest(EVP_sha256(), bytes); }

std::string encode_hex(std::string_view bytes) { return absl::BytesToHexString({bytes.data(), bytes.size()}); }

std::string encode_base64_url(std::string_view bytes) {
  return absl::WebSafeBase64Escape({bytes.data(), bytes.size()});
}

}  // namespace fauxlet::wire::tls
