#include "fakes/apiserver/kinds/signing_request.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/tls/inspection.hpp"

namespace fauxlet::fakes::apiserver {

const kube::Resource kSigningRequests{"certificates.k8s.io", "v1", "certificatesigningrequests",
                                      "CertificateSigningRequest", false};

namespace {

const Json& condition_of_request(const Json& request, std::string_view type) {
  return request["status"]["conditions"].item_with("type", type);
}

void date_conditions(Json& request, const Json& old, Time now) {
  edit_each(request.edit("status"), "conditions", [&](Json& condition) {
    const Json& before = condition_of_request(old, condition["type"].str());
    default_if_absent(condition, "lastUpdateTime", format_time(now));
    default_if_absent(condition, "lastTransitionTime",
                      before["status"] == condition["status"] ? before["lastTransitionTime"] : Json(format_time(now)));
  });
}

void check_signer_name(const Part& signer) {
  if (!signer.require()) return;
  if (signer.str() == "kubernetes.io/legacy-unknown")
    return signer.invalid("the legacy signerName is not allowed via this API version");
  const std::vector<std::string> parts = split(signer.str(), '/');
  if (parts.size() != 2)
    return signer.invalid("must be a fully qualified domain and path of the form 'example.com/signer-name'");
  signer.at_most_bytes(571);
  if (signer.must_be(formats::dns_subdomain, parts.front()) && !contains(parts.front(), "."))
    signer.invalid(parts.front(), "should be a domain with at least two segments separated by dots");
  for (const std::string& label : split(parts.front(), '.')) signer.must_be(formats::dns_label, label);
  if (parts.back().empty()) signer.must_be(formats::dns_subdomain, "");
  for (const std::string& segment : split(parts.back(), '.')) signer.must_be(formats::dns_subdomain, segment);
}

void check_request_conditions(const Part& conditions, const Json& old) {
  conditions.unique("type");
  for (const Part condition : conditions.items()) {
    condition["type"].require();
    if (is_one_of(condition["type"].str(), {"Approved", "Denied", "Failed"})) {
      condition["status"].require_one_of({"True"});
    } else {
      condition["status"].require_one_of({"False", "True", "Unknown"});
    }
  }
  const auto has = [&](std::string_view type) { return !conditions.json().item_with("type", type).is_null(); };
  if (has("Approved") && has("Denied"))
    conditions.invalid("Denied", "Approved and Denied conditions are mutually exclusive");
  for (const std::string_view type : {"Approved", "Denied", "Failed"}) {
    if (!has(type) && !condition_of_request(old, type).is_null())
      conditions.forbidden("updates may not remove a condition of type " + quote(type));
  }
}

class SigningRequestRules final : public StandardRules {
 public:
  SigningRequestRules()
      : StandardRules({.name_format = formats::path_segment, .selectable_fields = {"spec.signerName"}}) {}

  void prepare_status_update(Json& request, const Json& old, WriteContext& context) const override {
    // Only the subresource `approval` may change a decision.
    edit_each(request.edit("status"), "conditions", [&](Json& condition) {
      const Json& before = condition_of_request(old, condition["type"].str());
      if (is_one_of(before["type"].str(), {"Approved", "Denied"})) condition = before;
    });
    date_conditions(request, old, context.executor().now());
  }

 private:
  void prepare(Json& request, const Json& old, WriteContext& /*context*/) const override {
    if (!old.is_null()) copy_member(request, old, "spec");
  }

  void check(const Part& request, const Json& old, WriteContext& /*context*/) const override {
    if (!old.is_null()) return;
    const Part spec = request["spec"];
    const auto subject = wire::tls::read_signing_request(decode_base64(spec["request"].str()).value_or(""));
    if (!subject) spec["request"].invalid(subject.error().message);
    const Part usages = spec["usages"];
    usages.require();
    usages.unique();
    for (const Part usage : usages.items()) {
      usage.one_of({"any",
                    "cert sign",
                    "client auth",
                    "code signing",
                    "content commitment",
                    "crl sign",
                    "data encipherment",
                    "decipher only",
                    "digital signature",
                    "email protection",
                    "encipher only",
                    "ipsec end system",
                    "ipsec tunnel",
                    "ipsec user",
                    "key agreement",
                    "key encipherment",
                    "microsoft sgc",
                    "netscape sgc",
                    "ocsp signing",
                    "s/mime",
                    "server auth",
                    "signing",
                    "timestamping"});
    }
    check_signer_name(spec["signerName"]);
    if (const Part seconds = spec["expirationSeconds"]; seconds.present() && seconds.integer() < 600)
      seconds.invalid("may not specify a duration less than 600 seconds (10 minutes)");
  }

  void check_status(const Part& request, const Json& old, WriteContext& /*context*/) const override {
    const Part conditions = request["status"]["conditions"];
    check_request_conditions(conditions, old);
    for (const std::string_view type : {"Approved", "Denied"}) {
      if (condition_of_request(old, type).is_null() && !condition_of_request(request.json(), type).is_null())
        conditions.forbidden("updates may not add a condition of type " + quote(type));
    }
    const Part certificate = request["status"]["certificate"];
    if (certificate.json() == old["status"]["certificate"]) return;
    if (old["status"].has("certificate")) certificate.forbidden("updates may not modify existing certificate content");
    if (certificate.empty()) return;
    if (const Result<> read = wire::tls::check_certificates(decode_base64(certificate.str()).value_or("")); !read)
      certificate.invalid("<certificate data>", read.error().message);
  }
};

}  // namespace

Json with_approval_of(const Json& written, const Json& old, Time now) {
  Json request = old;
  copy_member(request, written, "metadata");
  copy_member(request.edit("status"), written["status"], "conditions");
  date_conditions(request, old, now);
  return request;
}

void validate_approval(const Json& request, const Json& old, FieldErrors& errors) {
  const Part root(request, errors);
  check_metadata(root["metadata"], old["metadata"], formats::path_segment);
  check_request_conditions(root["status"]["conditions"], old);
}

const KindRules& signing_request_rules() {
  static const SigningRequestRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
