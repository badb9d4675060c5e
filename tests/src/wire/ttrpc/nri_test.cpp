#include <gmock/gmock.h>
#include <unistd.h>

#include <map>
#include <vector>

#include "fauxlet/core/waiting.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/ttrpc/nri_plugin.hpp"
#include "src/wire/ttrpc/nri_runtime.hpp"
#include "src/wire/ttrpc/session.hpp"
#include "tests/support/real_sockets.hpp"

namespace fauxlet::wire {
namespace {

using namespace plugin;
using testing::ElementsAre;
using testing::HasSubstr;

struct RecordingNriPlugin final : NriPlugin {
  Task<RpcResult<ContainerUpdates>> synchronize(std::vector<NriContainer> containers) override {
    seen = std::move(containers);
    co_return updates;
  }
  Task<RpcResult<ContainerAdjustment>> create_container(NriContainer container) override {
    seen.push_back(std::move(container));
    if (hangs) co_await forever();
    co_return adjustment;
  }
  Task<RpcResult<ContainerUpdates>> stop_container(NriContainer container) override {
    seen.push_back(std::move(container));
    co_return updates;
  }
  Task<RpcResult<>> remove_container(NriContainer container) override {
    seen.push_back(std::move(container));
    co_return RpcResult<>();
  }
  bool wants(NriEvent event) const override { return event == NriEvent::RunPodSandbox; }
  Task<RpcResult<>> on_event(NriEvent /*event*/, NriContainer subject) override {
    seen.push_back(std::move(subject));
    co_return RpcResult<>();
  }

  ContainerUpdates updates{{"c2", "0-1"}};
  RpcResult<ContainerAdjustment> adjustment = ContainerAdjustment{"2-3", {{"PINNED", "yes"}}, updates};
  bool hangs = false;
  std::vector<NriContainer> seen;
};

Task<RpcBytes> reply_with(std::string bytes) { co_return bytes; }

class Nri : public RealSockets {
 protected:
  void listen(Duration time_limit = 60s) {
    const auto update = [this](ContainerUpdates updates) {
      unasked = std::move(updates);
      return ContainerUpdates{unasked.back()};
    };
    server = *serve_nri(reactor, executor, path,
                        {[this](auto accepted) { remote = std::move(accepted); }, update,
                         [this](std::string warning) { warnings.push_back(std::move(warning)); }, time_limit});
  }

  auto start_plugin(NriIdentity identity = {"pinner", "05"}) {
    return begin(run_nri_plugin(reactor, executor, path, std::move(identity), ours));
  }

  auto connect() {
    listen();
    auto ended = start_plugin();
    await([&] { return remote != nullptr; });
    return ended;
  }

  /// A plugin whose replies are spelt out, by method.
  void open_session(const std::map<std::string, std::string>& replies) {
    RpcHandlers handlers;
    for (const auto& [method, reply] : replies) {
      handlers["/nri.pkg.api.v1alpha1.Plugin/" + method] = [bytes = reply](std::string) { return reply_with(bytes); };
    }
    session.emplace(reactor, executor, *connect_unix(path),
                    TtrpcSession::Options{Lane::Plugin, handlers, [](const Error&) {}});
  }

  RpcBytes ask_runtime(const std::string& method, std::string request) {
    return run(session->caller(60s)("/nri.pkg.api.v1alpha1.Runtime/" + method, std::move(request)));
  }

  void connect_spelt(const std::map<std::string, std::string>& replies) {
    listen();
    open_session(replies);
    ASSERT_EQ(status_of(ask_runtime("RegisterPlugin", field(1, "other") + field(2, "10"))), "ok");
    await([&] { return remote != nullptr || !warnings.empty(); });
  }

  std::string first_warning() {
    await([&] { return !warnings.empty(); });
    return warnings.front();
  }

