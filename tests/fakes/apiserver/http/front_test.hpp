#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/core/yaml.hpp"
#include "tests/fakes/apiserver/test_front.hpp"

namespace fauxlet::fakes::apiserver::http {

/// A front whose `default` namespace takes pods. A path without a leading slash is in that namespace of the core group.
class FrontTest : public testing::Test {
 protected:
  FrontTest() { write("POST", "serviceaccounts", "metadata: {name: default}"); }

  KeptExchange& get(const std::string& path, wire::http::Headers headers = {}) {
    return site.send({.target = target_of(path), .headers = std::move(headers)});
  }
  KeptExchange& try_write(const std::string& method, const std::string& path, std::string_view yaml) {
    const char* type = method == "PATCH" ? "application/merge-patch+json" : "application/json";
    return site.send({method, target_of(path), {{"Content-Type", type}}, parse_yaml(yaml)->dump()});
  }
  /// Fails the test on a refusal.
  Json write(const std::string& method, const std::string& path, std::string_view yaml = "{}") {
    const KeptExchange& answer = try_write(method, path, yaml);
    EXPECT_LT(answer.response.status, 300) << answer.response.body;
    return answer.json();
  }
  void run_pod(const std::string& name) {
    write("POST", "pods",
          "{metadata: {name: " + name +
              ", labels: {app: web}}, spec: {nodeName: n1, containers: [{name: c, image: x}]}}");
    write("PATCH", "pods/" + name + "/status",
          "status: {phase: Running, conditions: [{type: Ready, status: 'True'}],"
          " containerStatuses: [{name: c, containerID: 'cri://second', state: {running: {}},"
          " lastState: {terminated: {containerID: 'cri://first'}}}]}");
  }

  static wire::http::Headers bearing(const std::string& token) { return {{"Authorization", "Bearer " + token}}; }
  static std::string target_of(const std::string& path) {
    return path.starts_with('/') ? path : "/api/v1/namespaces/default/" + path;
  }

  TestFront site;
};

}  // namespace fauxlet::fakes::apiserver::http
