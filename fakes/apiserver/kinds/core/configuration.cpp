#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::size_t kMaxDataBytes = std::size_t{1024} * 1024;

std::size_t decoded_size(std::string_view base64) { return (base64.find_last_not_of('=') + 1) * 3 / 4; }

enum class Encoding : bool { Text, Base64 };

// Returns the size of the values.
std::size_t check_data_keys(const Part& data, Encoding encoding) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : data.json().members()) {
    data.entry(key).must_be(formats::config_key, key);
    bytes += encoding == Encoding::Base64 ? decoded_size(value.str()) : value.str().size();
  }
  return bytes;
}

void check_frozen(const Part& object, const Json& old) {
  if (!old["immutable"].boolean()) return;
  for (const std::string_view field : {"immutable", "data", "binaryData"}) {
    if (object.json()[field] != old[field]) object[field].forbidden("field is immutable when `immutable` is set");
  }
}

void require_key(const Part& data, std::string_view key) {
  if (!data.has(key)) data.entry(key).required();
}

void require_json_key(const Part& data, std::string_view key) {
  if (!data.has(key)) return require_key(data, key);
  const Result<Json> parsed = parse_json(decode_base64(data.json()[key].str()).value_or(""));
  if (!parsed || !(parsed->is_map() || parsed->is_null()))
    data.entry(key).invalid("<secret contents redacted>", "must be a JSON object");
}

void check_secret_type(const Part& secret) {
  const std::string& type = secret["type"].str();
  const Part data = secret["data"];
  if (type == "kubernetes.io/service-account-token") {
    secret["metadata"]["annotations"].entry("kubernetes.io/service-account.name").require();
  } else if (type == "kubernetes.io/dockercfg") {
    require_json_key(data, ".dockercfg");
  } else if (type == "kubernetes.io/dockerconfigjson") {
    require_json_key(data, ".dockerconfigjson");
  } else if (type == "kubernetes.io/basic-auth" && !data.has("username") && !data.has("password")) {
    require_key(data, "username");
    require_key(data, "password");
  } else if (type == "kubernetes.io/ssh-auth") {
    data.entry("ssh-privatekey").require();
  } else if (type == "kubernetes.io/tls") {
    require_key(data, "tls.crt");
    require_key(data, "tls.key");
  }
}

class ConfigMapRules final : public StandardRules {
 public:
  ConfigMapRules() : StandardRules({}) {}

 private:
  void check(const Part& map, const Json& old, WriteContext& /*context*/) const override {
    check_frozen(map, old);
    const Part data = map["data"];
    const std::size_t text_bytes = check_data_keys(data, Encoding::Text);
    if (text_bytes + check_data_keys(map["binaryData"], Encoding::Base64) > kMaxDataBytes)
      map.entry("").too_long(kMaxDataBytes);
    for (const auto& binary : map.json()["binaryData"].members()) {
      if (data.has(binary.key)) data.entry(binary.key).invalid(binary.key, "duplicate of key present in binaryData");
    }
  }
};

class SecretRules final : public StandardRules {
 public:
  SecretRules() : StandardRules({.selectable_fields = {"type"}}) {}

  void set_defaults(Json& secret, const Json& /*old*/, const Features& /*features*/) const override {
    default_if_zero(secret, "type", "Opaque");
    const Json plain = secret["stringData"];
    for (const auto& [key, value] : plain.members()) secret.set_at({"data", key}, encode_base64(value.str()));
    erase_members(secret, {"stringData"});
  }

 private:
  void check(const Part& secret, const Json& old, WriteContext& /*context*/) const override {
    if (!old.is_null()) secret["type"].unchanged_from(old["type"]);
    check_frozen(secret, old);
    if (check_data_keys(secret["data"], Encoding::Base64) > kMaxDataBytes) secret["data"].too_long(kMaxDataBytes);
    check_secret_type(secret);
  }
};

}  // namespace

const KindRules& config_map_rules() {
  static const ConfigMapRules rules;
  return rules;
}

const KindRules& secret_rules() {
  static const SecretRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