  NriResources resources{2048, 200'000, 100'000, 1 << 30, "0", {{"2MB", 0}}};
  NriPod pod{"s1",         "ns",     "pod",    "uid", {{"l", "1"}}, {{"a", "2"}}, "/kubepods.slice",
             {"10.0.0.1"}, "/netns", resources};
  NriContainer container{pod,
                         "c1",
                         "main",
                         {{"A", "x=y"}, {"EMPTY", ""}},
                         "0-7",
                         false,
                         false,
                         3,
                         {"sh", "-c"},
                         {"k/c=0"},
                         {{"cl", "3"}},
                         {{"ca", "4"}},
                         {{"/in", "bind", "/out", {"ro"}}},
                         {"/dev/x"},
                         resources,
                         -997,
                         "path"};
  RecordingNriPlugin ours;
  std::vector<std::string> warnings;
  ContainerUpdates unasked;
  std::unique_ptr<NriServer> server;
  std::unique_ptr<RemoteNriPlugin> remote;
  std::optional<TtrpcSession> session;
};

TEST_F(Nri, CarriesAContainersLife) {
  connect();
  EXPECT_THAT(remote->identity(), testing::FieldsAre("pinner", "05"));
  EXPECT_EQ(*run(remote->synchronize({container})), ours.updates);
  ours.adjustment = ContainerAdjustment{
      "2-3",   {{"A", "1"}}, {{"c2", "1", resources, true}},      {{"k", "v"}}, container.mounts, {"/dev/y"}, {"k/c=1"},
      {"env"}, resources,    {{"A"}, {"ca"}, {"/in"}, {"/dev/x"}}};
  EXPECT_EQ(*run(remote->create_container(container)), *ours.adjustment);
  NriContainer stopped = container;
  stopped.stopped = true;
  EXPECT_EQ(*run(remote->stop_container(stopped)), ours.updates);
  EXPECT_EQ(status_of(run(remote->remove_container(stopped))), "ok");
  EXPECT_THAT(ours.seen, ElementsAre(container, container, stopped, stopped));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Nri, SynchronizesMoreThanOneMessageHolds) {
  connect();
  container.env["LARGE"] = std::string(std::size_t{1} << 20U, 'x');
  std::vector<NriContainer> containers(5, container);
  for (std::size_t index = 0; index < containers.size(); ++index) containers[index].id = std::to_string(index);
  EXPECT_EQ(*run(remote->synchronize(containers)), ours.updates);
  EXPECT_TRUE(ours.seen == containers);

  container.env["LARGE"].resize(kLargestFrameBody);
  EXPECT_EQ(run(remote->create_container(container)).error().code, RpcCode::ResourceExhausted);
}

TEST_F(Nri, GivesAPluginsOwnErrorTheCodeUnknown) {
  connect();
  ours.adjustment = RpcError{RpcCode::Unavailable, "no CPU is left"};
  EXPECT_EQ(status_of(run(remote->create_container(container))), "rpc error: code = Unknown desc = no CPU is left");
}

TEST_F(Nri, EndsThePluginAndItsCallsWhenTheRuntimeCloses) {
  const auto ended = connect();
  ours.hangs = true;
  const auto call = begin(remote->create_container(container));
  await([&] { return !ours.seen.empty(); });
  auto not_begun = remote->stop_container(container);
  remote.reset();
  EXPECT_EQ(finish(call).error().code, RpcCode::Unavailable);
  EXPECT_EQ(run(std::move(not_begun)).error().code, RpcCode::Unavailable);
  EXPECT_EQ(finish(ended).message, "the other end closed the connection");
}

TEST_F(Nri, TellsOfAPluginThatGoesEvenAfterwards) {
  connect_spelt({{"Configure", ""}});
  int losses = 0;
  remote->on_lost([&] { ++losses; });
  session.reset();
  await([&] { return losses == 1; });
  remote->on_lost([&] { ++losses; });
  await([&] { return losses == 2; });
  EXPECT_EQ(run(remote->create_container(container)).error().code, RpcCode::Unavailable);
}

TEST_F(Nri, SaysWhyAPluginCannotJoin) {
  EXPECT_THAT(finish(start_plugin()).message, HasSubstr("failed to connect to NRI service: dial unix"));
  listen();
  EXPECT_THAT(finish(start_plugin({"pinner", "5"})).message, HasSubstr("invalid plugin index \"5\""));
  EXPECT_THAT(first_warning(), HasSubstr("turned away: invalid plugin index"));
  EXPECT_EQ(remote, nullptr);
}

TEST_F(Nri, TurnsAwayAPluginThatIsSilent) {
  listen(20ms);
  const Descriptor silent = *connect_unix(path);
  EXPECT_THAT(first_warning(), HasSubstr("did not register in time"));
}

TEST_F(Nri, TurnsAwayAPluginThatBreaksTheProtocol) {
  listen();
  const std::map<std::string, std::string> reasons{
      {"GET / HTTP/1.1\r\n", "this is not NRI"},
      {write_frame({Lane::Plugin, 1, FrameType::Request}), "wrong connection"}};
  for (const auto& [bytes, reason] : reasons) {
    warnings.clear();
    const Descriptor socket = *connect_unix(path);
    ASSERT_GT(::write(socket.get(), bytes.data(), bytes.size()), 0);
    EXPECT_THAT(first_warning(), HasSubstr(reason));
  }
}

TEST_F(Nri, TurnsAwayAPluginThatCannotBeConfigured) {
  connect_spelt({});
  EXPECT_THAT(first_warning(), HasSubstr("unknown method /nri.pkg.api.v1alpha1.Plugin/Configure"));
}

TEST_F(Nri, GivesUpOnACallAtItsDeadline) {
  const Descriptor never_accepting = *listen_unix(path);
  open_session({});
  EXPECT_EQ(run(session->caller(5ms)("/a/b", "")).error().code, RpcCode::DeadlineExceeded);
}

TEST_F(Nri, CarriesTheEventsOfPodsThatAPluginWants) {
  connect();
  EXPECT_TRUE(remote->wants(NriEvent::RunPodSandbox));
  EXPECT_FALSE(remote->wants(NriEvent::StartContainer));
  EXPECT_EQ(status_of(run(remote->on_event(NriEvent::RunPodSandbox, {pod}))), "ok");
  EXPECT_THAT(ours.seen, ElementsAre(NriContainer{pod}));
}

TEST_F(Nri, SendsOnlyWhatIsSubscribedToAndNamesEventsThatNeverCome) {
  connect_spelt({{"Configure", "\x10\x81\x40"}});
  EXPECT_THAT(warnings,
              ElementsAre("NRI plugin 10-other subscribes to what is not modelled: the validation of adjustments"));
  EXPECT_EQ(status_of(run(remote->create_container(container))), "ok");
  EXPECT_EQ(status_of(run(remote->stop_container(container))), "ok");
  EXPECT_EQ(status_of(run(remote->remove_container(container))), "ok");
  EXPECT_THAT(status_of(ask_runtime("RegisterPlugin", field(1, "again") + field(2, "11"))), HasSubstr("already"));
}

TEST_F(Nri, NamesTheChangesThatItLeavesOut) {
  const std::string env = field(4, field(1, "-A")) + field(4, field(1, "A") + field(2, "1")) + field(4, field(1, "-B"));
  const std::string cpu = field(6, field(2, field(2, field(6, "4-5") + field(7, "0"))));
  connect_spelt(
      {{"Configure", ""},
       {"CreateContainer", field(1, field(3, field(1, "/mnt")) + field(7, field(1, "RLIMIT_NOFILE")) + env + cpu)}});
  const ContainerAdjustment adjustment = *run(remote->create_container(container));
  EXPECT_EQ(adjustment.cpuset, "4-5");
  EXPECT_THAT(adjustment.env, ElementsAre(testing::Pair("A", "1")));
  EXPECT_THAT(adjustment.removed.env, ElementsAre("A", "B"));
  EXPECT_EQ(adjustment.mounts.at(0).destination, "/mnt");
  EXPECT_EQ(adjustment.resources.memory_nodes, "0");
  EXPECT_THAT(warnings, ElementsAre("NRI plugin 10-other changes what is not modelled: rlimits"));
}

TEST_F(Nri, TakesUpdatesThatComeUnasked) {
  connect_spelt({{"Configure", ""}});
  const auto update = [](const char* id) {
    return field(1, field(1, id) + field(2, field(1, field(2, field(6, "3")))));
  };
  EXPECT_EQ(*ask_runtime("UpdateContainers", update("c1") + update("gone") + field(2, field(1, "c3"))), update("gone"));
  EXPECT_THAT(unasked, ElementsAre(ContainerUpdate{"c1", "3"}, ContainerUpdate{"gone", "3"}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("evictions")));
  EXPECT_THAT(status_of(ask_runtime("UpdateContainers", "\x0a\x7f")), HasSubstr("cannot parse"));
}

}  // namespace
}  // namespace fauxlet::wire
