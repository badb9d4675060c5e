#include "fauxlet/cel/program.hpp"

#include <gmock/gmock.h>

#include <random>

#include "fauxlet/core/json_text.hpp"
#include "tests/src/cel/table.hpp"

namespace fauxlet::cel {
namespace {

using testing::HasSubstr;

/// The result as JSON, or the error.
std::string outcome_of(const std::string& expression, const Environment& environment = {},
                       const std::vector<Binding>& bindings = {}) {
  const Result<Program> program = Program::compile(expression, environment);
  if (!program) return program.error().message;
  const Result<Value> value = program->evaluate(bindings).value;
  if (!value) return value.error().message;
  const Result<Json> json = value->to_json();
  return json ? json->dump() : json.error().message;
}

std::string unchecked(const std::string& expression) {
  return outcome_of(expression, {{}, Environment::Dialect::Unchecked});
}

std::string repeat(const std::string& text, int times) {
  std::string repeated;
  for (; times > 0; --times) repeated += text;
  return repeated;
}

/// Applies `step` to `a` so many times.
std::string grow(const std::string& seed, const std::string& step, int times, const std::string& last) {
  return "cel.bind(a, " + seed + ", " + repeat("cel.bind(a, " + step + ", ", times) + last + repeat(")", times + 1);
}

Type widget_type() {
  return Type::from_schema(*parse_json(R"({"type": "object", "properties": {
    "ratio": {"type": "number"}, "max-age": {"type": "string", "format": "duration"}, "namespace": {"type": "string"},
    "port": {"x-kubernetes-int-or-string": true}, "free": {"x-kubernetes-preserve-unknown-fields": true},
    "few": {"type": "array", "maxItems": 10, "items": {"type": "string", "maxLength": 25}},
    "many": {"type": "array", "items": {"type": "string"}},
    "labels": {"type": "object", "additionalProperties": {"type": "string", "format": "byte"}}}})"),
                           Type::Root::Yes);
}

std::string on_widget(const std::string& rule) {
  const Json widget = *parse_json(R"({"kind": "Widget", "metadata": {"name": "w", "uid": "1"}, "ratio": 2,
    "max-age": "1h", "namespace": "n", "port": "http", "few": null, "labels": {"k": "YQ=="}})");
  return outcome_of(rule, {{{"self", widget_type()}}}, {{"self", Value::from_json(widget, widget_type())}});
}

TEST(Program, LibrariesAnswerAsInKubernetes) {
  const std::vector<Row> rows = read_table("library_results.tsv");
  ASSERT_GT(rows.size(), 50U);
  for (const auto& [outcome, expression] : rows) {
    const std::string got = outcome_of(expression);
    EXPECT_TRUE(outcome == "true" ? got == "true" : !got.starts_with("ERROR") && got.find(outcome) != std::string::npos)
        << expression << "\n"
        << got;
  }
}

TEST(Program, UncheckedDialectHasTheListExtensions) {
  EXPECT_EQ(unchecked("[3, 1, 3, 2].distinct().sort().reverse().slice(0, 2)"), "[3,2]");
  EXPECT_EQ(unchecked("[['bb', ['c']], 'a'].flatten(2).sortBy(s, s.size())"), R"(["c","a","bb"])");
  EXPECT_EQ(unchecked("lists.range(3)"), "[0,1,2]");
  EXPECT_EQ(unchecked("[1, 'a'].sort()"), "list elements must have the same type");
  EXPECT_THAT(unchecked("[1].slice(0, 2)"), HasSubstr("cannot slice"));
}

TEST(Program, RulesAndPoliciesLackBind) {
  EXPECT_THAT(outcome_of("cel.bind(a, 1, a)"), HasSubstr("undeclared reference"));
}

TEST(Program, ResultsBecomeJson) {
  EXPECT_EQ(unchecked("{'a': [1u, b'a', duration('1m'), quantity('1.5Gi'), optional.none()]}"),
            R"({"a":[1,"YQ==","60s","1536Mi",null]})");
  EXPECT_THAT(unchecked("{1: 2}"), HasSubstr("keys are strings"));
}

TEST(Program, ASchemaTypesAndConvertsItsValues) {
  EXPECT_EQ(on_widget("self.ratio / 4.0"), "0.5");
  EXPECT_EQ(on_widget("self.max__dash__age > duration('59m') && self.labels.k == b'a'"), "true");
  EXPECT_EQ(on_widget("self.__namespace__ + self.namespace + self.kind + self.metadata.name"), R"("nnWidgetw")");
  EXPECT_EQ(on_widget("type(self.port) == string && !has(self.few)"), "true");
  EXPECT_THAT(on_widget("self.metadata.uid"), HasSubstr("undefined field 'uid'"));
  EXPECT_THAT(on_widget("self.free"), HasSubstr("undefined field 'free'"));
  EXPECT_THAT(on_widget("self.ratio == 2"),
              HasSubstr("found no matching overload for '_==_' applied to '(double, int)'"));
}

