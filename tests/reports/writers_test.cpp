#include <gmock/gmock.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "reports/coverage.hpp"
#include "reports/github.hpp"
#include "reports/html.hpp"
#include "reports/json_report.hpp"
#include "reports/junit.hpp"
#include "reports/safe_text.hpp"
#include "tests/reports/example_report.hpp"

namespace fauxlet::reports {
namespace {

using ::testing::HasSubstr;

TEST(Printable, KeepsTextAndSpellsOutTheRest) {
  EXPECT_EQ(printable("a\tb\né€😀"), "a\tb\né€😀");
  EXPECT_EQ(printable(std::string("\x1b\r\x7f\0", 4)), R"(\x1b\x0d\x7f\x00)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)") << "a C1 control";
  EXPECT_EQ(printable("\xc0\xbc"), R"(\xc0\xbc)") << "an overlong <";
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)") << "a surrogate";
  EXPECT_EQ(printable("\xef\xbf\xbf"), R"(\xef\xbf\xbf)") << "not allowed in XML";
  EXPECT_EQ(printable("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)") << "beyond Unicode";
  EXPECT_EQ(printable("\xe2\x82x\xff\xe2"), R"(\xe2\x82x\xff\xe2)") << "cut short";
}

TEST(Junit, TellsFailuresFromErrors) {
  const std::string xml = junit_text({.scenarios = {passing("a"), failing("b", {.code = "step", .message = "no"}),
                                                    failing("c", {.code = "error", .message = "crashed"})}});
  EXPECT_THAT(xml, HasSubstr(R"(<testsuite name="fauxlet" tests="3" failures="1" errors="1")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testcase name="a" classname="./a.yaml" file="./a.yaml" time="0.000"/>)"));
  EXPECT_THAT(xml, HasSubstr(R"(<failure type="step" message="no">FAIL b)"));
  EXPECT_THAT(xml, HasSubstr(R"(<error type="error" message="crashed">)"));
}

TEST(Junit, KeepsTextText) {
  const std::string xml = junit_text({.scenarios = {failing("a", {.code = "step", .message = "<b>&\"]]>\n\x01\xff"})}});
  EXPECT_THAT(xml, HasSubstr(R"(message="&lt;b&gt;&amp;&quot;]]&gt;&#10;\x01\xff">)"));
  EXPECT_THAT(xml, HasSubstr(": &lt;b&gt;&amp;\"]]&gt;\n"));
}

TEST(Github, AnnotatesEachFailureAndFindingInOneLine) {
  ScenarioResult warned = passing("w");
  warned.sample.notes = {{"not-modelled", "100%"}};
  const Failure failure{.place = {"./a,b.yaml", 3, 5}, .message = "x\n::error::y\r"};
  EXPECT_EQ(github_annotations({.scenarios = {failing("a::b", failure), warned, passing("p")}}),
            "::error file=a%2Cb.yaml,line=3,col=5,title=a%3A%3Ab::./a,b.yaml:3:5: x%0A::error::y\\x0d\n"
            "::warning file=w.yaml,title=w::not-modelled: 100%25\n");
}

TEST(Github, DefusesCommandsInConsoleText) {
  EXPECT_EQ(without_github_commands("a::b\n\n  ::error::x\n ##[error]y\n"),
            "a::b\n\n  \\x3a:error::x\n ##\\x5berror]y\n");
}

TEST(Coverage, CountsEveryProbeAndNamesItsScenarios) {
  Report report{.scenarios = {passing("a"), passing("b"), passing("c")},
                .probes = {{"often", "Often."}, {"never", "Never."}}};
  report.scenarios[0].probes["often"] = 2;
  report.scenarios[2].probes["often"] = 3;
  EXPECT_EQ(
      coverage_json(report),
      *parse_json(R"({"format": "fauxlet-coverage/v1", "complete": true, "reached": 1, "neverReached": 1, "probes": [
      {"name": "never", "description": "Never.", "count": 0, "scenarios": []},
      {"name": "often", "description": "Often.", "count": 5, "scenarios": ["a", "c"]}]})"));
  EXPECT_EQ(coverage_summary(report), "1 of 2 probes were never reached");
}

TEST(Html, HoldsTheWholeReportWhateverItsText) {
  const Report report{.scenarios = {passing("</script><!--<script>{{script}}{{report}}")}};
  const std::string page = html_text(report);
  constexpr std::string_view kOpening = R"(<script id="report" type="application/json">)";
  const std::size_t start = page.find(kOpening) + kOpening.size();
  EXPECT_EQ(*parse_json(page.substr(start, page.find('<', start) - start)), to_json(report));
}

}  // namespace
}  // namespace fauxlet::reports
