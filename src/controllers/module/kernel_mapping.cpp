#include "src/controllers/module/kernel_mapping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>
#include <vector>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::controllers::module {
namespace {

using Variables = std::map<std::string, std::string, std::less<>>;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool fits_kernel(const Json& mapping, const std::string& kernel) {
  if (mapping["regexp"].empty()) return mapping["literal"] == kernel;
  const Result<Regex> regex = Regex::compile(mapping["regexp"].str());
  return regex && regex->search(kernel);
}

Result<Variables> variables_of(const Module& module, const std::string& kernel) {
  std::string full = kernel;
  std::ranges::replace_if(full, [](char c) { return !is_word_character(c) && c != '.' && c != '-'; }, '_');
  const std::vector<std::string> parts = split(replace_all(full, "-", "."), '.');
  if (parts.size() < 3) return Error{fmt::format("the kernel version {} has fewer than three parts", quote(kernel))};
  return Variables{{"KERNEL_FULL_VERSION", full}, {"KERNEL_VERSION", full},
                   {"KERNEL_X", parts[0]},        {"KERNEL_Y", parts[1]},
                   {"KERNEL_Z", parts[2]},        {"KERNEL_XYZ", fmt::format("{}.{}.{}", parts[0], parts[1], parts[2])},
                   {"MOD_NAME", module.name()},   {"MOD_NAMESPACE", module.ns()}};
}

/// Replaces `$NAME` and `${NAME}`, an unknown one by nothing.
Result<std::string> substitute(std::string_view image, const Variables& variables) {
  std::string done;
  std::string_view rest = image;
  for (std::size_t sign = rest.find('$'); sign != std::string_view::npos; sign = rest.find('$')) {
    done += rest.substr(0, sign);
    const bool braced = rest.substr(sign).starts_with("${");
    rest.remove_prefix(sign + (braced ? 2 : 1));
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_word_character));
    rest.remove_prefix(name.size());
    if (name.empty() || (braced && !rest.starts_with('}')))
      return Error{fmt::format("the image {} has a $ that starts neither $NAME nor ${{NAME}}", quote(image))};
    rest.remove_prefix(braced ? 1 : 0);
    if (const auto found = variables.find(name); found != variables.end()) done += found->second;
  }
  return done + std::string(rest);
}

Json in_tree_modules(const Json& level) {
  const Json& single = level["inTreeModuleToRemove"];
  return single.empty() ? level["inTreeModulesToRemove"] : Json::list({single});
}

const Json& mapping_or_container(const Json& of_mapping, const Json& of_container) {
  return of_mapping.empty() ? of_container : of_mapping;
}

}  // namespace

Result<Json> config_for_kernel(const Module& module, const std::string& kernel) {
  const Json& container = module.loader_container();
  const auto mappings = container["kernelMappings"].items();
  const auto mapping = std::ranges::find_if(mappings, [&](const Json& each) { return fits_kernel(each, kernel); });
  if (mapping == mappings.end()) return Json();

  const Result<Variables> variables = variables_of(module, kernel);
  if (!variables) return variables.error();
  const Result<std::string> image =
      substitute(mapping_or_container((*mapping)["containerImage"], container["containerImage"]).str(), *variables);
  if (!image) return image.error();

  const Json& tls = mapping_or_container((*mapping)["registryTLS"], container["registryTLS"]);
  Json config = Json::map({{"kernelVersion", kernel},
                           {"containerImage", *image},
                           {"insecurePull", tls["insecure"].boolean()},
                           {"modprobe", container["modprobe"]}});
  set_unless_empty(config, "imagePullPolicy", container["imagePullPolicy"]);
  set_unless_empty(config, "inTreeModulesToRemove",
                   mapping_or_container(in_tree_modules(*mapping), in_tree_modules(container)));
  return config;
}

}  // namespace fauxlet::controllers::module
