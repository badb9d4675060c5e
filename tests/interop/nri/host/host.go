// Package host is the part of a container runtime that a driver meets: it resolves CDI IDs with the CDI project's
// library, and calls plugins with the NRI project's. It runs nothing.
package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/containerd/nri/pkg/adaptation"
	"github.com/containerd/nri/pkg/api"
	oci "github.com/opencontainers/runtime-spec/specs-go"
	"tags.cncf.io/container-device-interface/pkg/cdi"
)

// Host knows the containers of one node.
type Host struct {
	nri *adaptation.Adaptation

	mutex      sync.Mutex
	pods       map[string]*api.PodSandbox
	containers map[string]*api.Container
}

// Start listens for plugins on NRI's usual socket.
func Start() (*Host, error) {
	// The defaults are too short for a busy machine.
	adaptation.SetPluginRegistrationTimeout(time.Minute)
	adaptation.SetPluginRequestTimeout(time.Minute)

	h := &Host{pods: map[string]*api.PodSandbox{}, containers: map[string]*api.Container{}}
	unasked := func(context.Context, []*api.ContainerUpdate) ([]*api.ContainerUpdate, error) {
		return nil, errors.New("no update was expected")
	}
	var err error
	h.nri, err = adaptation.New("inert", "1", h.synchronize, unasked,
		adaptation.WithPluginPath("/nonexistent"), adaptation.WithPluginConfigPath("/nonexistent"))
	if err != nil {
		return nil, err
	}
	return h, h.nri.Start()
}

// Create gives the container its devices' edits, and then lets plugins adjust or refuse it.
func (h *Host) Create(ctx context.Context, pod *api.PodSandbox, container *api.Container, cdiIDs []string) error {
	defer h.nri.BlockPluginSync().Unblock()

	devices, err := cdi.NewCache(cdi.WithAutoRefresh(false))
	if err != nil {
		return err
	}
	spec := &oci.Spec{Process: &oci.Process{Env: container.Env}}
	if _, err := devices.InjectDevices(spec, cdiIDs...); err != nil {
		return fmt.Errorf("CDI device injection failed: %w", err)
	}
	container.PodSandboxId, container.Env = pod.Id, spec.Process.Env

	reply, err := h.nri.CreateContainer(ctx, &api.CreateContainerRequest{Pod: pod, Container: container})
	if err != nil {
		return err
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	container.State = api.ContainerState_CONTAINER_RUNNING
	container.Linux = &api.LinuxContainer{Resources: reply.GetAdjust().GetLinux().GetResources()}
	h.pods[pod.Id], h.containers[container.Id] = pod, container
	h.apply(reply.GetUpdate())
	return nil
}

// Remove stops a container and removes it. One that is not there is no error.
func (h *Host) Remove(ctx context.Context, id string) error {
	defer h.nri.BlockPluginSync().Unblock()
	h.mutex.Lock()
	defer h.mutex.Unlock()

	container := h.containers[id]
	if container == nil {
		return nil
	}
	delete(h.containers, id)
	pod := h.pods[container.PodSandboxId]
	reply, err := h.nri.StopContainer(ctx, &api.StopContainerRequest{Pod: pod, Container: container})
	if err != nil {
		return err
	}
	h.apply(reply.GetUpdate())
	return h.nri.RemoveContainer(ctx, &api.StateChangeEvent{Pod: pod, Container: container})
}

// Cpuset is empty for a container that nothing restricts.
func (h *Host) Cpuset(id string) string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.containers[id].GetLinux().GetResources().GetCpu().GetCpus()
}

func (h *Host) synchronize(ctx context.Context, tell adaptation.SyncCB) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	updates, err := tell(ctx, slices.Collect(maps.Values(h.pods)), slices.Collect(maps.Values(h.containers)))
	h.apply(updates)
	return err
}

func (h *Host) apply(updates []*api.ContainerUpdate) {
	for _, update := range updates {
		if container := h.containers[update.GetContainerId()]; container != nil {
			container.Linux.Resources = update.GetLinux().GetResources()
		}
	}
}
