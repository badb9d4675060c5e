// Replays the CEL specification's conformance cases: cel_conformance CASES.jsonl
//
// Each line has a name, an expr, perhaps bindings, and either a value or `"error": true`. Values are written as
// protobuf's JSON has cel.expr.Value.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/cel/program.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "src/cel/values/comparison.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

constexpr int kRequiredPercent = 98;

Value read_value(const Json& json) {
  if (json.has("boolValue")) return Value::of_bool(json["boolValue"].boolean());
  if (json.has("int64Value")) return Value::of_int(std::stoll(json["int64Value"].str()));
  if (json.has("uint64Value")) return Value::of_uint(std::stoull(json["uint64Value"].str()));
  if (json.has("stringValue")) return Value::of_string(json["stringValue"].str());
  if (json.has("bytesValue")) return Value::of_bytes(decode_base64(json["bytesValue"].str()).value());
  if (json.has("typeValue")) return Value::of_type(json["typeValue"].str());
  if (const Json* number = json.find("doubleValue"))
    return Value::of_double(number->is_string() ? std::stod(number->str()) : number->number());
  if (const Json* list = json.find("listValue")) {
    std::vector<Value> items;
    for (const Json& item : (*list)["values"].items()) items.push_back(read_value(item));
    return Value::of_list(std::move(items));
  }
  if (const Json* map = json.find("mapValue")) {
    std::vector<std::pair<Value, Value>> entries;
    for (const Json& entry : (*map)["entries"].items())
      entries.emplace_back(read_value(entry["key"]), read_value(entry["value"]));
    return Value::of_map(std::move(entries));
  }
  return json.find("nullValue") != nullptr ? Value() : Value::of_error("unknown kind of value");
}

/// Stricter than CEL's equality: 1 is not 1.0, and NaN is NaN.
bool identical(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return false;
  if (left.is(Value::Kind::Double) && std::isnan(left.real())) return std::isnan(right.real());
  if (left.is(Value::Kind::List)) return std::ranges::equal(left.items(), right.items(), identical);
  if (!left.is(Value::Kind::Map)) return equal(left, right);
  return std::ranges::equal(left.mapping().keys(), right.mapping().keys(), [&](const Value& one, const Value& other) {
    return identical(one, other) && identical(left.mapping().find(one).value(), right.mapping().find(other).value());
  });
}

Result<Value> evaluate_case(const Json& test) {
  Environment environment{.variables = {}, .dialect = Environment::Dialect::Unchecked};
  std::vector<Binding> bindings;
  for (const auto& [name, value] : test["bindings"].members()) {
    environment.variables.push_back({name});
    bindings.push_back({name, read_value(value)});
  }
  const Result<Program> program = Program::compile(test["expr"].str(), environment);
  if (!program) return program.error();
  return program->evaluate(bindings).value;
}

bool passes(const Json& test) {
  const Result<Value> got = evaluate_case(test);
  if (test.has("error") ? !got : got && identical(*got, read_value(test["value"]))) return true;
  fmt::print("MISS {}: {}\n  wanted {}\n  got {}\n", test["name"].str(), test["expr"].str(),
             test.has("error") ? "an error" : test["value"].dump(),
             got ? got->type_name() + " " + got->to_json().value_or("?").dump() : got.error().message);
  return false;
}

int replay(const char* path) {
  std::ifstream file(path);
  int passed = 0;
  int failed = 0;
  for (std::string line; std::getline(file, line);) {
    const Result<Json> test = parse_json(line);
    if (!test) {
      fmt::print(stderr, "{}:{}: {}\n", path, passed + failed + 1, test.error().message);
      return 2;
    }
    ++(passes(*test) ? passed : failed);
  }
  if (passed + failed == 0) {
    fmt::print(stderr, "{}: no cases\n", path);
    return 2;
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  return passed * 100 >= (passed + failed) * kRequiredPercent ? 0 : 1;
}

}  // namespace
}  // namespace fauxlet::cel

int main(int argc, char** argv) {
  if (argc == 2) return fauxlet::cel::replay(argv[1]);
  fmt::print(stderr, "usage: cel_conformance CASES.jsonl\n");
  return 2;
}
