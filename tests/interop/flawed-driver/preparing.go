package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"

	"google.golang.org/grpc"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	drapb "k8s.io/kubelet/pkg/apis/dra/v1"

	"fauxlet/tests/interop/driver/widget"
)

// What a flaw remembers of claims.
var (
	marked  = map[types.UID]bool{}
	replies = map[types.UID]devices{}
)

var prepareFlaws = map[string]flaw{
	"cdi-ids-resolve": {prepare: afterPreparing(func(c claim, _ devices) {
		spec, err := os.ReadFile(widget.SpecPath(c.UID))
		must(err)
		must(os.WriteFile(widget.SpecPath(c.UID), bytes.Replace(spec, []byte("cdiVersion"), []byte("version"), 1), 0o644))
	})},
	"reply-names-the-devices": {prepare: afterPreparing(func(_ claim, prepared devices) { prepared[0].PoolName = "" })},
	"requests-stay-apart":     {prepare: afterPreparing(func(_ claim, prepared devices) { prepared[0].Requests = nil })},
	// The library cuts request names at the slash, so one has to be smuggled past it.
	"subrequests-reach-their-container": {
		prepare: afterPreparing(func(_ claim, prepared devices) {
			prepared[0].Requests[0] = strings.Replace(prepared[0].Requests[0], "/", "|", 1)
		}),
		intercept: func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			reply, err := next(ctx, request)
			prepared, _ := reply.(*drapb.NodePrepareResourcesResponse)
			for _, entry := range prepared.GetClaims() {
				for _, device := range entry.Devices {
					device.RequestNames[0] = strings.Replace(device.RequestNames[0], "|", "/", 1)
				}
			}
			return reply, err
		},
	},
	"prepare-can-be-repeated": {prepare: func(c claim) (devices, error) {
		if exists(widget.HoldingPath(c.UID)) {
			return nil, nil
		}
		return widget.Prepare(c)
	}},
	"unprepare-can-be-repeated": {unprepare: func(c kubeletplugin.NamespacedObject) error {
		if marked[c.UID] {
			return errors.New("the widget is already reset")
		}
		marked[c.UID] = true
		return widget.Unprepare(c.UID)
	}},
	"unprepares-unknown-claim": {unprepare: func(c kubeletplugin.NamespacedObject) error {
		if !exists(widget.HoldingPath(c.UID)) {
			return errors.New("no such claim")
		}
		return widget.Unprepare(c.UID)
	}},
	"unprepares-deleted-claim": {unprepare: func(c kubeletplugin.NamespacedObject) error {
		if _, err := node.Client.ResourceV1().ResourceClaims(c.Namespace).Get(context.Background(), c.Name, metav1.GetOptions{}); err != nil {
			return err
		}
		return widget.Unprepare(c.UID)
	}},
	"prepares-a-claim-anew": {prepare: func(c claim) (devices, error) {
		var err error
		if replies[c.UID] == nil {
			replies[c.UID], err = widget.Prepare(c)
		}
		return replies[c.UID], err
	}},
	"leaves-nothing-behind": {unprepare: func(c kubeletplugin.NamespacedObject) error {
		return os.Remove(widget.HoldingPath(c.UID))
	}},
}

var refusalFlaws = map[string]flaw{
	"refuses-missing-claim":     {intercept: forgive("retrieve claim")},
	"refuses-replaced-claim":    {intercept: forgive("got replaced")},
	"refuses-unallocated-claim": {intercept: forgive("not allocated")},
	"survives-bad-config": {prepare: func(c claim) (devices, error) {
		prepared, err := widget.Prepare(c)
		if err != nil {
			panic(err)
		}
		return prepared, nil
	}},
	"ignores-config-of-others": {prepare: func(c claim) (devices, error) {
		for _, config := range c.Status.Allocation.Devices.Config {
			config.Opaque.Driver = widget.DriverName
		}
		return widget.Prepare(c)
	}},
	"ignores-devices-of-others": {prepare: func(c claim) (devices, error) {
		for i := range c.Status.Allocation.Devices.Results {
			c.Status.Allocation.Devices.Results[i].Driver = widget.DriverName
		}
		return widget.Prepare(c)
	}},
}

func afterPreparing(spoil func(claim, devices)) func(claim) (devices, error) {
	return func(c claim) (devices, error) {
		prepared, err := widget.Prepare(c)
		if err == nil {
			spoil(c, prepared)
		}
		return prepared, err
	}
}

// forgive reports success in place of the library's error with these words.
func forgive(words string) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		reply, err := next(ctx, request)
		if err == nil || !strings.Contains(err.Error(), words) {
			return reply, err
		}
		uid := request.(*drapb.NodePrepareResourcesRequest).Claims[0].Uid
		return &drapb.NodePrepareResourcesResponse{Claims: map[string]*drapb.NodePrepareResourceResponse{uid: {}}}, nil
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
