#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/core/yaml.hpp"
#include "tests/fakes/apiserver/test_server.hpp"

namespace fauxlet::fakes::apiserver {

inline Json from_yaml(std::string_view text) { return *parse_yaml(text); }

/// A server whose `default` namespace takes pods.
class ServerTest : public testing::Test {
 protected:
  using Answer = kube::ApiResult<kube::Response>;

  ServerTest() { create(kube::kServiceAccounts, "metadata: {name: default}"); }

  static kube::Request request(kube::Verb verb, const kube::Resource& resource, std::string name, Json body = {}) {
    return {.verb = verb,
            .resource = resource,
            .key = {resource.namespaced ? "default" : "", std::move(name)},
            .body = std::move(body),
            .field_manager = "test"};
  }

  /// Fails the test on a refusal.
  kube::Object must(const kube::Request& sent) {
    const Answer answer = server.send(sent);
    EXPECT_TRUE(answer) << answer.error().message;
    return answer ? kube::Object(answer->body) : kube::Object();
  }

  Answer try_create(const kube::Resource& resource, std::string_view yaml) {
    return server.send(request(kube::Verb::Create, resource, "", from_yaml(yaml)));
  }
  kube::Object create(const kube::Resource& resource, std::string_view yaml) {
    return must(request(kube::Verb::Create, resource, "", from_yaml(yaml)));
  }
  kube::Object patch(const kube::Resource& resource, std::string name, std::string_view yaml) {
    return must(request(kube::Verb::Patch, resource, std::move(name), from_yaml(yaml)));
  }
  kube::Object create_pod(std::string_view name, std::string_view node) {
    return create(
        kube::kPods,
        fmt::format("{{metadata: {{name: {}}}, spec: {{nodeName: '{}', containers: [{{name: c, image: x}}]}}}}", name,
                    node));
  }
  kube::Resource resource(std::string_view name) const { return server.api.find_resource(name).value(); }

  TestServer server;
};

}  // namespace fauxlet::fakes::apiserver
