#include "fakes/apiserver/http/protobuf.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "fauxlet/core/yaml.hpp"

namespace fauxlet::fakes::apiserver::http {
namespace {

std::string as_varint(std::uint64_t number) {
  if (number < 128) return std::string(1, static_cast<char>(number));
  return static_cast<char>(number % 128 + 128) + as_varint(number / 128);
}

std::string number_field(std::uint64_t field, std::int64_t number) {
  return as_varint(field * 8) + as_varint(static_cast<std::uint64_t>(number));
}

std::string bytes_field(std::uint64_t field, const std::string& bytes) {
  return as_varint(field * 8 + 2) + as_varint(bytes.size()) + bytes;
}

Result<Json> decoded(const std::string& api_version, const std::string& kind, const std::string& message) {
  const std::string type = bytes_field(1, api_version) + bytes_field(2, kind);
  return decode_protobuf(std::string("k8s\0", 4) + bytes_field(1, type) + bytes_field(2, message), 34);
}

Result<Json> decoded_definition(const std::string& schema) {
  return decoded("apiextensions.k8s.io/v1", "CustomResourceDefinition",
                 bytes_field(2, bytes_field(7, bytes_field(4, bytes_field(1, schema)))));
}

TEST(Protobuf, TimesAndNegativeNumbersAreReadAndUnknownFieldsPassedOver) {
  const std::string time = number_field(1, 1'767'225'600) + number_field(2, 1'500'000);
  const Result<Json> lease =
      decoded("coordination.k8s.io/v1", "Lease",
              bytes_field(1, bytes_field(8, time) + bytes_field(9, "")) + bytes_field(900, "x") +
                  bytes_field(2, number_field(2, -5) + bytes_field(4, time) + number_field(99, 1)));
  EXPECT_EQ((*lease)["metadata"], *parse_yaml("creationTimestamp: '2026-01-01T00:00:00Z'"));
  EXPECT_EQ((*lease)["spec"], *parse_yaml("{leaseDurationSeconds: -5, renewTime: '2026-01-01T00:00:00.001500Z'}"));
}

TEST(Protobuf, ListsMayBePackedOrAMapsValues) {
  const std::string groups = number_field(4, 1) + bytes_field(4, as_varint(2) + as_varint(300));
  EXPECT_EQ((*decoded("v1", "Pod", bytes_field(2, bytes_field(14, groups))))["spec"],
            *parse_yaml("securityContext: {supplementalGroups: [1, 2, 300]}"));
  const std::string entry = bytes_field(1, "k") + bytes_field(2, bytes_field(1, "a") + bytes_field(1, "b"));
  EXPECT_EQ((*decoded("authorization.k8s.io/v1", "SubjectAccessReview", bytes_field(2, bytes_field(5, entry))))["spec"],
            *parse_yaml("extra: {k: [a, b]}"));
}

TEST(Protobuf, ASchemasMembersMayBeSchemasOrSomethingElse) {
  const std::string inner =
      bytes_field(4, "") + bytes_field(5, "object") + number_field(10, 0) + bytes_field(30, number_field(1, 1));
  const Result<Json> definition =
      decoded_definition(bytes_field(8, bytes_field(1, "[]")) + bytes_field(24, bytes_field(1, inner)));
  EXPECT_EQ((*definition)["spec"]["versions"].item(0)["schema"]["openAPIV3Schema"],
            *parse_yaml("{default: [], items: {type: object, additionalProperties: true}}"));
}

TEST(Protobuf, FaultsAreNamed) {
  using testing::HasSubstr;
  EXPECT_THAT(decoded("v1", "Gadget", "").error().message, HasSubstr(R"(no kind "Gadget")"));
  EXPECT_THAT(decoded("v1", "Pod", number_field(2, 1)).error().message, HasSubstr("wrong wireType"));
  EXPECT_THAT(decoded("v1", "Pod", bytes_field(2, "abc").substr(0, 3)).error().message, HasSubstr("unexpected EOF"));
  std::string nested;
  for (int depth = 0; depth < 2000; ++depth) nested = bytes_field(28, nested);
  EXPECT_THAT(decoded_definition(nested).error().message, HasSubstr("nested more than"));
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver::http
