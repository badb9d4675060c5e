# With the gates of the cluster on which the cases were recorded.
apiVersion: fauxlet/v1
kind: Scenario
cluster:
  featureGates: {DRAConsumableCapacity: true, DRADeviceTaints: true, DRAExtendedResource: true, DRAPartitionableDevices: true}
steps: []
