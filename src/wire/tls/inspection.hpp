#pragma once

#include <string_view>

#include "fauxlet/core/result.hpp"
#include "src/wire/tls/certificates.hpp"

namespace fauxlet::wire::tls {

/// Whom a PEM request for a certificate names. Fails unless it is signed by its own key.
Result<Subject> read_signing_request(std::string_view pem);
/// Fails unless the text holds at least one PEM certificate, and none that is damaged.
Result<> check_certificates(std::string_view pem);

}  // namespace fauxlet::wire::tls
