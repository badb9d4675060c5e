// Command quirky-plugins holds small kubelet and NRI plugins, each with one peculiarity that the first argument names.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"strings"
	"time"

	nri "github.com/containerd/nri/pkg/api"
	"github.com/containerd/nri/pkg/stub"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	dp "k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1"
	healthpb "k8s.io/kubelet/pkg/apis/dra-health/v1alpha1"
	dra "k8s.io/kubelet/pkg/apis/dra/v1"
	reg "k8s.io/kubelet/pkg/apis/pluginregistration/v1"
)

var mode = os.Args[1]

func listen(path string) net.Listener {
	os.Remove(path)
	l, err := net.Listen("unix", path)
	if err != nil {
		log.Fatal(err)
	}
	return l
}

// device is a device plugin for the resource example.com/MODE.
type device struct {
	dp.UnimplementedDevicePluginServer
}

func (device) GetDevicePluginOptions(context.Context, *dp.Empty) (*dp.DevicePluginOptions, error) {
	if mode == "options-fail" {
		return nil, fmt.Errorf("not now")
	}
	return &dp.DevicePluginOptions{}, nil
}

func (device) ListAndWatch(_ *dp.Empty, s dp.DevicePlugin_ListAndWatchServer) error {
	ids := []string{"a", "b"}
	if mode == "same-ids" {
		ids = []string{"a", "a", "a"}
	}
	var list dp.ListAndWatchResponse
	for _, id := range ids {
		list.Devices = append(list.Devices, &dp.Device{ID: id, Health: dp.Healthy})
	}
	s.Send(&list)
	if mode == "stream-ends" {
		time.Sleep(time.Second)
		log.Print("stream ended")
		return nil
	}
	<-s.Context().Done()
	return nil
}

func (device) Allocate(context.Context, *dp.AllocateRequest) (*dp.AllocateResponse, error) {
	one := &dp.ContainerAllocateResponse{}
	switch mode {
	case "cdi-annotation":
		one.Annotations = map[string]string{"cdi.k8s.io/example_a": "example.com/card=a"}
	case "missing-node":
		one.Devices = []*dp.DeviceSpec{{HostPath: "/dev/nowhere", ContainerPath: "/dev/card", Permissions: "rw"}}
	}
	return &dp.AllocateResponse{ContainerResponses: []*dp.ContainerAllocateResponse{one}}, nil
}

