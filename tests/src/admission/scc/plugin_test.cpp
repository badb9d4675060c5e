#include "fauxlet/admission/scc.hpp"
#include "src/admission/scc/constraints.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::admission::scc {
namespace {

using plugin::answer_with;
using plugin::is_request;
using testing::Return;

class SccAdmission : public testing::Test, protected plugin::MockedProcess {
 protected:
  SccAdmission() {
    Json standard = Json::list();
    const auto documents = parse_yaml_stream(system().manifests, Positions::Skip);
    for (const YamlDocument& each : *documents) {
      if (each.value["kind"] == kConstraints.kind) standard.push(each.value);
    }
    const Json namespaces = plugin::from_yaml(R"(items: [{metadata: {name: team, annotations: {
        openshift.io/sa.scc.uid-range: 100/10, openshift.io/sa.scc.mcs: s0}}}])");
    ON_CALL(api, respond(is_request(kube::Verb::List, kConstraints)))
        .WillByDefault(Return(answer_with(Json::map({{"items", standard}}))));
    ON_CALL(api, respond(is_request(kube::Verb::List, kube::kNamespaces)))
        .WillByDefault(Return(answer_with(namespaces)));
  }

  kube::ApiResult<> admit_in(const std::string& ns) {
    write_.key = {ns, "app"};
    return run(admission_->admit(write_));
  }

  std::unique_ptr<Plugin> admission_ = make_plugin(executor, api);
  Attributes write_{.resource = kube::kPods,
                    .object = kube::Object(plugin::from_yaml("spec: {serviceAccountName: app, containers: [{}]}")),
                    .user = {"alice", {"system:authenticated"}, Json()}};
};

TEST_F(SccAdmission, AsksRbacAboutTheAccountAndTheRequester) {
  std::vector<std::string> asked;
  ON_CALL(api, respond(is_request(kube::Verb::Create, kube::kSubjectAccessReviews)))
      .WillByDefault([&](const kube::Request& review) {
        const Json& spec = review.body["spec"];
        asked.push_back(spec["user"].str() + " " + spec["resourceAttributes"]["name"].str());
        return answer_with(Json::map().set_at({"status", "allowed"}, spec["user"] == "alice"));
      });
  ASSERT_TRUE(admit_in("team"));
  EXPECT_THAT(asked, testing::ElementsAre("system:serviceaccount:team:app anyuid", "alice anyuid"));
  EXPECT_EQ(write_.object.annotations()["openshift.io/scc"], "anyuid");
}

TEST_F(SccAdmission, FailedReviewAdmitsThePodUnderNoOtherScc) {
  ON_CALL(api, respond(is_request(kube::Verb::Create, kube::kSubjectAccessReviews)))
      .WillByDefault(Return(kube::ApiError{0, "", "timed out", Json()}));
  EXPECT_EQ(admit_in("team").error().code, 500);
}

TEST_F(SccAdmission, WaitsTenSecondsForTheNamespacesAnnotations) {
  const Time start = loop.now();
  EXPECT_THAT(admit_in("bare").error().message,
              testing::HasSubstr("unable to find annotation openshift.io/sa.scc.uid-range"));
  EXPECT_EQ(loop.now() - start, 10s);
}

TEST_F(SccAdmission, LeavesSubresourcesAndDeletionsAlone) {
  EXPECT_TRUE(admission_->handles(write_));
  write_.subresource = "binding";
  EXPECT_FALSE(admission_->handles(write_));
  write_.subresource = "";
  write_.operation = Operation::Delete;
  EXPECT_FALSE(admission_->handles(write_));
}

}  // namespace
}  // namespace fauxlet::admission::scc
