#include <string>

#include "fauxlet/core/text.hpp"
#include "tests/fakes/apiserver/http/front_test.hpp"

namespace fauxlet::fakes::apiserver::http {
namespace {

TEST_F(FrontTest, ATokenEndsWithItsLifetimeItsPodOrItsAccount) {
  run_pod("a");
  const auto token_for = [&](std::string_view request) {
    return bearing(write("POST", "serviceaccounts/default/token", request)["status"]["token"].str());
  };
  const auto brief = token_for("spec: {expirationSeconds: 600}");
  const auto bound = token_for("spec: {boundObjectRef: {kind: Pod, name: a}}");
  const auto plain = token_for("spec: {}");
  const auto status_for = [&](const wire::http::Headers& holder) { return get("/api", holder).response.status; };

  EXPECT_EQ(status_for(brief), 200);
  site.server.loop.run_for(601s);
  EXPECT_EQ(status_for(brief), 401);
  EXPECT_EQ(status_for(bound), 200);
  write("DELETE", "pods/a", "gracePeriodSeconds: 0");
  run_pod("a");
  EXPECT_EQ(status_for(bound), 401);
  EXPECT_EQ(status_for(plain), 200);
  write("DELETE", "serviceaccounts/default");
  EXPECT_EQ(status_for(plain), 401);
}

TEST_F(FrontTest, TheRolesForPeopleBuildOnEachOtherAndOnWhatIsAggregatedToThem) {
  const std::string rbac = "/apis/rbac.authorization.k8s.io/v1/";
  write("POST", rbac + "clusterroles",
        "{metadata: {name: extra, labels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}},"
        " rules: [{apiGroups: [''], resources: [podtemplates], verbs: [list]}]}");
  const auto readable_by = [&](const std::string& role) {
    write("POST", rbac + "namespaces/default/rolebindings",
          replace_all("{metadata: {name: X}, roleRef: {kind: ClusterRole, name: X}, subjects: [{kind: User, name: X}]}",
                      "X", role));
    int readable = 0;
    for (const std::string& path :
         {target_of("pods"), target_of("podtemplates"), target_of("secrets"), rbac + "namespaces/default/roles"}) {
      if (get(path, {{"Impersonate-User", role}}).response.status == 200) ++readable;
    }
    return readable;
  };
  EXPECT_EQ(readable_by("view"), 2);
  EXPECT_EQ(readable_by("edit"), 3);
  EXPECT_EQ(readable_by("admin"), 4);
}

TEST_F(FrontTest, ABudgetStopsTheEvictionThatWouldBreakIt) {
  for (const char* name : {"a", "b", "c"}) run_pod(name);
  write("POST", "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
        "{metadata: {name: web}, spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}}");
  EXPECT_THAT(try_write("POST", "pods/a/eviction", "metadata: {name: a}").response.body,
              testing::HasSubstr("still being processed"));
  Json budget = site.server.api.peek({"policy", "v1", "poddisruptionbudgets"}, {"default", "web"}).json();
  budget.set(
      "status",
      *parse_yaml(
          "{observedGeneration: 1, expectedPods: 3, currentHealthy: 3, desiredHealthy: 2, disruptionsAllowed: 1}"));
  write("PUT", "/apis/policy/v1/namespaces/default/poddisruptionbudgets/web/status", budget.dump());
  write("POST", "pods/a/eviction", "metadata: {name: a}");
  const KeptExchange& second = try_write("POST", "pods/b/eviction", "metadata: {name: b}");
  EXPECT_EQ(second.response.status, 429);
  EXPECT_THAT(second.response.body, testing::HasSubstr("web needs 2 healthy pods and has 3 currently"));
  EXPECT_FALSE(site.server.api.peek(kube::kPods, {"default", "b"}).deleting());
}

TEST_F(FrontTest, AStatusHasItsMembersInTheOrderOfKubernetes) {
  EXPECT_THAT(try_write("POST", "/apis/batch/v1/namespaces/default/cronjobs", "metadata: {name: a}").response.body,
              testing::HasSubstr(
                  R"("reason":"Invalid","details":{"name":"a","group":"batch","kind":"CronJob","causes":[{"reason":)"));
}

TEST_F(FrontTest, ManyLongWarningsAreCutToWhatAClientTakes) {
  Json map = Json::map({{"metadata", Json::map({{"name", "a"}})}});
  for (int i = 0; i < 100; ++i) map.set(std::to_string(i) + std::string(1000, 'x') + "\r\n", true);
  const std::string warnings = join(try_write("POST", "configmaps", map.dump()).response.headers.all("Warning"), "");
  EXPECT_THAT(warnings, testing::StartsWith(R"(299 - "unknown field \"0xx)"));
  EXPECT_LT(warnings.size(), 5000);
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver::http
