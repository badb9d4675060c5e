// An expectation that cannot fail is refused, or fails.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fauxlet/core/text.hpp"
#include "tests/sim/playing.hpp"

namespace fauxlet::sim {
namespace {

using testing::HasSubstr;

const std::string kRunningPod = kPodWithDevice + "\n  - expect: {container: {pod: user, state: running}}";

/// Why a scenario with this last step is refused; empty if it is not.
std::string refusal_of_step(const std::string& step) {
  try {
    scenario_from(kRunningPod + "\n  - " + step, {});
    return "";
  } catch (const InputError& error) {
    return error.message;
  }
}

TEST(SureExpectations, OperatorsOfTheWrongTypeAreRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"cdiDevices: {$not: {$matches: gpu}}", "$matches is for a string"},
      {"restarts: {$not: {$matches: '1'}}", "$matches is for a string"},
      {"env: {$not: {$contains: GPU}}", "$contains is for a string or a list"},
      {"log: {$not: {$length: 3}}", "$length is for a list or a map"},
      {"state: {$not: {$anyOf: []}}", "nothing matches"}};
  for (const auto& [pattern, why] : cases)
    EXPECT_THAT(refusal_of_step(fmt::format("expect: {{container: {{{}}}}}", pattern)), HasSubstr(why)) << pattern;
}

TEST(SureExpectations, NamesThatNothingCanHaveCannotBeDenied) {
  const std::pair<const char*, const char*> cases[] = {
      {"container: {node: node1}", R"(unknown node "node1"; did you mean "n1")"},
      {"container: {node: {$anyOf: [n1, n2]}}", "unknown node"},
      {"daemonSet: {nodes: {$contains: n2}}", "unknown node"},
      {"object: {kind: Pod, spec: {nodeName: n2}}", "unknown node"},
      {"call: {driver: gpu.example.org}", "unknown driver"},
      {"container: {pod: default/user}", "cannot be an object's name"},
      {"object: {kind: ConfigMap, metadata: {name: 'a-*'}}", "cannot be an object's name"},
      {"object: {kind: Node, metadata: {namespace: default}}", "in no namespace"},
      {"container: {namespace: defualt}", R"(did you mean "default")"},
      {"claim: {pools: [node1]}", "unknown pool"},
      {"object: {kind: Pod, status: {phase: running}}", R"(did you mean "Running")"},
      {"container: {reason: crashloopbackoff}", "cannot be a reason"},
      {"container: {cpuset: '0,1'}", "cannot be a cpuset"},
      {"container: {mounts: {dev/a: {$not: null}}}", "cannot be a path"},
      {"container: {$cel: has(self.restart)}", R"(unknown field "restart"; did you mean "restarts")"},
      {"file: {path: {$matches: ^/run/cdi}}", "spells /run as /var/run"},
      {"event: {about: user}", "write KIND/NAME"},
      {"event: {about: Pod/user}", R"(did you mean "pod/user")"},
      {"file: {path: etc/cdi/a.json}", "cannot be a path"},
      {"container: {cdiDevices: [dev-0]}", "cannot be a CDI device"}};
  for (const auto& [view, why] : cases)
    EXPECT_THAT(refusal_of_step(fmt::format("{{expect: {{{}}}, count: 0}}", view)), HasSubstr(why)) << view;
  EXPECT_THAT(refusal_of_step("expect: {container: {node: {$not: n2}}}"), HasSubstr("unknown node"));
  EXPECT_EQ(refusal_of_step("{expect: {container: {node: n2}}, count: 0}\n"
                            "  - apply: {apiVersion: v1, kind: Node, metadata: {name: n2}}"),
            "");
}

TEST(SureExpectations, EmptyOptionsAndUnknownSubresourcesAreRefused) {
  EXPECT_THAT(refusal_of_step("{delete: pod/user, refused: {}}"), HasSubstr("an empty refused"));
  EXPECT_THAT(refusal_of_step("{delete: pod/user, refused: null}"), HasSubstr("refused is empty"));
  EXPECT_THAT(refusal_of_step("{run: ls, output: null}"), HasSubstr("output is empty"));
  EXPECT_THAT(refusal_of_step("fault: {api: kubelet, resource: pods/stauts, error: boom}"),
              HasSubstr(R"(unknown subresource "stauts"; did you mean "status")"));
}

TEST(SureExpectations, AnErrorProvesNoAbsence) {
  EXPECT_THAT(failure_of("\nalways: [{container: {$cel: 'self.env.GPU == \"a\"'}, count: 0}]" + kRunningPod),
              HasSubstr("no such key: GPU"));
  EXPECT_THAT(failure_of(kRunningPod + "\n  - expect: {container: {$not: {$cel: 'self.env.GPU == \"a\"'}}}"),
              HasSubstr("no such key: GPU"));
  EXPECT_THAT(failure_of(kRunningPod + "\n  - {expect: {container: {$cel: self.restarts}}, count: 0}"),
              HasSubstr("neither true nor false"));
  EXPECT_THAT(failure_of(kRunningPod +
                         "\n  - expect: {file: {path: {$contains: cdi}, data: {devices: {$not: {$matches: a}}}}}"),
              HasSubstr("no file matches"));
  // What another key rules out needs no judging.
  EXPECT_EQ(failure_of(kRunningPod + "\n  - {expect: {container: {pod: other, env: {$cel: self.A == 'a'}}}, count: 0}"),
            "");
}

