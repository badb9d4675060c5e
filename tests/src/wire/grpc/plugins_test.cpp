#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <tuple>
#include <vector>

#include "fauxlet/real/program.hpp"
#include "src/wire/grpc/client.hpp"
#include "src/wire/grpc/health.hpp"
#include "src/wire/grpc/plugin_server.hpp"
#include "src/wire/grpc/remote_plugin.hpp"
#include "src/wire/io/sockets.hpp"
#include "tests/src/wire/grpc/recording_plugin.hpp"
#include "tests/support/real_sockets.hpp"

namespace fauxlet::wire {
namespace {

using namespace plugin;
using testing::ElementsAre;
using testing::HasSubstr;

class Grpc : public RealSockets {
 protected:
  void serve(Services services) { server = *serve_plugin(reactor, executor, path, services); }

  Services dial(Duration deadline = 60s) {
    remote = *dial_plugin(reactor, executor, path, {deadline, [this] { ++losses; }});
    return remote->services();
  }

  Services connect() {
    serve(served.all());
    return dial();
  }

  /// The reply's bytes, or the failure.
  std::string exchange(std::string_view method, std::string request) {
    const auto client = GrpcClient::over(reactor, executor, *connect_unix(path), nullptr);
    const RpcBytes reply = run((*client)->caller(60s)(method, std::move(request)));
    return reply ? *reply : reply.error().str();
  }

  auto begin_held_call(Duration deadline) {
    served.gate.emplace(executor);
    serve(served.all());
    return begin(dial(deadline).dra_v1->node_prepare_resources(claims));
  }

