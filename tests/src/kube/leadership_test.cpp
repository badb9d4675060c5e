#include "fauxlet/kube/leadership.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "tests/support/mock_seams.hpp"

namespace fauxlet::kube {
namespace {

const Key kTheLease{"ns", "lock"};

/// One Lease behind a bad network, and the candidates for it.
struct Election {
  struct Candidate final : Client {
    Candidate(Election& its_election, std::string name)
        : election(its_election), executor(election.seams.loop.start(name)), stopping(executor) {
      process.hostname = std::move(name);
      executor.spawn(live());
    }

    Task<> live() {
      Leadership leadership(process, kTheLease);
      const Callback start = [&] { executor.spawn(work(leadership.api())); };
      const Result<> held = co_await leadership.hold(start);
      ending = plugin::verdict(held);
      executor.crash();
    }

    Task<> work(Client& api) {
      const Object object(kPods, {"ns", "work"});
      while (true) {
        static_cast<void>(co_await api.create(kPods, object));
        co_await sleep(executor, 100ms, Wait::Periodic);
      }
    }

    Task<ApiResult<Response>> send(Request request) override {
      const bool is_lease = request.resource == kLeases;
      const Duration there = executor.random().between(1ms, election.longest_delay);
      co_await sleep(executor, there, Wait::Deadline);
      if (!is_lease) election.note_write(process.hostname);
      if (!is_lease || executor.random().chance(election.loss)) co_return ApiError{0, "", "lost"};
      ApiResult<Response> answer = election.serve(request);
      const Duration back = executor.random().between(1ms, election.longest_delay);
      co_await sleep(executor, back, Wait::Deadline);
      if (executor.random().chance(election.loss)) co_return ApiError{0, "", "lost"};
      co_return answer;
    }
    Subscription watch(Request /*request*/, WatchHandler /*handler*/) override { return {}; }
    Task<ApiResult<Discovery>> discover() override { co_return Discovery(); }

    Election& election;
    sim::VirtualExecutor& executor;
    Latch stopping;
    plugin::MockedProcess& seams = election.seams;
    Process process{executor, *this, seams.links, seams.files, seams.ports, seams.commands, stopping};
    std::string ending;
  };

  ~Election() { seams.loop.shut_down(); }

  Candidate& join(std::string name) { return candidates.emplace_back(*this, std::move(name)); }
  void pass(Duration time) { seams.loop.run_for(time); }

  void note_write(const std::string& writer) {
    if (writers.empty() || writers.back() != writer) writers.push_back(writer);
  }

  ApiResult<Response> serve(const Request& request) {
    if (!lease && request.verb != Verb::Create) return ApiError{404, "NotFound", "no Lease"};
    if (request.verb != Verb::Get) {
      if (Object(request.body).resource_version() != lease.resource_version())
        return ApiError{409, "Conflict", "stale"};
      store(request.body["spec"]);
    }
    return Response{200, lease.json()};
  }

  void store(const Json& spec) {
    lease = Object(kLeases, kTheLease);
    lease.edit().set("spec", spec).set_at({"metadata", "resourceVersion"}, std::to_string(++version));
  }

  plugin::MockedProcess seams;
  std::deque<Candidate> candidates;
  Object lease;
  int version = 0;
  Duration longest_delay = 1ms;
  double loss = 0;
  /// Whose writes have arrived, without repeats in a row.
  std::vector<std::string> writers;
};

TEST(Leadership, OnceANewLeaderHasWrittenNoEarlierOneDoes) {
  std::size_t terms = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Election election;
    election.longest_delay = random.between(1ms, 3s);
    election.loss = 0.1 * static_cast<double>(random.below(4));
    for (int round = 0; round < 8; ++round) {
      election.join(std::to_string(seed) + "-" + std::to_string(round));
      election.pass(random.between(0s, 30s));
      Election::Candidate& victim = election.candidates[random.below(election.candidates.size())];
      if (random.chance(0.2)) victim.executor.crash();
      if (random.chance(0.5)) victim.stopping.open();
    }
    const std::set<std::string> distinct(election.writers.begin(), election.writers.end());
    EXPECT_EQ(distinct.size(), election.writers.size()) << "seed " << seed;
    terms += distinct.size();
  }
  EXPECT_GT(terms, 40U);
}

TEST(Leadership, WaitsOutAnotherHoldersLeaseByItsOwnClock) {
  Election election;
  election.store(plugin::from_yaml(
      "{holderIdentity: go, leaseDurationSeconds: 40, renewTime: '2001-01-01T00:00:00.000000Z', leaseTransitions: 4}"));
  election.join("a");
  election.pass(39s);
  EXPECT_THAT(election.writers, testing::IsEmpty());
  election.pass(4s);
  EXPECT_THAT(election.writers, testing::ElementsAre("a"));
  EXPECT_EQ(election.lease.spec()["leaseTransitions"], 5);
}

TEST(Leadership, ADeletedLeaseStaysWithItsHolderAndOneThatIsTakenEndsIt) {
  Election election;
  const Election::Candidate& first = election.join("a");
  election.pass(1s);
  election.join("b");
  for (int round = 0; round < 5; ++round) {
    election.pass(7s);
    election.lease = Object();
  }
  election.pass(7s);
  EXPECT_THAT(election.writers, testing::ElementsAre("a"));
  election.store(plugin::from_yaml("{holderIdentity: admin}"));
  election.pass(5s);
  EXPECT_EQ(first.ending, "lost the Lease ns/lock: admin holds it");
}

TEST(Leadership, StopsSoonEvenIfTheServerDoesNotAnswer) {
  Election election;
  Election::Candidate& only = election.join("a");
  election.pass(3s);
  election.longest_delay = 24h;
  only.stopping.open();
  election.pass(6s);
  EXPECT_EQ(only.ending, "ok");
}

TEST(Leadership, IsAskedForByAFlagAndNeedsANamespace) {
  plugin::MockedProcess mocked;
  std::vector<std::string> args = {"--leader-elect", "--other", "--leader-elect=false"};
  EXPECT_EQ(*lease_if_asked(mocked.process, args, "lock"), std::nullopt);
  EXPECT_THAT(args, testing::ElementsAre("--other"));
  args = {"--leader-elect=true"};
  EXPECT_THAT(plugin::verdict(lease_if_asked(mocked.process, args, "lock")), testing::HasSubstr("POD_NAMESPACE"));
}

}  // namespace
}  // namespace fauxlet::kube
