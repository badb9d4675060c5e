package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/containerd/nri/pkg/api"
	"github.com/containerd/nri/pkg/stub"
)

// annotator does to a container what its pod's annotations say, and logs what it hears.
type annotator struct{}

func runPlugin(ctx context.Context) error {
	plugin, err := stub.New(annotator{}, stub.WithPluginName("annotator"), stub.WithPluginIdx("10"))
	if err != nil {
		return err
	}
	return plugin.Run(ctx)
}

func (annotator) Synchronize(_ context.Context, pods []*api.PodSandbox, containers []*api.Container) ([]*api.ContainerUpdate, error) {
	wanted := map[string]string{}
	for _, pod := range pods {
		wanted[pod.Id] = pod.Annotations["cpuset"]
	}
	var updates []*api.ContainerUpdate
	for _, container := range containers {
		if cpuset := wanted[container.PodSandboxId]; cpuset != "" {
			update := &api.ContainerUpdate{ContainerId: container.Id}
			update.SetLinuxCPUSetCPUs(cpuset)
			updates = append(updates, update)
		}
	}
	return updates, nil
}

func (annotator) CreateContainer(_ context.Context, pod *api.PodSandbox, container *api.Container) (*api.ContainerAdjustment, []*api.ContainerUpdate, error) {
	if reason := pod.Annotations["refuse"]; reason != "" {
		return nil, nil, errors.New(reason)
	}
	adjustment := &api.ContainerAdjustment{}
	adjustment.SetLinuxCPUSetCPUs(pod.Annotations["cpuset"])
	adjustment.AddEnv("SEEN_AS", fmt.Sprintf("%s/%s/%s", pod.Namespace, pod.Name, container.Name))
	return adjustment, nil, nil
}

func (annotator) StopContainer(_ context.Context, pod *api.PodSandbox, _ *api.Container) ([]*api.ContainerUpdate, error) {
	fmt.Println("stopped", pod.Name)
	return nil, nil
}

func (annotator) RemoveContainer(_ context.Context, pod *api.PodSandbox, _ *api.Container) error {
	fmt.Println("removed", pod.Name)
	return nil
}
