#include "sim/trace/secret_values.hpp"

#include <gmock/gmock.h>

#include "reports/json_report.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

TEST(SecretValues, AreHiddenInEachSpelling) {
  SecretValues secrets;
  secrets.add(
      *parse_yaml(R"({kind: Secret, stringData: {a: "first line\nsecond \"line\"", b: no1}, data: {c: Q0FOQVJZ}})"));
  EXPECT_EQ(secrets.hidden_in("a: CANARY, b: Q0FOQVJZ"), "a: <secret>, b: <secret>");
  EXPECT_EQ(secrets.hidden_in(R"("first line\nsecond \"line\"")"), R"("<secret>\n<secret>")");
  EXPECT_EQ(secrets.hidden_in("it was first lin..."), "it was <secret>...");
  EXPECT_EQ(secrets.hidden_in("first light, no1"), "first light, no1");
}

TEST(SecretValues, ReachNoReport) {
  const std::string start = R"(
steps:
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: pull}, stringData: {token: CANARYVALUE1}}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: p}
      spec: {containers: [{name: m, image: a, env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: pull, key: token}}}]}]}
  - expect: )";
  for (const char* view :
       {"{container: {env: {$cel: '\"GPU\" in self'}}}", "{object: {kind: Secret, data: {token: b3RoZXI=}}}"}) {
    const std::string report =
        to_json(reports::ScenarioResult::of(play_text(start + view, {}, {.detailed = true}))).dump();
    EXPECT_THAT(report, testing::HasSubstr("<secret>"));
    EXPECT_THAT(report, testing::Not(testing::ContainsRegex("CANARY|Q0FOQVJZ")));
  }
}

}  // namespace
}  // namespace fauxlet::sim