TEST(Program, ASchemaBoundsTheEstimatedCost) {
  const Environment environment{{{"self", widget_type()}}};
  // Reading the list and the result cost 3. A step costs 3, reading `s` 1, and searching 100 bytes 10.
  EXPECT_EQ(Program::compile("self.few.all(s, s.contains('x'))", environment)->estimated_cost(), 3 + 10 * 14U);
  EXPECT_GT(Program::compile("self.many.all(s, s.contains('x'))", environment)->estimated_cost(), 1000 * kCostLimit);
}

TEST(Program, KnowsWhichVariablesItReads) {
  const auto program = Program::compile("[self].all(oldSelf, oldSelf)", {{{"self"}, {"oldSelf"}}});
  EXPECT_TRUE(program->reads("self"));
  EXPECT_FALSE(program->reads("oldSelf"));
  EXPECT_EQ(program->evaluate({}).value.error().message, "no such attribute(s): self");
}

TEST(Program, ALazyFieldIsComputedOnceAndOnlyIfRead) {
  std::vector<std::string> computed;
  const Value variables = Value::lazy_object({"a", "b", "bad"}, [&](std::string_view name) -> Result<Value> {
    computed.emplace_back(name);
    if (name == "bad") return Error{"no good"};
    return Value::of_int(2);
  });
  EXPECT_EQ(outcome_of("variables.a * variables.a", {{{"variables"}}}, {{"variables", variables}}), "4");
  EXPECT_THAT(computed, testing::ElementsAre("a"));
  EXPECT_EQ(outcome_of("variables.bad", {{{"variables"}}}, {{"variables", variables}}), "no good");
}

TEST(Program, TheCostLimitEndsAnEvaluationWhateverSurroundsIt) {
  const auto program = Program::compile("[1, 2, 3].all(n, n > 0) || true", {});
  EXPECT_EQ(program->evaluate({}, 16).cost, 16U);
  EXPECT_EQ(program->evaluate({}, 15).value.error().message, "operation cancelled: actual cost limit exceeded");
}

TEST(Program, NestingAndLengthAreBounded) {
  for (const char* opener : {"(", "[", "{1:", "f(", "a[", "true?1:"}) {
    EXPECT_THAT(outcome_of(repeat(opener, 5000)), HasSubstr("recursion")) << opener;
  }
  for (const char* link : {"+1", ".a", "[0]", ".f()"}) {
    EXPECT_THAT(outcome_of("a" + repeat(link, 5000)), HasSubstr("recursion")) << link;
  }
  EXPECT_THAT(outcome_of(repeat(" ", 100'001)), HasSubstr("size exceeds limit"));
  EXPECT_EQ(outcome_of("size(" + repeat("[", 240) + repeat("]", 240) + ")"), "1");
  EXPECT_EQ(outcome_of(repeat("!", 5000) + "true" + repeat("&&true", 5000)), "true");
}

TEST(Program, ValuesAndTypesThatDoubleAreCutShort) {
  EXPECT_EQ(unchecked(grow("[1]", "[a, a]", 60, "a == a")), "value too large");
  EXPECT_EQ(unchecked(grow("1", "[[[[a]]]]", 100, "a")), "value too large");
  EXPECT_THAT(unchecked(grow("'x'", "a + a", 60, "a")), HasSubstr("cost limit"));
  EXPECT_EQ(unchecked(grow("'xx'", "a.replace('x', a)", 6, "a")), "value too large");
  EXPECT_THAT(outcome_of(grow("1", "{a: a}", 60, "true"), {.variables = {}, .offers_bind = true}),
              HasSubstr("types are too complex"));
}

TEST(Program, AMangledExpressionGivesAValueOrAMessage) {
  const std::vector<Row> rows = read_table("library_results.tsv");
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text = rows.at(random() % rows.size()).expression;
    const std::string& donor = rows.at(random() % rows.size()).expression;
    const std::size_t from = random() % donor.size();
    const std::size_t to = random() % text.size();
    const std::size_t length = random() % 4;
    text.replace(to, random() % 4, donor.substr(from, length));
    EXPECT_THAT(outcome_of(text), testing::Not(testing::IsEmpty())) << text;
    EXPECT_THAT(unchecked(text), testing::Not(testing::IsEmpty())) << text;
  }
}

}  // namespace
}  // namespace fauxlet::cel
