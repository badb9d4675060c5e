#include "src/controllers/module/kernel_mapping.hpp"

#include "tests/src/controllers/module/objects.hpp"

namespace fauxlet::controllers::module {
namespace {

Result<Json> mapped(const std::string& container, const std::string& kernel) {
  return config_for_kernel(module_named("acme", "{moduleLoader: {container: " + container + "}}"), kernel);
}

std::string image_from(const std::string& pattern, const std::string& kernel) {
  const Result<Json> config = mapped("{kernelMappings: [{regexp: '.', containerImage: '" + pattern + "'}]}", kernel);
  return config ? (*config)["containerImage"].str() : config.error().message;
}

TEST(KernelMapping, SubstitutesEveryVariable) {
  EXPECT_EQ(image_from("$KERNEL_X/${KERNEL_Y}/$KERNEL_Z:$KERNEL_XYZ", "5.14.0-70.el9"), "5/14/0:5.14.0");
  EXPECT_EQ(image_from("$MOD_NAMESPACE/$MOD_NAME:${KERNEL_VERSION}x", "5.14-1+rt~2"), "default/acme:5.14-1_rt_2x");
  EXPECT_EQ(image_from("a:b${UNKNOWN}", "1.2.3"), "a:b");
}

TEST(KernelMapping, RefusesWhatGivesNoImageName) {
  EXPECT_THAT(image_from("a:b", "5.14"), testing::HasSubstr("fewer than three parts"));
  for (const char* pattern : {"a:$", "a:${", "a:${KERNEL_X", "a:${KERNEL_X:-5}"})
    EXPECT_THAT(image_from(pattern, "1.2.3"), testing::HasSubstr("starts neither")) << pattern;
}

TEST(KernelMapping, ALiteralIsNoSubstring) {
  EXPECT_TRUE(mapped("{kernelMappings: [{literal: 1.2.3}]}", "1.2.30")->is_null());
}

TEST(KernelMapping, AMappingsSettingsReplaceTheContainers) {
  const std::string container = R"({inTreeModuleToRemove: old, registryTLS: {insecure: true}, kernelMappings: [
      {literal: 1.1.1}, {literal: 2.2.2, inTreeModuleToRemove: older, registryTLS: {insecure: false}}]})";
  const Json inherited = *mapped(container, "1.1.1");
  EXPECT_EQ(inherited["inTreeModulesToRemove"], Json::list({"old"}));
  EXPECT_TRUE(inherited["insecurePull"].boolean());
  const Json replaced = *mapped(container, "2.2.2");
  EXPECT_EQ(replaced["inTreeModulesToRemove"], Json::list({"older"}));
  EXPECT_FALSE(replaced["insecurePull"].boolean());
}

}  // namespace
}  // namespace fauxlet::controllers::module
