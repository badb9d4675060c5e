#include "fakes/kubelet/containers/pod_inputs.hpp"

#include <fmt/format.h>

#include <string_view>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

std::string as_lines(const Json& map) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : map.members()) lines.push_back(key + "=" + quote(value.str()));
  return join(lines, "\n");
}

}  // namespace

Result<Variables> PodInputs::keys_of(const DataName& source, bool optional) const {
  Variables keys;
  const bool secret = source.kind == DataKind::Secret;
  const auto found = data.find(source);
  if (found == data.end() || !found->second) {
    if (optional) return keys;
    return Error{fmt::format("{} {} not found", secret ? "secret" : "configmap", quote(source.name))};
  }
  const Json& object = found->second.json();
  for (const auto& [key, value] : object[secret ? "data" : "binaryData"].members()) {
    keys[key] = decode_base64(value.str()).value_or("");
  }
  if (secret) return keys;
  for (const auto& [key, value] : object["data"].members()) keys[key] = value.str();
  return keys;
}

Result<Variables> PodInputs::variables_of(const DataName& source, bool optional) const {
  Result<Variables> keys = keys_of(source, optional);
  if (!keys || keys->empty()) return keys;
  for (const auto& [key, value] : data.at(source).json()["binaryData"].members()) keys->erase(key);
  return keys;
}

std::vector<std::string> PodInputs::missing_pull_secrets() const {
  std::vector<std::string> names;
  for (const Json& secret : pod.spec()["imagePullSecrets"].items()) {
    const auto found = data.find({DataKind::Secret, secret["name"].str()});
    if (found != data.end() && !found->second) names.push_back(found->first.name);
  }
  return names;
}

std::string PodInputs::field(const Json& selector) const {
  const std::string_view path = selector["fieldPath"].str();
  if (path == "status.hostIP" || path == "status.hostIPs") return host_ip;
  if (path == "status.podIP" || path == "status.podIPs") return pod_ip;

  const std::size_t subscript = path.find("['");
  const std::string_view names = path.substr(0, subscript);
  const std::size_t dot = names.find('.');
  const Json& value = pod.json()[names.substr(0, dot)][names.substr(dot + 1)];
  if (subscript == std::string_view::npos) return value.is_map() ? as_lines(value) : value.str();
  const std::string_view key = path.substr(subscript + 2);
  return value[key.substr(0, key.rfind("']"))].str();
}

Result<std::string> PodInputs::resource(const Json& selector, const Json& container) const {
  Json subject = container;
  if (const std::string& name = selector["containerName"].str(); !name.empty()) {
    subject = Json(pod.all_containers()).item_with("name", name);
    if (subject.is_null()) return Error{fmt::format("container {} not found", name)};
  }
  const std::string& path = selector["resource"].str();
  const std::string list = path.substr(0, path.find('.'));
  const std::string name = path.substr(path.find('.') + 1);

  kube::Quantity amount = kube::Quantity::of(subject["resources"][list][name]);
  if (amount.is_zero() && list == "limits" && !name.starts_with("hugepages-")) {
    amount = kube::Quantity::of(pod.spec()["resources"]["limits"][name]);
    if (amount.is_zero()) amount = kube::Quantity::of(allocatable[name]);
  }
  kube::Quantity divisor = kube::Quantity::of(selector["divisor"]);
  if (divisor.is_zero()) divisor = kube::Quantity(1);
  return std::to_string(static_cast<std::int64_t>((amount.nanos() + divisor.nanos() - 1) / divisor.nanos()));
}

}  // namespace fauxlet::fakes::kubelet