func devicePlugin() {
	server := grpc.NewServer()
	dp.RegisterDevicePluginServer(server, device{})
	socket := dp.DevicePluginPath + mode + ".sock"
	if mode == "listens-late" {
		go func() { time.Sleep(300 * time.Millisecond); server.Serve(listen(socket)) }()
	} else {
		go server.Serve(listen(socket))
	}
	conn, _ := grpc.NewClient("unix:"+dp.KubeletSocket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	_, err := dp.NewRegistrationClient(conn).Register(context.Background(),
		&dp.RegisterRequest{Version: dp.Version, Endpoint: mode + ".sock", ResourceName: "example.com/" + mode})
	log.Printf("%s: Register gave %v", mode, err)
	select {}
}

// healthV1 has the messages of v1alpha1.
const healthV1 = "v1.DRAResourceHealth"

// driver is card.example.com, whose one device is unhealthy.
type driver struct {
	reg.UnimplementedRegistrationServer
	dra.UnimplementedDRAPluginServer
}

func (driver) GetInfo(context.Context, *reg.InfoRequest) (*reg.PluginInfo, error) {
	versions := []string{dra.DRAPluginService}
	if mode == "health-slow-info" {
		time.Sleep(2 * time.Second)
	}
	if mode != "health-unlisted" {
		versions = append(versions, healthV1)
	}
	return &reg.PluginInfo{Type: reg.DRAPlugin, Name: "card.example.com", SupportedVersions: versions}, nil
}
func (driver) NotifyRegistrationStatus(_ context.Context, s *reg.RegistrationStatus) (*reg.RegistrationStatusResponse, error) {
	log.Print("registered ", s.PluginRegistered)
	return &reg.RegistrationStatusResponse{}, nil
}
func (driver) NodePrepareResources(_ context.Context, r *dra.NodePrepareResourcesRequest) (*dra.NodePrepareResourcesResponse, error) {
	return &dra.NodePrepareResourcesResponse{Claims: map[string]*dra.NodePrepareResourceResponse{
		r.Claims[0].Uid: {Devices: []*dra.Device{{PoolName: "n1", DeviceName: "a"}}}}}, nil
}
func (driver) NodeUnprepareResources(_ context.Context, r *dra.NodeUnprepareResourcesRequest) (*dra.NodeUnprepareResourcesResponse, error) {
	return &dra.NodeUnprepareResourcesResponse{Claims: map[string]*dra.NodeUnprepareResourceResponse{r.Claims[0].Uid: {}}}, nil
}

type health struct {
	healthpb.UnimplementedDRAResourceHealthServer
}

func (health) NodeWatchResources(_ *healthpb.NodeWatchResourcesRequest, s healthpb.DRAResourceHealth_NodeWatchResourcesServer) error {
	if mode == "health-none" {
		log.Print("asked for health")
		return status.Error(codes.Unimplemented, "no health to report")
	}
	for s.Send(&healthpb.NodeWatchResourcesResponse{Devices: []*healthpb.DeviceHealth{{Health: healthpb.HealthStatus_UNHEALTHY,
		Device: &healthpb.DeviceIdentifier{PoolName: "n1", DeviceName: "a"}, LastUpdatedTime: time.Now().Unix()}}}) == nil {
		time.Sleep(time.Second)
	}
	return nil
}

func draDriver() {
	server := grpc.NewServer()
	reg.RegisterRegistrationServer(server, driver{})
	dra.RegisterDRAPluginServer(server, driver{})
	service := healthpb.DRAResourceHealth_ServiceDesc
	if mode != "health-unlisted" {
		service.ServiceName = healthV1
	}
	server.RegisterService(&service, health{})
	server.Serve(listen("/var/lib/kubelet/plugins_registry/card.sock"))
}

// hook is an NRI plugin.
type hook struct{}

func (hook) Synchronize(context.Context, []*nri.PodSandbox, []*nri.Container) ([]*nri.ContainerUpdate, error) {
	log.Print("synchronized")
	return nil, nil
}

func (hook) CreateContainer(_ context.Context, pod *nri.PodSandbox, c *nri.Container) (*nri.ContainerAdjustment, []*nri.ContainerUpdate, error) {
	if pod.Name != "user" {
		return nil, nil, nil
	}
	adjust := &nri.ContainerAdjustment{}
	switch mode {
	case "nri-look":
		log.Printf("shares=%d memory=%d mounts=%d labels=%d cgroupParent=%q", c.GetLinux().GetResources().GetCpu().GetShares().GetValue(),
			c.GetLinux().GetResources().GetMemory().GetLimit().GetValue(), len(c.Mounts), len(c.Labels), pod.GetLinux().GetCgroupParent())
	case "nri-updates-itself":
		own := &nri.ContainerUpdate{ContainerId: c.Id}
		own.SetLinuxCPUSetCPUs("1")
		return nil, []*nri.ContainerUpdate{own}, nil
	case "nri-env":
		adjust.AddEnv("SHARED", os.Args[2])
	}
	return adjust, nil, nil
}

func nriPlugin() {
	index := "10"
	if len(os.Args) > 2 {
		index = os.Args[2]
	}
	s, err := stub.New(hook{}, stub.WithPluginName(mode), stub.WithPluginIdx(index))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(s.Run(context.Background()))
}

func main() {
	log.SetFlags(0)
	switch {
	case strings.HasPrefix(mode, "nri-"):
		nriPlugin()
	case strings.HasPrefix(mode, "health-"):
		draDriver()
	default:
		devicePlugin()
	}
}
