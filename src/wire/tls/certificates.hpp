#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::wire::tls {

/// Both in PEM. The certificate may be followed by its chain.
struct KeyPair {
  std::string certificate;
  std::string key;
};

/// Whom a certificate names. To Kubernetes these are a user and its groups.
struct Subject {
  std::string common_name;
  std::vector<std::string> organizations;
};

/// Keys are P-256. A certificate is good for servers and clients alike, from an hour before `now`.
struct CertificateRequest {
  Subject subject;
  /// DNS names and IP addresses.
  std::vector<std::string> hosts;
  Duration lifetime = 24h * 365;
  bool is_authority = false;
  Time now = std::chrono::system_clock::now();
};

Result<KeyPair> self_sign(const CertificateRequest& request);
Result<KeyPair> issue(const KeyPair& authority, const CertificateRequest& request);
/// A self-signed certificate authority.
Result<KeyPair> make_authority(std::string common_name);

}  // namespace fauxlet::wire::tls
