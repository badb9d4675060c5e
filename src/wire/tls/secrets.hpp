#pragma once

#include <cstddef>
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

std::string encode_hex(std::string_view bytes);
/// Without padding, as in a JSON Web Token.
std::string encode_base64_url(std::string_view bytes);

}  // namespace fauxlet::wire::tls
