#include "fakes/apiserver/http/media.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

double quality_of(const Media& media) {
  const auto given = media.parameters.find("q");
  return given != media.parameters.end() ? std::strtod(given->second.c_str(), nullptr) : 1;
}

std::optional<Wanted> wanted_by(const Media& media) {
  const std::string& type = media.type;
  if (type != kJsonType && type != kYamlType && type != kProtobufType && type != "*/*" && type != "application/*") {
    return std::nullopt;
  }
  Wanted wanted{.yaml = type == kYamlType};
  const std::string_view as = media.parameter("as");
  if (as.empty()) return wanted;

  const std::string_view version = media.parameter("v");
  if (media.parameter("g") != "meta.k8s.io" || (version != "v1" && version != "v1beta1")) return std::nullopt;
  wanted.api_version = fmt::format("meta.k8s.io/{}", version);
  if (as == "Table") wanted.shape = Wanted::Shape::Table;
  if (as == "PartialObjectMetadata") wanted.shape = Wanted::Shape::Metadata;
  if (as == "PartialObjectMetadataList") wanted.shape = Wanted::Shape::MetadataList;
  if (wanted.shape == Wanted::Shape::Whole) return std::nullopt;
  return wanted;
}

}  // namespace

Media Media::parse(std::string_view text) {
  const std::size_t end = std::min(text.find(';'), text.size());
  Media media{to_lower(trim(text.substr(0, end))), {}};
  for (const std::string& part : split(text.substr(end), ';')) {
    const std::size_t equals = part.find('=');
    if (equals == std::string::npos) continue;
    media.parameters.emplace(to_lower(trim(part.substr(0, equals))), trim(std::string_view(part).substr(equals + 1)));
  }
  return media;
}

std::string_view Media::parameter(std::string_view name) const {
  const auto found = parameters.find(name);
  return found != parameters.end() ? std::string_view(found->second) : std::string_view();
}

std::vector<Media> parse_accept(std::string_view header) {
  std::vector<Media> accepted;
  for (const std::string& item : split(header, ',')) {
    if (Media media = Media::parse(item); quality_of(media) > 0) accepted.push_back(std::move(media));
  }
  std::ranges::stable_sort(accepted, std::ranges::greater(),
                           [](const Media& media) { return std::pair(quality_of(media), !media.type.ends_with('*')); });
  return accepted;
}

kube::ApiResult<Wanted> negotiate(std::string_view accept) {
  if (!contains(accept, ";") &&
      (accept.empty() || accept.starts_with(kJsonType) || accept.starts_with(kProtobufType))) {
    return Wanted{};
  }
  for (const Media& media : parse_accept(accept)) {
    if (std::optional<Wanted> wanted = wanted_by(media)) return *std::move(wanted);
  }
  return not_acceptable(
      fmt::format("only the following media types are accepted: {}, {}, {}", kJsonType, kYamlType, kProtobufType));
}

kube::ApiError not_acceptable(std::string message) { return {406, "NotAcceptable", std::move(message), {}}; }

kube::ApiError unsupported_media_type(std::string_view accepted) {
  return {415,
          "UnsupportedMediaType",
          fmt::format("the body of the request was in an unknown format - accepted media types include: {}", accepted),
          {}};
}

}  // namespace fauxlet::fakes::apiserver::http
