package main

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	api "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"
)

type fpga struct {
	api.UnimplementedDevicePluginServer
}

func (fpga) GetDevicePluginOptions(context.Context, *api.Empty) (*api.DevicePluginOptions, error) {
	return &api.DevicePluginOptions{PreStartRequired: true, GetPreferredAllocationAvailable: true}, nil
}

func (fpga) ListAndWatch(_ *api.Empty, stream api.DevicePlugin_ListAndWatchServer) error {
	for ; ; time.Sleep(pollPeriod) {
		var list api.ListAndWatchResponse
		for _, id := range []string{"a", "b", "c"} {
			device := &api.Device{ID: id, Health: api.Healthy}
			if _, broken := trouble(id); broken {
				device.Health = api.Unhealthy
			}
			list.Devices = append(list.Devices, device)
		}
		if err := stream.Send(&list); err != nil {
			return err
		}
	}
}

// It prefers its last devices.
func (fpga) GetPreferredAllocation(_ context.Context, request *api.PreferredAllocationRequest) (*api.PreferredAllocationResponse, error) {
	choice := request.ContainerRequests[0]
	ids := slices.Sorted(slices.Values(choice.AvailableDeviceIDs))
	return &api.PreferredAllocationResponse{ContainerResponses: []*api.ContainerPreferredAllocationResponse{
		{DeviceIDs: ids[len(ids)-int(choice.AllocationSize):]}}}, nil
}

func (fpga) Allocate(_ context.Context, request *api.AllocateRequest) (*api.AllocateResponse, error) {
	return &api.AllocateResponse{ContainerResponses: []*api.ContainerAllocateResponse{{
		Envs:    map[string]string{"FPGAS": strings.Join(request.ContainerRequests[0].DevicesIds, ",")},
		Mounts:  []*api.Mount{{ContainerPath: "/firmware", HostPath: "/opt/firmware", ReadOnly: true}},
		Devices: []*api.DeviceSpec{{ContainerPath: "/dev/fpga", HostPath: "/dev/null", Permissions: "rw"}},
	}}}, nil
}

func (fpga) PreStartContainer(_ context.Context, request *api.PreStartContainerRequest) (*api.PreStartContainerResponse, error) {
	log.Print("reset ", request.DevicesIds)
	return &api.PreStartContainerResponse{}, nil
}

// A starting kubelet removes the plugins' sockets, which tells them to register again.
func runDevicePlugin() {
	const endpoint = "fpga.sock"
	for {
		server := grpc.NewServer()
		api.RegisterDevicePluginServer(server, fpga{})
		go server.Serve(listen(api.DevicePluginPath + endpoint))

		kubelet := dial(api.KubeletSocket)
		_, err := api.NewRegistrationClient(kubelet).Register(context.Background(),
			&api.RegisterRequest{Version: api.Version, Endpoint: endpoint, ResourceName: "example.com/fpga"})
		log.Print("registered: ", err == nil)
		kubelet.Close()
		for time.Sleep(pollPeriod); err == nil; time.Sleep(pollPeriod) {
			_, err = os.Stat(api.DevicePluginPath + endpoint)
		}
		server.Stop()
	}
}
