package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	resourceapi "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	"k8s.io/dynamic-resource-allocation/resourceslice"

	"fauxlet/tests/interop/driver/widget"
)

var startFlaws = map[string]flaw{
	"registers":         {options: []kubeletplugin.Option{kubeletplugin.RegistrationService(false)}},
	"publishes-devices": {publish: publishChanged(func(pools map[string]resourceslice.Pool) { clear(pools) })},
	"serves-its-versions": {intercept: func(ctx context.Context, request any, call *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if strings.Contains(call.FullMethod, "v1beta1") {
			return nil, status.Error(codes.Unimplemented, "unknown service")
		}
		return next(ctx, request)
	}},
	"runs-a-pod": {prepare: func(c claim) (devices, error) {
		if c.Status.Allocation.Devices.Results[0].Pool != "n1" {
			return nil, errors.New("unknown pool")
		}
		return widget.Prepare(c)
	}},
	"has-its-permissions": {atStart: func() {
		if _, err := node.Client.CoreV1().Pods("").List(context.Background(), metav1.ListOptions{}); err != nil {
			log.Printf("cannot look for stale claims: %v", err)
		}
	}},
}

var sliceFlaws = map[string]flaw{
	"pools-are-complete":       {publish: publishOnce(1, 2)},
	"device-names-are-unique":  {publish: publishOnce(2, 2)},
	"slices-have-an-owner":     {publish: publishOnce(1, 1)},
	"republishes-wiped-slices": {publish: publishOnce(1, 1)},
	"pools-stay-on-one-node": {publish: publishChanged(func(pools map[string]resourceslice.Pool) {
		pools["widgets"] = pools[node.Name]
		delete(pools, node.Name)
	})},
	"health-names-published-devices": {publish: publishChanged(func(pools map[string]resourceslice.Pool) {
		pools[node.Name].Slices[0].Devices[0].Name = "widget-zero"
	})},
	"device-names-survive-a-reboot": {publish: publishChanged(func(pools map[string]resourceslice.Pool) {
		pools[node.Name].Slices[0].Devices[0].Name = fmt.Sprintf("widget-%d", time.Now().UnixNano())
	})},
}

func publishChanged(change func(map[string]resourceslice.Pool)) func(*kubeletplugin.Helper) error {
	return func(helper *kubeletplugin.Helper) error {
		resources := node.Resources()
		change(resources.Pools)
		return helper.PublishResources(context.Background(), resources)
	}
}

// publishOnce does without the library: it creates equal slices, which have no owner and are never looked at again.
func publishOnce(slices int, claimedSlices int64) func(*kubeletplugin.Helper) error {
	return func(*kubeletplugin.Helper) error {
		slice := &resourceapi.ResourceSlice{
			Spec: resourceapi.ResourceSliceSpec{
				Driver:   widget.DriverName,
				NodeName: &node.Name,
				Pool:     resourceapi.ResourcePool{Name: node.Name, Generation: 1, ResourceSliceCount: claimedSlices},
				Devices:  node.Devices(),
			},
		}
		for index := range slices {
			slice.Name = fmt.Sprintf("%s-%d", node.Name, index)
			_, err := node.Client.ResourceV1().ResourceSlices().Create(context.Background(), slice, metav1.CreateOptions{})
			if err != nil && !apierrors.IsAlreadyExists(err) {
				return err
			}
		}
		return nil
	}
}
