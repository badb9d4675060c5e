#include <optional>

#include "fauxlet/drivers/cpu.hpp"
#include "tests/src/drivers/cpu/machine.hpp"
#include "tests/support/mock_seams.hpp"

namespace fauxlet::drivers::cpu {
namespace {

using testing::HasSubstr;

constexpr const char* kRegistrationSocket = "/var/lib/kubelet/plugins_registry/dra.cpu-reg.sock";
constexpr const char* kServiceSocket = "/var/lib/kubelet/plugins/dra.cpu/dra.sock";

Task<Error> nri_that_stays() {
  co_await forever();
  co_return Error();
}

class CpuProgram : public testing::Test, protected plugin::MockedProcess {
 protected:
  CpuProgram() {
    fakes::host::write_sysfs(files.disk, {.topology = kTwoSockets});
    ON_CALL(api, respond).WillByDefault(testing::Return(kube::ApiError{503, "", "down", Json()}));
    ON_CALL(links, run_nri).WillByDefault([](auto&&...) { return nri_that_stays(); });
    EXPECT_CALL(ports, listen(8080, testing::_)).WillOnce([this](int, PortService service) {
      service_ = std::move(service);
      return Subscription::open();
    });
    executor.spawn(run_to_end());
    loop.run_for(1s);
  }

  Task<> run_to_end() { exit_code_ = co_await cpu::run(process); }
  void accept() {
    ASSERT_TRUE(run(served.at(kRegistrationSocket).registration->notify_registration_status({true, ""})));
    loop.run_for(1ms);
  }
  HttpResponse get(const char* path) { return run(service_.http({"GET", path, ""})); }

  PortService service_;
  std::optional<int> exit_code_;
};

TEST_F(CpuProgram, IsHealthyOnceRegistered) {
  EXPECT_EQ(get("/healthz").status, 503);
  accept();
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_THAT(get("/metrics").body, HasSubstr("\ndra_cpu_available_cpus 16\n"));
  EXPECT_EQ(get("/other").status, 404);
}

TEST_F(CpuProgram, SigtermRemovesItsSocketsEvenWhileItWaitsForTheKubelet) {
  EXPECT_CALL(files, remove(kRegistrationSocket));
  EXPECT_CALL(files, remove(kServiceSocket));
  stopping.open();
  loop.run_for(1ms);
  EXPECT_EQ(exit_code_, 0);
}

TEST_F(CpuProgram, GivesUpAfterFiveNriConnections) {
  EXPECT_CALL(links, run_nri("/var/run/nri/nri.sock", testing::_, testing::_)).Times(5).WillRepeatedly([](auto&&...) {
    return plugin::at_once(Error{"refused"});
  });
  accept();
  while (!exit_code_ && loop.step()) {
  }
  EXPECT_EQ(exit_code_, 1);
  EXPECT_THAT(log, HasSubstr("NRI connection 5 of 5 ended: refused"));
}

TEST_F(CpuProgram, ReportsHealthEveryTenSecondsWhileSomebodyListens) {
  std::vector<std::size_t> reports;
  auto watching = served.at(kServiceSocket).dra_health->node_watch_resources([&](const auto& devices) {
    reports.push_back(static_cast<std::size_t>(std::ranges::count(devices, true, &plugin::DeviceHealth::healthy)));
  });
  accept();
  loop.run_for(25s);
  watching.cancel();
  loop.run_for(1min);
  EXPECT_THAT(reports, testing::ElementsAre(2, 2, 2));
}

}  // namespace
}  // namespace fauxlet::drivers::cpu
