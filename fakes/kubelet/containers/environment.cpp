#include "fakes/kubelet/containers/environment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

struct DataReference {
  DataName source;
  Json selector;
};

/// Of an `envFrom` entry or a `valueFrom`.
std::optional<DataReference> data_reference(const Json& holder) {
  for (const auto& [key, selector] : holder.members()) {
    if (key.starts_with("configMap")) return DataReference{{DataKind::ConfigMap, selector["name"].str()}, selector};
    if (key.starts_with("secret")) return DataReference{{DataKind::Secret, selector["name"].str()}, selector};
  }
  return std::nullopt;
}

std::string variable_name(std::string name) {
  for (char& letter : name) {
    letter = letter == '-' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return name;
}

void add_service(const kube::Object& service, Variables& variables) {
  const std::string& ip = service.spec()["clusterIP"].str();
  if (ip.empty() || ip == "None") return;
  const std::string prefix = variable_name(service.name());
  variables[prefix + "_SERVICE_HOST"] = ip;
  bool first = true;
  for (const Json& port : service.spec()["ports"].items()) {
    const std::string number = std::to_string(port["port"].integer());
    const std::string protocol = to_lower(port["protocol"].str());
    const std::string url = fmt::format("{}://{}:{}", protocol, ip, number);
    if (std::exchange(first, false)) {
      variables[prefix + "_SERVICE_PORT"] = number;
      variables[prefix + "_PORT"] = url;
    }
    if (!port["name"].empty()) variables[prefix + "_SERVICE_PORT_" + variable_name(port["name"].str())] = number;
    const std::string link = fmt::format("{}_PORT_{}_{}", prefix, number, port["protocol"].str());
    variables[link] = url;
    variables[link + "_PROTO"] = protocol;
    variables[link + "_PORT"] = number;
    variables[link + "_ADDR"] = ip;
  }
}

Result<> set_from_source(const std::string& name, const Json& source, const Json& container, const PodInputs& around,
                         Variables& variables) {
  if (source.has("fieldRef")) {
    variables[name] = around.field(source["fieldRef"]);
  } else if (source.has("resourceFieldRef")) {
    const auto value = around.resource(source["resourceFieldRef"], container);
    if (!value) return value.error();
    variables[name] = *value;
  } else if (const auto reference = data_reference(source)) {
    const bool optional = reference->selector["optional"].boolean();
    const auto keys = around.variables_of(reference->source, optional);
    if (!keys) return keys.error();
    const std::string& key = reference->selector["key"].str();
    if (keys->contains(key)) {
      variables[name] = keys->at(key);
    } else if (!optional) {
      return Error{fmt::format("couldn't find key {} in {} {}/{}", key,
                               reference->source.kind == DataKind::Secret ? "Secret" : "ConfigMap", around.pod.ns(),
                               reference->source.name)};
    }
  } else {
    variables[name] = "";
  }
  return {};
}

/// Tells whether any text in it could hold a reference such as $(DB_SERVICE_HOST) or $(DB_PORT).
bool may_refer_to_links(const Json& value) {
  const std::string& text = value.str();
  return (contains(text, "$(") && (contains(text, "_SERVICE_") || contains(text, "_PORT"))) ||
         std::ranges::any_of(value.items(), may_refer_to_links) ||
         std::ranges::any_of(value.members(), may_refer_to_links, &Json::Member::value);
}

}  // namespace

std::string expand(std::string_view text, const Variables& variables) {
  std::string expanded;
  while (!text.empty()) {
    std::size_t length = 1;
    const std::size_t end = text.starts_with("$(") ? text.find(')') : std::string_view::npos;
    if (text.starts_with("$$")) {
      expanded += '$';
      length = 2;
    } else if (end != std::string_view::npos) {
      length = end + 1;
      const auto found = variables.find(std::string(text.substr(2, end - 2)));
      expanded += found != variables.end() ? std::string_view(found->second) : text.substr(0, length);
    } else {
      expanded += text.front();
    }
    text.remove_prefix(length);
  }
  return expanded;
}

ServiceLinks service_links_of(const PodInputs& around) {
  return [lists = around.services] {
    Variables variables;
    for (const auto& [list, count] : lists) {
      for (std::size_t i = 0; i < count; ++i) add_service((*list)[i], variables);
    }
    return variables;
  };
}

Result<Variables> environment_of(const Json& container, const PodInputs& around) {
  Variables variables;
  if (may_refer_to_links(container)) variables = service_links_of(around)();

  for (const Json& entry : container["envFrom"].items()) {
    const auto reference = data_reference(entry);
    if (!reference) continue;
    const auto keys = around.variables_of(reference->source, reference->selector["optional"].boolean());
    if (!keys) return keys.error();
    for (const auto& [key, value] : *keys) variables[entry["prefix"].str() + key] = value;
  }

  for (const Json& entry : container["env"].items()) {
    const std::string& name = entry["name"].str();
    if (!entry.has("valueFrom")) {
      variables.insert_or_assign(name, expand(entry["value"].str(), variables));
    } else if (const Result<> set = set_from_source(name, entry["valueFrom"], container, around, variables); !set) {
      return set.error();
    }
  }
  return variables;
}

void add_environment_sources(const Json& container, std::set<DataName>& names) {
  const auto add = [&](const Json& holder) {
    if (const auto reference = data_reference(holder)) names.insert(reference->source);
  };
  std::ranges::for_each(container["envFrom"].items(), add);
  for (const Json& entry : container["env"].items()) add(entry["valueFrom"]);
}

}  // namespace fauxlet::fakes::kubelet
