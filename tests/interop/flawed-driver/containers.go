package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/containerd/nri/pkg/api"
	"github.com/containerd/nri/pkg/stub"
	cdispec "tags.cncf.io/container-device-interface/specs-go"

	"fauxlet/tests/interop/driver/widget"
)

var containerFlaws = map[string]flaw{
	// The path is the driver's own, and not the node's.
	"mounts-and-hooks-resolve": {prepare: afterPreparing(func(c claim, _ devices) {
		editSpec(c, func(edits *cdispec.ContainerEdits) {
			edits.Mounts = []*cdispec.Mount{{HostPath: "/driver-root/libwidget.so", ContainerPath: "/libwidget.so", Options: []string{"bind"}}}
		})
	})},
	"config-reaches-subrequests": {prepare: func(c claim) (devices, error) {
		if allocated := &c.Status.Allocation.Devices; strings.Contains(allocated.Results[0].Request, "/") {
			allocated.Config = nil
		}
		return widget.Prepare(c)
	}},
}

func editSpec(c claim, change func(*cdispec.ContainerEdits)) {
	text, err := os.ReadFile(widget.SpecPath(c.UID))
	must(err)
	var spec cdispec.Spec
	must(json.Unmarshal(text, &spec))
	change(&spec.Devices[0].ContainerEdits)
	text, err = json.Marshal(spec)
	must(err)
	must(os.WriteFile(widget.SpecPath(c.UID), text, 0o644))
}

var preparedHere atomic.Bool

var nriFlaws = map[string]flaw{
	"nri-spares-other-pods": {atStart: runNRI(func(container *api.Container, _ *api.ContainerAdjustment) error {
		if !slices.ContainsFunc(container.Env, func(variable string) bool { return strings.HasPrefix(variable, "WIDGET_") }) {
			return errors.New("the container has no widget")
		}
		return nil
	})},
	"nri-remembers-after-a-crash": {
		prepare: afterPreparing(func(claim, devices) { preparedHere.Store(true) }),
		atStart: runNRI(func(_ *api.Container, adjustment *api.ContainerAdjustment) error {
			if preparedHere.Load() {
				adjustment.SetLinuxCPUSetCPUs("1")
			}
			return nil
		}),
	},
	"nri-reconnects": {atStart: runNRI(func(*api.Container, *api.ContainerAdjustment) error { return nil })},
}

type adjuster func(*api.Container, *api.ContainerAdjustment) error

func (adjust adjuster) CreateContainer(_ context.Context, _ *api.PodSandbox, container *api.Container) (*api.ContainerAdjustment, []*api.ContainerUpdate, error) {
	adjustment := &api.ContainerAdjustment{}
	return adjustment, nil, adjust(container, adjustment)
}

// runNRI connects once, and only logs the end of the connection.
func runNRI(adjust adjuster) func() {
	return func() {
		plugin, err := stub.New(adjust, stub.WithPluginName("widget"), stub.WithPluginIdx("10"),
			stub.WithOnClose(func() { log.Print("the NRI connection has ended") }))
		must(err)
		must(plugin.Start(context.Background()))
	}
}
