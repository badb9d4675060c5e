package widget

import (
	"time"

	healthpb "k8s.io/kubelet/pkg/apis/dra-health/v1alpha1"
)

// A kubelet forgets a report after 30 s.
const healthPeriod = 10 * time.Second

// NodeWatchResources tells the kubelet that imaginary hardware never fails.
func (p Plugin) NodeWatchResources(_ *healthpb.NodeWatchResourcesRequest, stream healthpb.DRAResourceHealth_NodeWatchResourcesServer) error {
	for {
		var report healthpb.NodeWatchResourcesResponse
		for _, device := range p.Node.Devices() {
			report.Devices = append(report.Devices, &healthpb.DeviceHealth{
				Device:          &healthpb.DeviceIdentifier{PoolName: p.Node.Name, DeviceName: device.Name},
				Health:          healthpb.HealthStatus_HEALTHY,
				LastUpdatedTime: time.Now().Unix(),
			})
		}
		if err := stream.Send(&report); err != nil {
			return err
		}
		select {
		case <-stream.Context().Done():
			return nil
		case <-time.After(healthPeriod):
		}
	}
}
