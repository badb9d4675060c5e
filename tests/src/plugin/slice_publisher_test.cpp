#include "fauxlet/plugin/slice_publisher.hpp"

#include <fmt/format.h>

#include "tests/support/mock_seams.hpp"

namespace fauxlet::plugin {
namespace {

using kube::Verb;
using testing::ElementsAre;
using EventType = kube::WatchEvent::Type;

class SlicePublisherTest : public testing::Test, protected MockedProcess {
 protected:
  SlicePublisherTest() {
    ON_CALL(api, respond).WillByDefault([this](const kube::Request& sent) { return store(sent); });
  }

  kube::ApiResult<kube::Response> store(const kube::Request& sent) {
    if (sent.verb == Verb::List) return answer_with(Json::map({{"items", Json::list()}}));
    if (sent.verb == Verb::Get) return answer_with(from_yaml("metadata: {name: n1, uid: node-uid}"));
    const std::string name = sent.verb == Verb::Delete ? sent.key.name : sent.body["metadata"]["name"].str();
    writes_.push_back(fmt::format("{} {}", to_string(sent.verb), name));
    if (sent.verb == Verb::Delete) {
      api.notify({EventType::Deleted, slices_.extract(name).mapped()});
      return answer_with(Json());
    }
    kube::ResourceSlice slice = kube::Object(sent.body);
    for (Json& device : slice.edit().edit_at({"spec", "devices"}).edit_items()) device.erase("gatedOff");
    slices_[name] = slice;
    api.notify({EventType::Modified, slice});
    return answer_with(slice.json());
  }

  /// The writes that follow.
  std::vector<std::string> settle() {
    loop.run_for(1min);
    return std::exchange(writes_, {});
  }
  std::vector<std::string> publish(std::string_view devices) {
    publisher_.publish(from_yaml(devices), 2);
    return settle();
  }

  std::map<std::string, kube::ResourceSlice> slices_;
  std::vector<std::string> writes_;
  SlicePublisher publisher_{executor, api, "gpu", "n1"};
};

TEST_F(SlicePublisherTest, CutsAPoolIntoSlicesThatTheNodeOwns) {
  EXPECT_THAT(publish("[{name: a}, {name: b}, {name: c}]"), ElementsAre("create n1-gpu-0", "create n1-gpu-1"));
  const kube::ResourceSlice& last = slices_.at("n1-gpu-1");
  EXPECT_EQ(last.spec(), from_yaml("{driver: gpu, nodeName: n1, devices: [{name: c}], "
                                   "pool: {name: n1, generation: 1, resourceSliceCount: 2}}"));
  EXPECT_EQ(last.controller()["uid"], "node-uid");
  EXPECT_THAT(publish("[{name: a}, {name: b}, {name: c}]"), ElementsAre());
}

TEST_F(SlicePublisherTest, PutsBackAWipedSliceInTheSameGeneration) {
  publish("[{name: a}, {name: b}, {name: c}]");
  api.notify({EventType::Deleted, slices_.at("n1-gpu-0")});
  EXPECT_THAT(settle(), ElementsAre("create n1-gpu-0"));
  EXPECT_EQ(slices_.at("n1-gpu-0").pool_generation(), 1);
}

TEST_F(SlicePublisherTest, UndoesAnEditWithANewGenerationForTheWholePool) {
  publish("[{name: a}, {name: b}, {name: c}]");
  kube::Object edited = slices_.at("n1-gpu-1");
  edited.edit().set_at({"spec", "devices"}, Json::list());
  api.notify({EventType::Modified, edited});
  EXPECT_THAT(settle(), ElementsAre("update n1-gpu-0", "update n1-gpu-1"));
  for (const auto& [name, slice] : slices_) EXPECT_EQ(slice.pool_generation(), 2);
  EXPECT_EQ(slices_.at("n1-gpu-1").devices().size(), 1U);
}

TEST_F(SlicePublisherTest, DeletesSlicesThatAreNoLongerNeeded) {
  publish("[{name: a}, {name: b}, {name: c}]");
  EXPECT_THAT(publish("[{name: a}]"), ElementsAre("update n1-gpu-0", "delete n1-gpu-1"));
  EXPECT_EQ(slices_.at("n1-gpu-0").pool_slice_count(), 1);
  EXPECT_THAT(publish("[]"), ElementsAre("delete n1-gpu-0"));
}

TEST_F(SlicePublisherTest, ReportsADroppedFieldOnceAndDoesNotFightOverIt) {
  EXPECT_THAT(publish("[{name: a, gatedOff: true}]"), ElementsAre("create n1-gpu-0"));
  EXPECT_THAT(log, testing::HasSubstr("dropped gatedOff"));
}

TEST_F(SlicePublisherTest, ALostReplyMakesNoTwin) {
  EXPECT_CALL(api, respond).Times(testing::AnyNumber());
  EXPECT_CALL(api, respond(is_request(Verb::Create, kube::kResourceSlices)))
      .WillOnce([this](const kube::Request& sent) {
        std::ignore = store(sent);
        return kube::ApiError{0, "", "connection reset", Json()};
      });
  EXPECT_THAT(publish("[{name: a}]"), ElementsAre("create n1-gpu-0"));
}

}  // namespace
}  // namespace fauxlet::plugin