TEST(SureExpectations, EveryObjectOfAStepMustBeRefused) {
  EXPECT_THAT(failure_of(R"(
steps:
  - apply:
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: Bad}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: good}}
    refused: {code: 422})"),
              HasSubstr("accepted configmap/good"));
}

TEST(SureExpectations, AnOldPodDoesNotMakeAnUpgradeReady) {
  const System system{.name = "shop", .manifests = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}})"};
  EXPECT_THAT(failure_of(R"(
steps:
  - install: shop
  - fault: {image: shop, error: gone}
  - {install: shop, args: [new]})",
                         {system}),
              HasSubstr("step 3: Deployment shop of shop did not become ready"));
}

TEST(SureExpectations, AScriptEndsAtItsFirstFailure) {
  EXPECT_THAT(failure_of("\nsteps: [{run: \"(exit 3)\\necho done\"}]"), HasSubstr("exited with code 3"));
}

TEST(SureExpectations, NothingIsJudgedOnTheStateBeforeADisruption) {
  const std::string loses_its_spec = replace_all(kRunningPod, "devices: 1}", "devices: 1, rewriteSpec: false}");
  const std::string still_runs = "\n  - expect: {container: {pod: user, state: running}}";
  const std::string same_life = "\n  - expect: {object: {kind: Pod, status: {containerStatuses: [{ready: true}]}}}";
  const std::string ends_for_good =
      replace_all(kRunningPod, "resourceClaims:", "restartPolicy: Never\n          resourceClaims:");
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (const std::string& text :
         {loses_its_spec + "\n  - restart: node/n1" + still_runs,
          loses_its_spec + "\n  - restart: node/n1\n  - patch: {kind: Pod, metadata: {name: user, labels: {a: b}}}" +
              still_runs,
          kRunningPod + "\n  - delete: pod/user" + still_runs,
          loses_its_spec + "\n  - stop: node/n1\n  - start: node/n1" + same_life,
          ends_for_good + "\n  - exit: {pod: user}" + still_runs}) {
      const reports::RunRecord record = play_text(text, {}, {.seed = seed});
      ASSERT_FALSE(record.passed()) << text;
      EXPECT_THAT(record.failures.front().message, HasSubstr("within 3m"));
    }
  }
}

Task<HttpResponse> answer_scrape(int status) { co_return HttpResponse{status, "requests_total 1\n"}; }

Task<int> export_metrics(Process& process, int status) {
  PortService service;
  service.http = [status](const HttpRequest& /*request*/) { return answer_scrape(status); };
  const Result<Subscription> listening = process.ports.listen(8443, service);
  co_await process.stopping.wait();
  co_return 0;
}

std::string failure_with_metrics(int status, const std::string& step) {
  const Program exporter = [status](Process& process) { return export_metrics(process, status); };
  return failure_of(R"(
programs: {exporter: {builtin: exporter}}
steps:
  - apply:
      - {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}}, spec: {containers: [{name: m, image: exporter}]}}
      - {apiVersion: v1, kind: Service, metadata: {name: s}, spec: {selector: {a: b}, ports: [{port: 8443}]}}
  - {within: 1s, )" + step +
                        "}",
                    system_of("exporter", exporter));
}

TEST(SureExpectations, WhatCannotBeReadIsNotAbsent) {
  EXPECT_EQ(failure_with_metrics(200, "expect: {metric: {name: requests_total, value: 1}}"), "");
  EXPECT_EQ(failure_with_metrics(200, "expect: {metric: {name: errors_total}}, count: 0"), "");
  EXPECT_THAT(failure_with_metrics(403, "expect: {metric: {name: errors_total}}, count: 0"),
              HasSubstr("port 8443 of pod/default/p could not be scraped: it answered with status 403"));
  EXPECT_THAT(failure_of(kRunningPod + "\n  - {expect: {metric: {name: errors_total}}, count: 0}"),
              HasSubstr("no running pod served /metrics"));
  EXPECT_THAT(failure_of(kRunningPod + "\n  - {expect: {file: {path: /var/run/cdi}}, count: 0}"),
              HasSubstr("is a folder"));
  EXPECT_THAT(failure_of(kRunningPod + "\n  - stop: kubelet/n1\n  - {expect: {podResources: {pod: user}}, count: 0}"),
              HasSubstr("the kubelet of n1 did not answer"));
}

}  // namespace
}  // namespace fauxlet::sim
