#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "fakes/apiserver/schema/schema.hpp"
#include "fakes/apiserver/served.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

// Decoding walks a struct's fields beside an object's sorted members, and would drop a field that is out of order.
TEST(BuiltinSchemas, KeepTheirFieldsSorted) {
  std::vector<const Schema*> waiting;
  for (const Served& served : builtin_resources(34)) waiting.push_back(served.schema);
  std::set<const Schema*> seen;
  while (!waiting.empty()) {
    const Schema* schema = waiting.back();
    waiting.pop_back();
    if (schema == nullptr || !seen.insert(schema).second) continue;
    EXPECT_TRUE(std::ranges::is_sorted(schema->fields, {}, &Field::name)) << schema->name;
    waiting.push_back(schema->item);
    for (const Field& field : schema->fields) waiting.push_back(field.schema);
  }
  EXPECT_GT(seen.size(), 300);
}

}  // namespace
}  // namespace fauxlet::fakes::apiserver
