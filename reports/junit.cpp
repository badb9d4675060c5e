#include "reports/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "reports/console.hpp"
#include "reports/safe_text.hpp"

namespace fauxlet::reports {
namespace {

std::string xml_text(std::string_view text) {
  return with_replacements(printable(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string xml_attribute(std::string_view text) {
  return with_replacements(xml_text(text), {{"\"", "&quot;"}, {"\n", "&#10;"}, {"\t", "&#9;"}});
}

double in_seconds(Duration length) { return std::chrono::duration<double>(length).count(); }

/// JUnit tells a test that could not be run from one that failed.
bool is_junit_error(const ScenarioResult& result) {
  return !result.passed() && result.sample.failures.front().code == "error";
}

std::string junit_outcome(const ScenarioResult& result) {
  if (result.skipped()) return fmt::format("      <skipped message=\"{}\"/>\n", xml_attribute(result.sample.skipped));
  if (result.passed() && result.sample.notes.empty()) return "";
  const std::string console = xml_text(to_text(result, Colour::Off));
  if (result.passed()) return fmt::format("      <system-out>{}</system-out>\n", console);
  const Failure& first = result.sample.failures.front();
  return fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                     is_junit_error(result) ? "error" : "failure", xml_attribute(first.code),
                     xml_attribute(first.message), console);
}

std::string junit_case(const ScenarioResult& result) {
  const RunRecord& run = result.sample;
  const std::string tag =
      fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" time="{2:.3f}")", xml_attribute(run.scenario),
                  xml_attribute(run.file), in_seconds(result.wall_time));
  const std::string outcome = junit_outcome(result);
  return outcome.empty() ? tag + "/>\n" : tag + ">\n" + outcome + "    </testcase>\n";
}

}  // namespace

std::string junit_text(const Report& report) {
  std::string body;
  double seconds = 0;
  for (const ScenarioResult& result : report.scenarios) {
    body += junit_case(result);
    seconds += in_seconds(result.wall_time);
  }
  const std::string gaps = gaps_text(report);
  // Readers of JUnit count only test cases, so the lacking runs are one.
  const std::size_t lacking = report.incomplete() ? 1 : 0;
  if (lacking > 0) {
    body += fmt::format(
        "    <testcase name=\"all runs were played\" classname=\"fauxlet\" time=\"0\">\n"
        "      <error type=\"incomplete\" message=\"{}\"/>\n    </testcase>\n",
        xml_attribute(trim(gaps)));
  }
  if (!gaps.empty()) body += "    <system-err>" + xml_text(gaps) + "</system-err>\n";

  const auto errors = static_cast<std::size_t>(std::ranges::count_if(report.scenarios, is_junit_error));
  const std::string totals =
      fmt::format(R"(name="fauxlet" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                  report.scenarios.size() + lacking, report.failed() - errors, errors + lacking, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"{2}\">\n{1}  "
      "</testsuite>\n</testsuites>\n",
      totals, body, report.skipped());
}

}  // namespace fauxlet::reports
