// Replays what a real API server answered. Each document of a file in answers/ has an `object`, what that `gains` when
// it is created, and `cases`. A case `set`s dotted paths in the object and creates it, and `then` updates it step by
// step, through `status` if a step names that. Its last write has `faults`, is `refused`, or `gains` further fields
// and perhaps `warnings`. A null removes a field, `*` in a message stands for any text, and `$times` repeats an `$item`
// or a `$text`.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "fauxlet/core/text.hpp"
#include "tests/fakes/apiserver/kinds/objects.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

std::vector<YamlDocument> read_documents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return *parse_yaml_stream(text.str(), Positions::Skip);
}

std::vector<YamlDocument> read_answers(std::string_view name) {
  return read_documents(fmt::format("tests/fakes/apiserver/kinds/answers/{}.yaml", name));
}

template <class Change>
Json with_each_part(Json value, const Change& change) {
  const Json before = value;
  for (const auto& [key, member] : before.members()) {
    if (member.is_null()) {
      value.erase(key);
    } else {
      value.set(key, change(member));
    }
  }
  for (std::size_t index = 0; index < before.items().size(); ++index)
    value.edit_items()[index] = change(before.item(index));
  return value;
}

Json expand_repeats(const Json& value) {
  if (!value.has("$times")) return with_each_part(value, expand_repeats);
  Json items;
  std::string text;
  for (std::int64_t index = 0; index < value["$times"].integer(); ++index) {
    if (value.has("$item")) items.push(*parse_yaml(replace_all(value["$item"].dump(), "$i", std::to_string(index))));
    text += value["$text"].str();
  }
  return value.has("$item") ? items : Json(text);
}

Json& step_into(Json& holder, const std::string& step) {
  if (!holder.is_list()) return holder.edit(step);
  const auto index = static_cast<std::size_t>(parse_integer(step).value());
  if (index == holder.size()) holder.push(nullptr);
  return holder.edit_items().at(index);
}

Json with_paths_set(Json object, const Json& changes) {
  for (const auto& [path, value] : changes.members()) {
    Json* place = &object;
    for (const std::string& step : split(path, '.')) place = &step_into(*place, step);
    *place = value;
  }
  return expand_repeats(object);
}

Json without_chance(const Json& value, const std::string& uid) {
  if (!value.is_string()) return with_each_part(value, [&](const Json& part) { return without_chance(part, uid); });
  if (!uid.empty() && value == uid) return "<uid>";
  if (value.str().starts_with("kube-api-access-")) return "kube-api-access-*";
  return parse_time(value.str()) ? "<time>" : value;
}

// Without what differs from one server to the next.
Json comparable(Json object) {
  const std::string uid = object["metadata"]["uid"].str();
  for (const char* field : {"uid", "resourceVersion", "creationTimestamp", "managedFields"})
    object.edit("metadata").erase(field);
  return without_chance(object, uid);
}

void expect_same_faults(const kube::ApiError& error, const Json& wanted) {
  std::vector<std::string> found;
  for (const Json& cause : error.details["causes"].items())
    found.push_back(cause["field"].str() + ": " + cause["message"].str().substr(0, cause["message"].str().find('\n')));
  const std::vector<std::string> patterns = wanted.strings();
  for (const std::string& pattern : patterns) {
    EXPECT_TRUE(std::ranges::any_of(found, [&](const std::string& fault) { return matches_wildcard(pattern, fault); }))
        << "missing " << pattern;
  }
  for (const std::string& fault : found) {
    EXPECT_TRUE(
        std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_wildcard(pattern, fault); }))
        << "extra " << fault;
  }
}

void expect_answer(const Reply& reply, const Json& written, const Json& wanted) {
  ASSERT_EQ(reply.ok(), wanted.has("gains")) << (reply ? "accepted" : reply.error().message);
  if (wanted.has("faults")) return expect_same_faults(reply.error(), wanted["faults"]);
  if (wanted.has("refused")) {
    EXPECT_EQ(fmt::format("{} {}", reply.error().code, reply.error().message), wanted["refused"].str());
    return;
  }
  EXPECT_EQ(to_yaml(comparable(reply->body)), to_yaml(with_paths_set(comparable(written), wanted["gains"])));
  EXPECT_EQ(reply->warnings, wanted["warnings"].strings());
}

