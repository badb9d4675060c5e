#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/api_error.hpp"

namespace fauxlet::fakes::apiserver::http {

inline constexpr std::string_view kJsonType = "application/json";
inline constexpr std::string_view kYamlType = "application/yaml";
inline constexpr std::string_view kProtobufType = "application/vnd.kubernetes.protobuf";
inline constexpr std::string_view kTextType = "text/plain; charset=utf-8";

/// "application/json;as=Table;v=v1".
struct Media {
  static Media parse(std::string_view text);
  std::string_view parameter(std::string_view name) const;

  std::string type;
  std::map<std::string, std::string, std::less<>> parameters;
};

/// The items of an Accept header, the most wanted first.
std::vector<Media> parse_accept(std::string_view header);

/// How a client wants objects shown.
struct Wanted {
  enum class Shape : std::uint8_t { Whole, Table, Metadata, MetadataList };

  Shape shape = Shape::Whole;
  /// Of a table or of bare metadata.
  std::string api_version;
  bool yaml = false;
};

/// One who asks for protobuf gets JSON: Kubernetes's clients go by the type of the response.
kube::ApiResult<Wanted> negotiate(std::string_view accept);

kube::ApiError not_acceptable(std::string message);
kube::ApiError unsupported_media_type(std::string_view accepted);

}  // namespace fauxlet::fakes::apiserver::http
