package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	drapb "k8s.io/kubelet/pkg/apis/dra/v1"
	"k8s.io/utils/ptr"

	"fauxlet/tests/interop/driver/widget"
)

var (
	firmware      sync.Mutex
	everUsed      = map[string]bool{}
	registrations atomic.Int32
)

var sharingFlaws = map[string]flaw{
	"answers-whole-batches": {intercept: func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if prepare, ok := request.(*drapb.NodePrepareResourcesRequest); ok {
			prepare.Claims = prepare.Claims[:1]
		}
		return next(ctx, request)
	}},
	"takes-concurrent-calls": {
		options: []kubeletplugin.Option{kubeletplugin.Serialize(false)},
		prepare: func(c claim) (devices, error) {
			if !firmware.TryLock() {
				return nil, errors.New("device or resource busy")
			}
			defer firmware.Unlock()
			time.Sleep(3 * time.Second)
			return widget.Prepare(c)
		},
	},
	// As if all claims shared one spec file.
	"claims-are-independent": {prepare: func(c claim) (devices, error) {
		removeAll(widget.SpecPath("*"))
		return widget.Prepare(c)
	}},
	"frees-the-device": {prepare: func(c claim) (devices, error) {
		name := c.Status.Allocation.Devices.Results[0].Device
		if everUsed[name] && !exists(widget.HoldingPath(c.UID)) {
			return nil, errors.New(name + " is in use")
		}
		everUsed[name] = true
		return widget.Prepare(c)
	}},
	"one-claim-per-device": {prepare: func(c claim) (devices, error) {
		removeAll(widget.HoldingPath("*"))
		return widget.Prepare(c)
	}},
	"admin-access-disturbs-nobody": {
		prepare: afterPreparing(func(c claim, _ devices) {
			marked[c.UID] = ptr.Deref(c.Status.Allocation.Devices.Results[0].AdminAccess, false)
		}),
		unprepare: func(c kubeletplugin.NamespacedObject) error {
			if marked[c.UID] {
				removeAll(widget.SpecPath("*"))
			}
			return widget.Unprepare(c.UID)
		},
	},
}

var restartFlaws = map[string]flaw{
	"restarts-after-a-crash": {atStart: func() {
		must(os.MkdirAll(widget.DataDirectory, 0o750))
		must(os.Mkdir(filepath.Join(widget.DataDirectory, "lock"), 0o750))
	}},
	"claims-survive-a-crash": {atStart: func() { removeAll(widget.SpecPath("*")) }},
	"unprepares-after-a-crash": {
		prepare: afterPreparing(func(c claim, _ devices) { marked[c.UID] = true }),
		unprepare: func(c kubeletplugin.NamespacedObject) error {
			if !marked[c.UID] {
				return nil
			}
			return widget.Unprepare(c.UID)
		},
	},
	// As if the spec were written only for a claim that the checkpoint lacks.
	"reboot-restores-cdi-specs": {prepare: func(c claim) (devices, error) {
		if exists(widget.HoldingPath(c.UID)) && !exists(widget.SpecPath(c.UID)) {
			defer removeAll(widget.SpecPath(c.UID))
		}
		return widget.Prepare(c)
	}},
	"unprepares-after-a-reboot": {unprepare: func(c kubeletplugin.NamespacedObject) error {
		if !exists(widget.HoldingPath(c.UID)) {
			return nil
		}
		return errors.Join(os.Remove(widget.SpecPath(c.UID)), os.Remove(widget.HoldingPath(c.UID)))
	}},
	"stops-on-sigterm":          {atSignal: func() { time.Sleep(time.Hour) }},
	"leaves-no-stale-socket":    {atSignal: func() { os.Exit(0) }},
	"survives-a-rolling-update": {atSignal: func() { removeAll(widget.SpecPath("*")) }},
	"registers-with-a-new-kubelet": {intercept: func(ctx context.Context, request any, call *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if strings.HasSuffix(call.FullMethod, "/NotifyRegistrationStatus") && registrations.Add(1) > 1 {
			return nil, errors.New("already registered")
		}
		return next(ctx, request)
	}},
}

func removeAll(pattern string) {
	paths, err := filepath.Glob(pattern)
	must(err)
	for _, path := range paths {
		must(os.Remove(path))
	}
}
