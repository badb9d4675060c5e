#include "tests/sim/explain/explaining.hpp"

namespace fauxlet::sim::explain {
namespace {

struct VolumeTrouble {
  std::string driver_keys;
  std::string first_step;
  /// Empty for no claim at all.
  std::string storage_class;
  std::string code;
  std::string phrase;
};

std::string scenario_with(const VolumeTrouble& trouble) {
  std::string text = fmt::format("\ncsiDrivers: [{{name: disk.io, {}}}]\nsteps:", trouble.driver_keys);
  if (!trouble.first_step.empty()) text += step(trouble.first_step);
  if (!trouble.storage_class.empty()) {
    text += step(fmt::format(R"(apply: {{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: c}},
        spec: {{storageClassName: {}, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 2Gi}}}}}}}})",
                             trouble.storage_class));
  }
  return text + pod_with("p", R"(volumes: [{name: data, persistentVolumeClaim: {claimName: c}}],
      containers: [{name: main, image: app, volumeMounts: [{name: data, mountPath: /data}]}])");
}

std::string failing_csi_call(std::string_view method) {
  return fmt::format("fault: {{driver: disk.io, method: {}, error: out of order}}", method);
}

TEST(ExplainVolumes, NamesTheLinkAtWhichAPodWaits) {
  const VolumeTrouble troubles[] = {
      {"", "", "", "volume-claim-missing", "no PersistentVolumeClaim c in namespace default"},
      {"", "", "absent", "volume-not-bound", "\"absent\" not found"},
      {"capacity: 1Gi", "", "disk.io", "volume-unschedulable", "did not have enough free storage"},
      {"", failing_csi_call("CreateVolume"), "disk.io", "volume-not-provisioned", "out of order"},
      {"attach: true", failing_csi_call("ControllerPublishVolume"), "disk.io", "volume-not-attached", "out of order"},
      {"local: false", "stop: driver/disk.io@n1", "disk.io", "csi-driver-not-registered", "not registered on n1"},
      {"", failing_csi_call("NodeStageVolume"), "disk.io", "mount-failed", "out of order"},
  };
  for (const VolumeTrouble& trouble : troubles) {
    const Ending ending = ending_of(scenario_with(trouble));
    EXPECT_EQ(ending.told.codes, Codes{trouble.code}) << ending.told.text;
    EXPECT_THAT(ending.told.text, testing::HasSubstr(trouble.phrase));
    for (const char* kind : {"PersistentVolumeClaim", "VolumeAttachment", "Event"}) {
      const Told told = tell(ending.dump_without(kind), "p");
      EXPECT_THAT(told.codes, testing::IsSubsetOf({trouble.code})) << "without " << kind << ": " << told.text;
      EXPECT_TRUE(told.stuck);
    }
  }
}

TEST(ExplainVolumes, FindsNoCauseOnceAFailedMountHasSucceeded) {
  const std::string once = "fault: {driver: disk.io, method: NodeStageVolume, error: out of order, times: 1}";
  const Told told = ending_of(scenario_with({"", once, "disk.io"})).told;
  EXPECT_FALSE(told.stuck) << told.text;
}

}  // namespace
}  // namespace fauxlet::sim::explain
