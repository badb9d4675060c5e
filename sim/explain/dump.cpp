#include "sim/explain/dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "fakes/apiserver/kinds/dra/conversion.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/explain/dump_text.hpp"
#include "sim/explain/wording.hpp"
#include "sim/input/field.hpp"
#include "sim/input/files.hpp"

namespace fauxlet::sim::explain {
namespace {

constexpr std::string_view kStandardInput = "standard input";

std::string read_dump_file(const std::string& path) {
  constexpr std::size_t kLargestDump = std::size_t{1} << 30;
  const bool piped = path == "-";
  const reports::Place place{piped ? std::string(kStandardInput) : path};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(piped ? nullptr : std::fopen(path.c_str(), "rb"),
                                                               std::fclose);
  std::FILE* const file = piped ? stdin : opened.get();
  std::string text;
  std::array<char, 65536> block;
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (text.size() > kLargestDump)
      throw InputError{place, "a dump may have at most 1 GiB; split it into several files"};
  }
  if (file == nullptr || std::ferror(file) != 0)
    throw InputError{place, "cannot be read: " + to_lower(std::strerror(errno))};
  return text;
}

/// Null for a kind that does not matter, such as another group's Node.
const kube::Resource* relevant_kind(std::string_view api_version, std::string_view kind) {
  const std::string_view group = contains(api_version, "/") ? api_version.substr(0, api_version.find('/')) : "";
  for (const kube::Resource* resource : relevant_kinds()) {
    const bool same_group = api_version.empty() || group == resource->group || group == "events.k8s.io";
    if (same_group && to_lower(kind) == to_lower(resource->kind)) return resource;
  }
  return nullptr;
}

kube::Object as_served(const kube::Resource& resource, Json object) {
  object.set("apiVersion", resource.api_version()).set("kind", resource.kind);
  if (!resource.namespaced) object.erase_at({"metadata", "namespace"});
  if (resource.namespaced && object["metadata"]["namespace"].empty())
    object.set_at({"metadata", "namespace"}, "default");
  fakes::apiserver::upgrade_dra_spec(resource.kind, object);
  return kube::Object(std::move(object));
}

/// `list` is the one that holds the document, whose items may leave their kind to it.
void add_document(Evidence& evidence, const std::string& file, const Json& document, const Json& list) {
  if (document.is_list()) {
    for (const Json& item : document.items()) add_document(evidence, file, item, list);
    return;
  }
  const auto item_kind = [](const std::string& kind) {
    return kind.ends_with("List") ? kind.substr(0, kind.size() - std::strlen("List")) : "";
  };
  const std::string kind = document.has("kind") ? document["kind"].str() : item_kind(list["kind"].str());
  const std::string& api_version = (document.has("kind") ? document : list)["apiVersion"].str();
  if (kind.empty() || !document.is_map()) {
    // kubectl writes a list's kind after its items.
    throw InputError{
        {file},
        document.has("items")
            ? "the list has no kind; was the dump cut short?"
            : "this holds something that is no Kubernetes object; a dump is the output of kubectl get -o yaml"};
  }
  if (!kube::is_dns_label(to_lower(kind)))
    throw InputError{{file}, fmt::format("{} is not the name of a kind", quote(kind))};
  if (kind.ends_with("List") && document.find("items") != nullptr) {
    if (const kube::Resource* resource = relevant_kind(api_version, item_kind(kind))) evidence.cover(*resource);
    if (!document["items"].is_null()) add_document(evidence, file, document["items"], document);
  } else if (const kube::Resource* resource = relevant_kind(api_version, kind)) {
    if (kube::Object(document).name().empty()) throw InputError{{file}, fmt::format("a {} has no metadata.name", kind)};
    evidence.add(*resource, as_served(*resource, document));
  }
}

/// Other documents, such as a node's CDI specs or a chart's values, may lie in a folder too.
void add_folder(Evidence& evidence, const std::string& folder) {
  const std::vector<std::string> files = documents_beneath(folder);
  if (files.empty()) throw InputError{{folder}, "there is no YAML or JSON file in this folder"};
  for (const std::string& file : files) {
    for (const Json& document : parse_dump(file, read_dump_file(file))) {
      const Json& first = document.is_list() ? document.item(0) : document;
      if (first.has("apiVersion") && (first.has("kind") || first.has("items")))
        add_document(evidence, file, document, {});
    }
  }
}

}  // namespace

void add_dump(Evidence& evidence, const std::string& file, std::string text) {
  for (const Json& document : parse_dump(file, std::move(text))) add_document(evidence, file, document, {});
}

void add_parsed_dump(Evidence& evidence, const std::string& file, const Json& document) {
  add_document(evidence, file, document, {});
}

Evidence read_dumps(const std::vector<std::string>& paths) {
  Evidence evidence;
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (path != "-" && std::filesystem::is_directory(path, unreadable)) {
      add_folder(evidence, path);
    } else {
      add_dump(evidence, path == "-" ? std::string(kStandardInput) : path, read_dump_file(path));
    }
  }
  if (!evidence.covers(kube::kPods)) {
    throw InputError{
        {}, "the dump holds no Pod; collect what is missing with: " + collect_command(missing_kinds(evidence))};
  }
  return evidence;
}

kube::Pod pod_named(const Evidence& evidence, const std::string& reference, const std::string& usual_ns) {
  const std::vector<std::string> parts = split(reference, '/');
  const bool well_formed = (parts.size() == 2 || parts.size() == 3) && std::ranges::count(parts, "") == 0;
  if (!well_formed || std::ranges::count(std::array{"pod", "pods", "po"}, to_lower(parts.front())) == 0) {
    throw InputError{{}, fmt::format("{} names no pod; write pod/NAME or pod/NAMESPACE/NAME", quote(reference))};
  }
  const bool qualified = parts.size() == 3;
  if (kube::Object pod = evidence.find(kube::kPods, {qualified ? parts[1] : usual_ns, parts.back()})) return pod;

  kube::Pod namesake;
  std::vector<std::string> namesakes;
  std::vector<std::string> others;
  for (const auto& [key, pod] : evidence.all(kube::kPods)) {
    others.push_back("pod/" + (qualified ? key.str() : key.name));
    if (qualified || key.name != parts.back()) continue;
    namesake = pod;
    namesakes.push_back("pod/" + key.str());
  }
  if (namesakes.size() == 1) return namesake;
  if (namesake) throw InputError{{}, fmt::format("{} could be any of {}", reference, listed(namesakes))};
  const std::string hint = others.empty() ? "" : "; the nearest is " + nearest(reference, others);
  throw InputError{{}, fmt::format("there is no {}{}", reference, hint)};
}

}  // namespace fauxlet::sim::explain
