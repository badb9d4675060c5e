// The flawed driver is the widget driver with one mistake, which $FLAW names after the check that must find it.
// With --list it prints those names.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"google.golang.org/grpc"
	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"

	"fauxlet/tests/interop/driver/widget"
)

type (
	claim   = *resourceapi.ResourceClaim
	devices = []kubeletplugin.Device
)

// A flaw replaces parts of the driver; those that it leaves nil stay sound.
type flaw struct {
	atStart   func()
	options   []kubeletplugin.Option
	intercept grpc.UnaryServerInterceptor
	publish   func(*kubeletplugin.Helper) error
	prepare   func(claim) (devices, error)
	unprepare func(kubeletplugin.NamespacedObject) error
	atSignal  func()
}

var node widget.Node

func main() {
	flaws := map[string]flaw{}
	for _, group := range []map[string]flaw{startFlaws, sliceFlaws, prepareFlaws, refusalFlaws, sharingFlaws, restartFlaws, containerFlaws, memoryFlaws, nriFlaws} {
		maps.Copy(flaws, group)
	}
	if slices.Equal(os.Args[1:], []string{"--list"}) {
		for _, name := range slices.Sorted(maps.Keys(flaws)) {
			fmt.Println(name)
		}
		return
	}
	chosen, known := flaws[os.Getenv("FLAW")]
	if !known {
		log.Fatalf("FLAW is %q, which --list does not name", os.Getenv("FLAW"))
	}
	run(chosen.withSoundRest())
}

func (f flaw) withSoundRest() flaw {
	if f.atStart == nil {
		f.atStart = func() {}
	}
	if f.intercept != nil {
		f.options = append(f.options, kubeletplugin.GRPCInterceptor(f.intercept))
	}
	if f.publish == nil {
		f.publish = func(helper *kubeletplugin.Helper) error {
			return helper.PublishResources(context.Background(), node.Resources())
		}
	}
	if f.prepare == nil {
		f.prepare = widget.Prepare
	}
	if f.unprepare == nil {
		f.unprepare = func(c kubeletplugin.NamespacedObject) error { return widget.Unprepare(c.UID) }
	}
	if f.atSignal == nil {
		f.atSignal = func() {}
	}
	return f
}

func run(f flaw) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	var err error
	node, err = widget.ThisNode()
	must(err)
	f.atStart()
	helper, err := node.Serve(context.Background(), plugin{widget.Plugin{Node: node, Fatal: must}, f}, f.options...)
	must(err)
	must(f.publish(helper))
	<-signals
	f.atSignal()
	helper.Stop()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type plugin struct {
	widget.Plugin
	flaw flaw
}

func (p plugin) PrepareResourceClaims(_ context.Context, claims []claim) (map[types.UID]kubeletplugin.PrepareResult, error) {
	results := map[types.UID]kubeletplugin.PrepareResult{}
	for _, c := range claims {
		prepared, err := p.flaw.prepare(c)
		results[c.UID] = kubeletplugin.PrepareResult{Devices: prepared, Err: err}
	}
	return results, nil
}

func (p plugin) UnprepareResourceClaims(_ context.Context, claims []kubeletplugin.NamespacedObject) (map[types.UID]error, error) {
	results := map[types.UID]error{}
	for _, c := range claims {
		results[c.UID] = p.flaw.unprepare(c)
	}
	return results, nil
}
