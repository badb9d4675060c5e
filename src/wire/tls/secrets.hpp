#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Digests are raw bytes. Plain base64 is in fauxlet/core/text.hpp.
namespace fauxlet::wire::tls {

/// From the system's secure source.
std::string random_bytes(std::size_t count);
/// 256 random bits, as text that is safe in a URL or a header.
std::string random_token();

std::string sha1(std::string_view bytes);
std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);
/// Takes a time that does not tell where they differ.
bool same_secret(std::string_view one, std::string_view other);

std::string encode_hex(std::string_view bytes);
/// Without padding, as in a JSON Web Token.
std::string encode_base64_url(std::string_view bytes);
std::optional<std::string> decode_base64_url(std::string_view text);

}  // namespace fauxlet::wire::tls
