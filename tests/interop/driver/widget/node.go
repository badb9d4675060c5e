// Package widget prepares widgets, of which each node has a few, for the claims that they were allocated to.
package widget

import (
	"context"
	"fmt"
	"os"
	"strconv"

	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	"k8s.io/dynamic-resource-allocation/resourceslice"
)

const (
	DriverName = "widget.example.com"
	// DataDirectory is on the node, and outlasts both the driver's pods and a reboot.
	DataDirectory = kubeletplugin.KubeletPluginsDir + "/" + DriverName
)

// Node is where this process runs.
type Node struct {
	Name    string
	PodUID  types.UID
	Widgets int
	Client  kubernetes.Interface
}

// ThisNode reads the variables that the chart sets.
func ThisNode() (Node, error) {
	widgets, err := strconv.Atoi(os.Getenv("WIDGETS"))
	if err != nil {
		return Node{}, fmt.Errorf("WIDGETS: %w", err)
	}
	config, err := rest.InClusterConfig()
	if err != nil {
		return Node{}, err
	}
	client, err := kubernetes.NewForConfig(config)
	return Node{os.Getenv("NODE_NAME"), types.UID(os.Getenv("POD_UID")), widgets, client}, err
}

// Devices is where a real driver would look for its hardware.
func (n Node) Devices() []resourceapi.Device {
	var devices []resourceapi.Device
	for index := range int64(n.Widgets) {
		devices = append(devices, resourceapi.Device{
			Name:       fmt.Sprintf("widget-%d", index),
			Attributes: map[resourceapi.QualifiedName]resourceapi.DeviceAttribute{"index": {IntValue: &index}},
		})
	}
	return devices
}

// Resources puts the devices into a pool with the node's name.
func (n Node) Resources() resourceslice.DriverResources {
	pool := resourceslice.Pool{Slices: []resourceslice.Slice{{Devices: n.Devices()}}}
	return resourceslice.DriverResources{Pools: map[string]resourceslice.Pool{n.Name: pool}}
}

// Serve puts a plugin before the node's kubelet.
func (n Node) Serve(ctx context.Context, plugin kubeletplugin.DRAPlugin, more ...kubeletplugin.Option) (*kubeletplugin.Helper, error) {
	if err := os.MkdirAll(DataDirectory, 0o750); err != nil {
		return nil, err
	}
	options := []kubeletplugin.Option{
		kubeletplugin.DriverName(DriverName),
		kubeletplugin.NodeName(n.Name),
		kubeletplugin.KubeClient(n.Client),
		// Sockets named after the pod and a shared lock let an old and a new pod run side by side.
		kubeletplugin.RollingUpdate(n.PodUID),
	}
	return kubeletplugin.Start(ctx, plugin, append(options, more...)...)
}