void replay_case(const Features& features, const Json& given, const Json& table, const Json& wanted) {
  TestServer server(features);
  for (const Json& object : given.items()) ASSERT_TRUE(write_object(server, kube::Verb::Create, object));
  Reply reply = write_object(server, kube::Verb::Create, with_paths_set(table["object"], wanted["set"]));
  Json written = with_paths_set(with_paths_set(table["object"], table["gains"]), wanted["set"]);
  for (const Json& step : wanted["then"].items()) {
    ASSERT_TRUE(reply) << reply.error().message;
    const bool to_status = std::ranges::any_of(
        step.members(), [](const Json::Member& change) { return change.key.starts_with("status"); });
    written = with_paths_set(reply->body, step);
    reply = write_object(server, kube::Verb::Update, written, to_status ? "status" : "");
  }
  expect_answer(reply, written, wanted);
}

Features with_all_gates(bool enabled) {
  Features features;
  for (const char* gate :
       {"DRAAdminAccess", "DRAConsumableCapacity", "DRADeviceBindingConditions", "DRADeviceTaints",
        "DRAExtendedResource", "DRAPartitionableDevices", "DRAPrioritizedList", "DRAResourceClaimDeviceStatus"}) {
    EXPECT_TRUE(features.set(gate, enabled));
  }
  return features;
}

class RealAnswers : public testing::TestWithParam<std::string> {};

TEST_P(RealAnswers, AreOurs) {
  const Features features = with_all_gates(GetParam() != "gates-off");
  const Json given = read_answers("given").at(0).value;
  const std::vector<YamlDocument> tables = read_answers(GetParam());
  ASSERT_FALSE(tables.empty());
  for (const YamlDocument& table : tables) {
    SCOPED_TRACE(table.value["object"]["kind"].str());
    replay_case(features, given, table.value, Json::map({{"gains", Json::map()}}));
    for (const Json& wanted : table.value["cases"].items()) {
      SCOPED_TRACE(wanted["case"].str());
      replay_case(features, given, table.value, wanted);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, RealAnswers,
                         testing::Values("admission", "claims", "gates-off", "others", "pod-resources-and-placement",
                                         "pod-updates", "pods", "slices", "workloads"),
                         [](const auto& file) { return replace_all(file.param, "-", "_"); });

Json object_of_the_differ(const Json& wanted, const TestServer& server) {
  for (const YamlDocument& document : read_documents("tools/differ/" + wanted.item(0).str())) {
    kube::Object object(document.value);
    if (wanted.item(1) != object.kind() || wanted.item(2) != object.name()) continue;
    Json found = object.json();
    if (server.api.find_resource(object.api_version(), object.kind()).value().namespaced)
      found.set_at({"metadata", "namespace"}, "default");
    return found;
  }
  throw std::out_of_range("the differ has no " + wanted.dump());
}

void expect_refusals(TestServer& server, const Json& object, const Json& rows, kube::Verb verb,
                     const std::string& subresource = "") {
  for (const Json& row : rows.items()) {
    SCOPED_TRACE(row.dump());
    const Json changed = with_paths_set(object, Json::map({{row.item(0).str(), row.item(1)}}));
    const Reply reply = write_object(server, verb, changed, subresource);
    ASSERT_FALSE(reply);
    Json faults;
    for (const Json& start : row.items().subspan(2)) faults.push(start.str() + "*");
    expect_same_faults(reply.error(), faults);
  }
}

TEST(RealRefusals, AreOurs) {
  const std::vector<YamlDocument> tables = read_answers("mutations");
  ASSERT_FALSE(tables.empty());
  for (const YamlDocument& table : tables) {
    SCOPED_TRACE(table.value["object"].dump());
    TestServer server(with_all_gates(true));
    const Json object = object_of_the_differ(table.value["object"], server);
    expect_refusals(server, object, table.value["create"], kube::Verb::Create);
    Reply stored = write_object(server, kube::Verb::Create, object);
    ASSERT_TRUE(stored) << stored.error().message;
    expect_refusals(server, stored->body, table.value["update"], kube::Verb::Update);
    expect_refusals(server, stored->body.set("status", object["status"]), table.value["status"], kube::Verb::Update,
                    "status");
  }
}

}  // namespace

}  // namespace fauxlet::fakes::apiserver