  const std::vector<ClaimRef> claims{{"ns", "one", "u1"}, {"ns", "two", "u2"}};
  RecordingPlugin served;
  std::unique_ptr<GrpcServer> server;
  std::unique_ptr<RemotePlugin> remote;
  int losses = 0;
};

TEST_F(Grpc, CarriesRegistration) {
  Registration& registration = *connect().registration;
  const PluginInfo info = *run(registration.get_info());
  EXPECT_THAT(info, testing::FieldsAre("DRAPlugin", "gpu", "/dra.sock", ElementsAre("v1", "v2")));
  EXPECT_EQ(status_of(run(registration.notify_registration_status({true, ""}))), "ok");
  EXPECT_EQ(status_of(run(registration.notify_registration_status({false, "too old"}))), "ok");
  EXPECT_THAT(served.asked, ElementsAre("registered ", "refused too old"));
}

TEST_F(Grpc, CarriesBothVersionsOfDra) {
  const Services services = connect();
  for (DraPlugin* version : {services.dra_v1, services.dra_v1beta1}) {
    EXPECT_EQ(*run(version->node_prepare_resources(claims)), *served.prepared);
    EXPECT_EQ(std::exchange(served.claims, {}), claims);
    EXPECT_EQ(*run(version->node_unprepare_resources(claims)), served.unprepared);
    EXPECT_EQ(std::exchange(served.claims, {}), claims);
  }
}

TEST_F(Grpc, CarriesADevicePluginsCalls) {
  DevicePlugin& devices = *connect().device_plugin;
  EXPECT_THAT(*run(devices.get_options()), testing::FieldsAre(true, false));
  EXPECT_THAT(*run(devices.preferred_allocation({{"a", "b"}, {"b"}, 1})), ElementsAre("b"));
  const ContainerAllocation allocation = *run(devices.allocate({"a", "b"}));
  EXPECT_EQ(allocation.env, served.allocation.env);
  EXPECT_EQ(allocation.annotations, served.allocation.annotations);
  EXPECT_EQ(allocation.cdi_devices, served.allocation.cdi_devices);
  EXPECT_THAT(allocation.mounts, ElementsAre(testing::FieldsAre("/c", "/h", true)));
  EXPECT_THAT(allocation.device_nodes, ElementsAre(testing::FieldsAre("/d", "/e", "rw")));
  EXPECT_EQ(status_of(run(devices.pre_start_container({"a"}))), "ok");
  EXPECT_THAT(served.asked, ElementsAre("choose 1 of a,b", "allocate a,b", "pre-start a"));
}

TEST_F(Grpc, CarriesPodResources) {
  PodResourcesLister& lister = *connect().pod_resources;
  EXPECT_EQ(*run(lister.list()), served.pods);
  EXPECT_EQ(*run(lister.get("ns", "pod")), served.pods[0]);
  EXPECT_EQ(*run(lister.allocatable()), served.pods[0].containers[0].devices);
  EXPECT_THAT(served.asked, ElementsAre("get ns/pod"));
}

// Both ends share their messages, so only spelling these out can show a wrong field number.
TEST_F(Grpc, UsesTheKubeletsNamesAndNumbers) {
  serve(served.all());
  const std::string device =
      field(1, "req") + field(2, "pool") + field(3, "dev") + field(4, "k/c=0") + field(5, "share");
  EXPECT_EQ(
      exchange("/k8s.io.kubelet.pkg.apis.dra.v1beta1.DRAPlugin/NodePrepareResources",
               field(1, field(1, "ns") + field(2, "u1") + field(3, "one"))),
      field(1, field(1, "u1") + field(2, field(1, device))) + field(1, field(1, "u2") + field(2, field(2, "busy"))));
  EXPECT_THAT(served.claims, ElementsAre(claims[0]));

  const std::string allocation =
      field(1, field(1, field(1, "A") + field(2, "1")) + field(2, field(1, "/c") + field(2, "/h") + field(3, '\1')) +
                   field(3, field(1, "/d") + field(2, "/e") + field(3, "rw")) +
                   field(4, field(1, "k") + field(2, "v")) + field(5, field(1, "k/c=0")));
  EXPECT_EQ(exchange("/v1beta1.DevicePlugin/Allocate", field(1, field(1, "a")) + field(1, field(1, "b"))),
            allocation + allocation);

  const std::string claimed =
      field(1, field(1, "k/c=0")) + field(2, "drv") + field(3, "pool") + field(4, "dev") + field(5, "share");
  const std::string container = field(1, "main") + field(2, field(1, "x/gpu") + field(2, "a")) +
                                field(5, field(2, "claim") + field(3, "ns") + field(4, claimed));
  EXPECT_EQ(exchange("/v1.PodResourcesLister/Get", field(1, "pod") + field(2, "ns")),
            field(1, field(1, "pod") + field(2, "ns") + field(3, container)));
  EXPECT_THAT(served.asked, ElementsAre("allocate a", "allocate b", "get ns/pod"));
}

TEST_F(Grpc, StreamsHealthInOrder) {
  std::vector<std::vector<DeviceHealth>> received;
  const Subscription watching =
      connect().dra_health->node_watch_resources([&](auto devices) { received.push_back(std::move(devices)); });
  await([&] { return served.stream.active(); });
  const std::vector<std::vector<DeviceHealth>> sent{{{"pool", "a", true, Time(1'700'000'000s), 20s}},
                                                    {{"pool", "a", false, Time(5s), 0s, false, "on fire"}},
                                                    {{"pool", "a", false, Time(), 0s, true}},
                                                    {}};
  for (const auto& devices : sent) served.send_health(devices);
  await([&] { return received.size() == sent.size(); });
  EXPECT_EQ(received, sent);
}

TEST_F(Grpc, EndsAStreamThatItsClientDrops) {
  std::vector<ListedDevice> received;
  Subscription watching = connect().device_plugin->list_and_watch([&](auto devices) { received = std::move(devices); });
  await([&] { return served.stream.active(); });
  const std::vector<ListedDevice> sent{{"a", true}, {"b", false}};
  served.send_devices(sent);
  await([&] { return !received.empty(); });

  watching.cancel();
  served.send_devices({{"c", true}});
  await([&] { return !served.stream.active(); });
  EXPECT_EQ(received, sent);
  EXPECT_TRUE(remote->connected());
}

TEST_F(Grpc, PassesOnAnErrorAndNamesWhatIsNotServed) {
  served.prepared = RpcError{RpcCode::NotFound, "no such claim: ü"};
  serve({.dra_v1 = &served});
  const Services services = dial();
  EXPECT_EQ(status_of(run(services.dra_v1->node_prepare_resources(claims))),
            "rpc error: code = NotFound desc = no such claim: ü");
  EXPECT_THAT(status_of(run(services.dra_v1beta1->node_prepare_resources(claims))),
              testing::ContainsRegex("Unimplemented.*v1beta1.DRAPlugin/NodePrepareResources"));
}

TEST_F(Grpc, RefusesAMalformedRequestAndAReplyForNoContainer) {
  serve(served.all());
  EXPECT_THAT(exchange("/v1beta1.DevicePlugin/Allocate", "\x0a\x7f"), HasSubstr("Internal desc = cannot parse"));

  GrpcMethods methods;
  methods.calls["/v1beta1.DevicePlugin/Allocate"] = [](std::string) -> Task<RpcBytes> { co_return std::string(); };
  server = serve_grpc(reactor, executor, *replace_unix_listener(path), methods);
  EXPECT_THAT(status_of(run(dial().device_plugin->allocate({"a"}))), HasSubstr("names no container"));
}

TEST_F(Grpc, GivesUpAtTheDeadline) {
  EXPECT_EQ(status_of(finish(begin_held_call(20ms))),
            "rpc error: code = DeadlineExceeded desc = context deadline exceeded");
  served.gate->set(true);
  EXPECT_EQ(status_of(run(dial().registration->get_info())), "ok");
}

TEST_F(Grpc, AnswersOtherCallsWhileOneWaits) {
  const auto held = begin_held_call(60s);
  await([&] { return !served.claims.empty(); });
  EXPECT_EQ(status_of(run(remote->services().registration->get_info())), "ok");
  EXPECT_FALSE(held->has_value());
  served.gate->set(true);
  EXPECT_EQ(status_of(finish(held)), "ok");
}

TEST_F(Grpc, TellsOnceOfAServerThatGoes) {
  const auto held = begin_held_call(60s);
  await([&] { return !served.claims.empty(); });
  server.reset();
  EXPECT_EQ(finish(held).error().code, RpcCode::Unavailable);
  await([&] { return losses > 0; });
  served.gate->set(true);
  EXPECT_EQ(run(remote->services().registration->get_info()).error().code, RpcCode::Unavailable);
  EXPECT_FALSE(remote->connected());
  EXPECT_EQ(losses, 1);
  EXPECT_EQ(dial_plugin(reactor, executor, path, {}).error().message,
            "dial unix " + path + ": connect: connection refused");
}

TEST_F(Grpc, FailsTheCallsOfAClientThatGoes) {
  const auto held = begin_held_call(60s);
  const Subscription watching = remote->services().dra_health->node_watch_resources([](const auto&) {});
  await([&] { return !served.claims.empty() && served.stream.active(); });
  auto not_begun = remote->services().registration->get_info();
  remote.reset();
  EXPECT_EQ(finish(held).error().code, RpcCode::Unavailable);
  EXPECT_EQ(run(std::move(not_begun)).error().code, RpcCode::Unavailable);
  await([&] { return !served.stream.active(); });
  EXPECT_EQ(losses, 0);
}

TEST_F(Grpc, OutlastsPeersThatSpeakSomethingElseOrNothing) {
  serve(served.all());
  const Descriptor silent = *connect_unix(path);
  const Descriptor babbling = *connect_unix(path);
  const std::string_view request = "GET / HTTP/1.1\r\nHost: here\r\n\r\n";
  ASSERT_GT(::write(babbling.get(), request.data(), request.size()), 0);
  EXPECT_EQ(status_of(run(dial().registration->get_info())), "ok");
  server.reset();

  const Descriptor never_accepting = *replace_unix_listener(path);
  EXPECT_EQ(run(dial(20ms).registration->get_info()).error().code, RpcCode::DeadlineExceeded);
}

TEST_F(Grpc, ServesOnALongPathAndReplacesOnlyASocket) {
  const std::string deep = folder + "/" + std::string(150, 'd');
  std::filesystem::create_directory(deep);
  path = deep + "/dra.sock";
  EXPECT_EQ(status_of(run(connect().registration->get_info())), "ok");

  std::ofstream(folder + "/file") << "kept";
  EXPECT_THAT(serve_plugin(reactor, executor, folder + "/file", {}).error().message, HasSubstr("already in use"));
}

TEST_F(Grpc, AnswersHealthProbesOverTcp) {
  Descriptor listening = *listen_tcp("127.0.0.1", 0);
  const int port = local_port(listening.get());
  server = serve_grpc_health(reactor, executor, listening.release(), [](auto service) { return service == "live"; });
  const auto probe = [&](const char* service) {
    return run(check_grpc_health(reactor, executor, connect_tcp("127.0.0.1", port)->release(), service, 60s));
  };
  EXPECT_EQ(*probe("live"), "SERVING");
  EXPECT_EQ(*probe("ready"), "NOT_SERVING");
}

TEST_F(Grpc, LinksServeUntilTheSubscriptionIsDropped) {
  const auto links = make_links(reactor, executor);
  const RegisterRequest request{"v1beta1", "gpu.sock", "x/gpu"};
  EXPECT_THAT(status_of(run(links->register_device_plugin(path, request))), HasSubstr("no such file"));
  EXPECT_THAT(links->serve(folder + "/missing/x.sock", {}).error().message, HasSubstr("no such file"));

  Subscription serving = *links->serve(path, served.all());
  EXPECT_EQ(status_of(run(links->register_device_plugin(path, request))), "ok");
  serving.cancel();
  EXPECT_EQ(run(links->register_device_plugin(path, request)).error().code, RpcCode::Unavailable);
  EXPECT_THAT(served.asked, ElementsAre("register x/gpu at gpu.sock in v1beta1"));

  const Subscription other = *links->serve(folder + "/other.sock", {});
  EXPECT_FALSE(connect_unix(path).ok());
  EXPECT_TRUE(std::filesystem::is_socket(path));
}

}  // namespace
}  // namespace fauxlet::wire
