package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/containerd/nri/pkg/api"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	health "k8s.io/kubelet/pkg/apis/dra-health/v1alpha1"
	drav1 "k8s.io/kubelet/pkg/apis/dra/v1"
	drav1beta1 "k8s.io/kubelet/pkg/apis/dra/v1beta1"
	registration "k8s.io/kubelet/pkg/apis/pluginregistration/v1"

	"fauxlet/tests/interop/nri/host"
)

// Together these are more than one message holds, and their updates are more than one read takes.
const (
	earlyContainers = 200
	bytesOfEach     = 25_000
)

func expect(what string, got, want any) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		log.Fatalf("FAIL %s: got %v, want %v", what, got, want)
	}
	fmt.Printf("ok   %s: %v\n", what, got)
}

// Calls wait for the socket to appear.
func dial(socket string) *grpc.ClientConn {
	often := backoff.Config{BaseDelay: 20 * time.Millisecond, Multiplier: 1, MaxDelay: 20 * time.Millisecond}
	return must(grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: often, MinConnectTimeout: time.Minute}),
		grpc.WithDefaultCallOptions(grpc.WaitForReady(true))))
}

func register(ctx context.Context) *grpc.ClientConn {
	registry := registration.NewRegistrationClient(dial("/var/lib/kubelet/plugins_registry/dra.cpu-reg.sock"))
	info := must(registry.GetInfo(ctx, &registration.InfoRequest{}))
	expect("plugin", info.Type+" "+info.Name, registration.DRAPlugin+" dra.cpu")
	expect("services", info.SupportedVersions,
		[]string{"v1alpha1.DRAResourceHealth", drav1.DRAPluginService, drav1beta1.DRAPluginService})
	must(registry.NotifyRegistrationStatus(ctx, &registration.RegistrationStatus{PluginRegistered: true}))
	return dial(info.Endpoint)
}

func playNode(ctx context.Context, claimUID string) {
	runtime := must(host.Start())
	create := func(name string, env, cdiIDs []string) error {
		pod := &api.PodSandbox{Id: "sandbox-" + name, Uid: "uid-" + name, Name: name, Namespace: "default"}
		return runtime.Create(ctx, pod, &api.Container{Id: name, Name: "main", Env: env}, cdiIDs)
	}
	early := func(index int) string { return fmt.Sprintf("early-%058d", index) }
	for index := range earlyContainers {
		check(create(early(index), []string{"LARGE=" + strings.Repeat("x", bytesOfEach)}, nil))
	}
	countOn := func(cpuset string) (count int) {
		for index := range earlyContainers {
			if runtime.Cpuset(early(index)) == cpuset {
				count++
			}
		}
		return count
	}

	driver := register(ctx)
	for runtime.Cpuset(early(0)) == "" {
		check(ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
	expect("containers synchronized to the shared pool", countOn("0-3"), earlyContainers)

	reports := must(health.NewDRAResourceHealthClient(driver).NodeWatchResources(ctx, &health.NodeWatchResourcesRequest{}))
	device := must(reports.Recv()).Devices[0]
	expect("health", []any{device.Device.PoolName, device.Device.DeviceName, device.Health}, "[n1 cpudev000 HEALTHY]")

	claims := []*drav1.Claim{{Namespace: "default", Name: "pair", Uid: claimUID}}
	prepared := must(drav1.NewDRAPluginClient(driver).NodePrepareResources(ctx,
		&drav1.NodePrepareResourcesRequest{Claims: claims})).Claims[claimUID]
	expect("prepare's error and devices", []any{prepared.GetError(), len(prepared.GetDevices())}, "[ 2]")
	cdiIDs := prepared.Devices[0].CdiDeviceIds

	check(runtime.Remove(ctx, early(0)))
	check(create("pinned", nil, cdiIDs))
	expect("the claim's container", runtime.Cpuset("pinned"), "0-1")
	expect("containers narrowed", countOn("2-3"), earlyContainers-1)
	refusal := fmt.Sprint(create("second", nil, cdiIDs))
	expect("a second container on the claim is refused", strings.Contains(refusal, "is already bound"), true)

	check(runtime.Remove(ctx, "pinned"))
	unprepared := must(drav1beta1.NewDRAPluginClient(driver).NodeUnprepareResources(ctx,
		&drav1beta1.NodeUnprepareResourcesRequest{Claims: []*drav1beta1.Claim{{Uid: claimUID}}})).Claims[claimUID]
	expect("unprepared", unprepared != nil && unprepared.Error == "", true)
	check(create("late", nil, nil))
	expect("a later container", runtime.Cpuset("late"), "0-3")
}
