package main

import (
	"context"
	"log"
	"time"

	"google.golang.org/grpc"
	health "k8s.io/kubelet/pkg/apis/dra-health/v1alpha1"
	dra "k8s.io/kubelet/pkg/apis/dra/v1beta1"
	registration "k8s.io/kubelet/pkg/apis/pluginregistration/v1"
)

// Its one device, gpu-0 in the pool n1, is published by the scenario.
type gpu struct {
	registration.UnimplementedRegistrationServer
	dra.UnimplementedDRAPluginServer
	health.UnimplementedDRAResourceHealthServer
}

func (gpu) GetInfo(context.Context, *registration.InfoRequest) (*registration.PluginInfo, error) {
	// Soon enough for a real kubelet to have it registered before its first pod.
	time.Sleep(200 * time.Millisecond)
	return &registration.PluginInfo{Type: registration.DRAPlugin, Name: "gpu.example.com",
		SupportedVersions: []string{dra.DRAPluginService}}, nil
}

func (gpu) NotifyRegistrationStatus(_ context.Context, status *registration.RegistrationStatus) (*registration.RegistrationStatusResponse, error) {
	log.Print("registered: ", status.PluginRegistered)
	return &registration.RegistrationStatusResponse{}, nil
}

func (gpu) NodePrepareResources(_ context.Context, request *dra.NodePrepareResourcesRequest) (*dra.NodePrepareResourcesResponse, error) {
	devices := []*dra.Device{{PoolName: "n1", DeviceName: "gpu-0", CdiDeviceIds: []string{"example.com/gpu=0"}}}
	return &dra.NodePrepareResourcesResponse{Claims: map[string]*dra.NodePrepareResourceResponse{
		request.Claims[0].Uid: {Devices: devices}}}, nil
}

func (gpu) NodeUnprepareResources(_ context.Context, request *dra.NodeUnprepareResourcesRequest) (*dra.NodeUnprepareResourcesResponse, error) {
	return &dra.NodeUnprepareResourcesResponse{Claims: map[string]*dra.NodeUnprepareResourceResponse{
		request.Claims[0].Uid: {}}}, nil
}

func (gpu) NodeWatchResources(_ *health.NodeWatchResourcesRequest, stream health.DRAResourceHealth_NodeWatchResourcesServer) error {
	for ; ; time.Sleep(pollPeriod) {
		report := &health.DeviceHealth{Device: &health.DeviceIdentifier{PoolName: "n1", DeviceName: "gpu-0"},
			Health: health.HealthStatus_HEALTHY, LastUpdatedTime: time.Now().Unix()}
		if text, broken := trouble("gpu-0"); broken {
			report.Health, report.Message = health.HealthStatus_UNHEALTHY, text
		}
		if err := stream.Send(&health.NodeWatchResourcesResponse{Devices: []*health.DeviceHealth{report}}); err != nil {
			return err
		}
	}
}

func runDriver() {
	server := grpc.NewServer()
	registration.RegisterRegistrationServer(server, gpu{})
	dra.RegisterDRAPluginServer(server, gpu{})
	health.RegisterDRAResourceHealthServer(server, gpu{})
	log.Panic(server.Serve(listen("/var/lib/kubelet/plugins_registry/gpu.sock")))
}
