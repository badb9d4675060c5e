#include "src/wire/tls/secrets.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <stdexcept>

#include "fauxlet/core/text.hpp"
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

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  std::string sum(32, '\0');
  if (HMAC(EVP_sha256(), key.empty() ? "" : key.data(), static_cast<int>(key.size()), as_unsigned(bytes.data()),
           bytes.size(), as_unsigned(sum.data()), nullptr) == nullptr) {
    throw std::runtime_error("cannot make an HMAC: " + last_reason());
  }
  return sum;
}

bool same_secret(std::string_view one, std::string_view other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string encode_hex(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::string encode_base64_url(std::string_view bytes) {
  std::string text = encode_base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::optional<std::string> decode_base64_url(std::string_view text) {
  if (text.find_first_of("+/=") != std::string_view::npos) return std::nullopt;
  std::string plain(text);
  std::ranges::replace(plain, '-', '+');
  std::ranges::replace(plain, '_', '/');
  plain.append((4 - (plain.size() % 4)) % 4, '=');
  return decode_base64(plain);
}

}  // namespace fauxlet::wire::tls
