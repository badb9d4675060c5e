#include <fmt/format.h>

#include "fakes/apiserver/kinds/pod/checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// `metadata.labels['app']`
void check_subscript(const Part& ref, std::string_view text, std::size_t bracket) {
  const std::string_view map = text.substr(0, bracket);
  const std::string_view key = text.substr(bracket + 2, text.size() - bracket - 4);
  if (map == "metadata.annotations") {
    ref.must_be(formats::annotation_key, key);
  } else if (map == "metadata.labels") {
    ref.must_be(formats::qualified_name, key);
  } else {
    ref["fieldPath"].invalid(
        fmt::format("error converting fieldPath: field label does not support subscript: {}", text));
  }
}

void check_field_ref(const Part& ref, Choices offered) {
  const Part path = ref["fieldPath"];
  if (!path.require()) return;
  const std::string_view text = path.str() == "spec.host" ? "spec.nodeName" : std::string_view(path.str());
  if (const std::string& version = ref["apiVersion"].str(); version != "v1") {
    return path.invalid("error converting fieldPath: unsupported pod version: " + version);
  }
  if (const std::size_t bracket = text.find("['");
      bracket != std::string_view::npos && bracket + 4 <= text.size() && text.ends_with("']")) {
    return check_subscript(ref, text, bracket);
  }
  if (is_one_of(text, offered)) return;
  const bool known = is_one_of(text, {"metadata.annotations", "metadata.labels", "spec.nodeName", "spec.restartPolicy",
                                      "spec.serviceAccountName", "spec.schedulerName", "status.phase", "status.hostIP",
                                      "status.hostIPs", "status.podIP", "status.podIPs"});
  if (known) return path.not_supported(text, offered);
  path.invalid(fmt::format("error converting fieldPath: field label not supported: {}", text));
}

void check_divisor(const Part& divisor, std::string_view field) {
  const std::string_view resource = field.substr(field.find('.') + 1);
  if (divisor.empty() || divisor.str() == "0") return;
  if (resource == "cpu") {
    if (!is_one_of(divisor.str(), {"1m", "1"}))
      divisor.invalid(field, "only divisor's values 1m and 1 are supported with the cpu resource");
  } else if (!is_one_of(divisor.str(),
                        {"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"})) {
    divisor.invalid(
        field,
        fmt::format("only divisor's values 1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei are supported with "
                    "the {} resource",
                    resource));
  }
}

void check_resource_ref(const Part& ref) {
  const Part resource = ref["resource"];
  if (!resource.require()) return;
  const std::string_view text = resource.str();
  const bool of_huge_pages = text.starts_with("limits.hugepages-") || text.starts_with("requests.hugepages-");
  if (of_huge_pages || resource.one_of({"limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu",
                                        "requests.ephemeral-storage", "requests.memory"})) {
    check_divisor(ref["divisor"], text);
  }
}

void check_value_source(const Part& source, bool has_value) {
  if (source.has("fieldRef")) {
    check_field_ref(source["fieldRef"],
                    {"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
                     "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"});
  }
  if (source.has("resourceFieldRef")) check_resource_ref(source["resourceFieldRef"]);
  for (const std::string_view type : {"configMapKeyRef", "secretKeyRef"}) {
    if (!source.has(type)) continue;
    source[type]["name"].must_be(formats::dns_subdomain);
    source[type]["key"].require(formats::config_key);
  }
  if (source.empty()) {
    source.invalid("", "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`");
  } else if (has_value) {
    source.invalid("", "may not be specified when `value` is not empty");
  } else if (source.size() > 1) {
    source.invalid("", "may not have more than one field specified at a time");
  }
}

void check_bulk_sources(const Part& sources) {
  for (const Part source : sources.items()) {
    source["prefix"].must_be_if_set(formats::env_name);
    int count = 0;
    for (const std::string_view type : {"configMapRef", "secretRef"}) {
      if (!source.has(type)) continue;
      ++count;
      source[type]["name"].require(formats::dns_subdomain);
    }
    if (count == 0) sources.invalid("", "must specify one of: `configMapRef` or `secretRef`");
    if (count > 1) sources.invalid("", "may not have more than one field specified at a time");
  }
}

}  // namespace

void check_environment(const Part& container) {
  for (const Part variable : container["env"].items()) {
    variable["name"].require(formats::env_name);
    if (variable.has("valueFrom")) check_value_source(variable["valueFrom"], !variable["value"].empty());
  }
  check_bulk_sources(container["envFrom"]);
}

void check_downward_file(const Part& file) {
  if (file.has("fieldRef")) {
    check_field_ref(file["fieldRef"],
                    {"metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"});
    if (file.has("resourceFieldRef"))
      file.invalid("resource", "fieldRef and resourceFieldRef can not be specified simultaneously");
  } else if (!file.has("resourceFieldRef")) {
    file.required("one of fieldRef and resourceFieldRef is required");
  } else if (file["resourceFieldRef"]["containerName"].require()) {
    check_resource_ref(file["resourceFieldRef"]);
  }
}

}  // namespace fauxlet::fakes::apiserver
