#include "src/admission/module/webhook.hpp"

#include <gmock/gmock.h>

#include <string>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::admission {
namespace {

using testing::HasSubstr;

kube::Object module_with(const std::string& spec) {
  return kube::Object(*parse_yaml("{metadata: {name: a, namespace: default}, spec: " + spec + "}"));
}

std::string module_verdict(const std::string& spec, const kube::Object& old = {}) {
  const Result<> verdict = validate_module(module_with(spec), old, kFirstMinorWithDra);
  return verdict ? "ok" : verdict.error().message;
}

std::string loader_of_version(const std::string& version) {
  return "{moduleLoader: {container: {modprobe: {moduleName: a}, version: '" + version + "'}}}";
}

TEST(ModuleWebhook, AVersionComesAndGoesOnlyWithTheLoader) {
  const kube::Object versioned = module_with(loader_of_version("v1"));
  EXPECT_EQ(module_verdict(loader_of_version("v2"), versioned), "ok");
  EXPECT_EQ(module_verdict("{}", versioned), "ok");
  EXPECT_EQ(module_verdict(loader_of_version("v1"), module_with("{}")), "ok");
  EXPECT_THAT(module_verdict(loader_of_version(""), versioned), HasSubstr("cannot be set or cleared"));
  EXPECT_THAT(module_verdict(loader_of_version("1.0+rt")), HasSubstr("valid label value"));
}

TEST(ModuleWebhook, TellsTheFirstFaultWithItsPlace) {
  EXPECT_EQ(module_verdict("{tolerations: [{key: a}, {value: b}], dra: {driverName: _}}"),
            "spec.tolerations[1]: operator must be Exists when key is empty");
  EXPECT_THAT(module_verdict("{dra: {driverName: a, volumes: [{hostPath: {path: var/x}}]}}"),
              HasSubstr("spec.dra.volumes[0]: hostPath"));
}

TEST(ModuleWebhook, LetsAnInvalidModuleChangeItsMetadata) {
  const std::string invalid = "{tolerations: [{value: b}]}";
  EXPECT_EQ(module_verdict(invalid, module_with(invalid)), "ok");
}

TEST(ModuleWebhook, AnswersOnlyReviews) {
  const std::string path = "/validate--v1-namespace";
  EXPECT_EQ(review_for_modules({"POST", "/", "{}"}, 34).status, 404);
  EXPECT_EQ(review_for_modules({"POST", path, "{"}, 34).status, 400);
  const HttpResponse answer = review_for_modules({"POST", path, R"({"request": {"uid": "7", "oldObject": {}}})"}, 34);
  EXPECT_EQ((*parse_json(answer.body))["response"], *parse_yaml("{uid: '7', allowed: true}"));
}

}  // namespace
}  // namespace fauxlet::admission
