#include "src/wire/io/stream.hpp"

#include <gmock/gmock.h>

#include "fauxlet/core/random.hpp"
#include "src/wire/io/sockets.hpp"
#include "tests/support/real_world.hpp"

namespace fauxlet::wire {
namespace {

using testing::HasSubstr;

struct Streams : testing::Test {
  Reactor reactor;
  std::pair<Descriptor, Descriptor> ends = must(make_socket_pair());
};

TEST_F(Streams, CarryMoreThanTheSystemHoldsInOrderAndEachSideEndsAlone) {
  Peer one(reactor, std::move(ends.first));
  Peer other(reactor, std::move(ends.second));
  std::string sent;
  for (Random random(1); sent.size() < 2'000'000;) {
    const std::string piece(random.below(100'000), static_cast<char>(random.next()));
    one.stream.write(piece);
    sent += piece;
    if (random.chance(0.3)) reactor.poll(0s);
  }
  one.stream.end();
  EXPECT_TRUE(other.hear_all() == sent);
  EXPECT_EQ(other.ended, "ok");
  other.stream.write("still open");
  EXPECT_EQ(one.hear("still open"), "still open");
}

TEST_F(Streams, APausedReaderHoldsTheWriterBack) {
  bool drained = false;
  Stream writer(reactor, std::move(ends.first), {.on_drained = [&] { drained = true; }});
  Peer reader(reactor, std::move(ends.second));
  reader.stream.pause();
  writer.write(std::string(4'000'000, 'x'));
  while (reactor.poll(1ms)) {
  }
  EXPECT_GT(writer.unsent(), 0U);
  EXPECT_FALSE(drained);
  EXPECT_EQ(reader.heard, "");
  reader.stream.resume();
  await(reactor, [&] { return drained && reader.heard.size() == 4'000'000; });
}

TEST_F(Streams, WritingToAPeerThatHasLeftIsReported) {
  Peer writer(reactor, std::move(ends.first));
  ends.second.close();
  writer.stream.write("anyone?");
  writer.hear_all();
  EXPECT_EQ(writer.ended, "write: broken pipe");
}

TEST_F(Streams, MayBeDestroyedInTheirOwnHandler) {
  std::optional<Stream> doomed;
  doomed.emplace(reactor, std::move(ends.first), Stream::Handlers{.on_data = [&](auto /*bytes*/) { doomed.reset(); }});
  Peer peer(reactor, std::move(ends.second));
  peer.stream.write("bye");
  peer.hear_all();
  EXPECT_FALSE(doomed);
}

Result<Descriptor> dial(Reactor& reactor, const std::string& host, int port) {
  std::optional<Result<Descriptor>> dialled;
  const Handle wait = dial_tcp(reactor, host, port, [&](Result<Descriptor> socket) { dialled = std::move(socket); });
  await(reactor, [&] { return dialled.has_value(); });
  return std::move(dialled).value();
}

TEST(Sockets, DialANameAndSayWhyTheyCannot) {
  Reactor reactor;
  Descriptor listener = must(listen_tcp("127.0.0.1", 0));
  const int port = local_port(listener.get());
  const std::string address = join_host_port("127.0.0.1", port);
  EXPECT_EQ(outcome(listen_tcp("127.0.0.1", port)), "listen tcp " + address + ": bind: address already in use");

  Descriptor accepted;
  Handle accepting =
      accept_connections(reactor, std::move(listener), [&](Descriptor socket) { accepted = std::move(socket); });
  const Descriptor connected = must(dial(reactor, "localhost", port));
  await(reactor, [&] { return static_cast<bool>(accepted); });
  EXPECT_EQ(peer_address(connected.get()), address);

  accepting.reset();
  EXPECT_EQ(outcome(dial(reactor, "127.0.0.1", port)), "dial tcp " + address + ": connect: connection refused");
  EXPECT_THAT(outcome(dial(reactor, "127.0.0.1", 70000)), HasSubstr("invalid port"));
  EXPECT_THAT(outcome(listen_tcp("localhost", 0)), HasSubstr("not an IP address"));
  EXPECT_EQ(join_host_port("::1", 80), "[::1]:80");
}

TEST(Sockets, AUnixPathMayBeLongerThanAnAddress) {
  const ScratchFolder folder;
  const std::string directory = folder / std::string(200, 'd');
  must(RealFiles().make_directories(directory));
  const std::string path = directory + "/dra.sock";
  EXPECT_EQ(outcome(connect_unix(path)), "dial unix " + path + ": connect: no such file or directory");
  const Descriptor listener = must(listen_unix(path));
  EXPECT_EQ(RealFiles().type(path), FileType::Socket);
  EXPECT_EQ(outcome(connect_unix(path)), "ok");
  EXPECT_THAT(outcome(listen_unix(directory + "/" + std::string(200, 's'))), HasSubstr("file name too long"));
}

}  // namespace
}  // namespace fauxlet::wire
