package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/containerd/nri/pkg/api"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	cri "k8s.io/cri-api/pkg/apis/runtime/v1"

	"fauxlet/tests/interop/nri/host"
)

var errNotFound = status.Error(codes.NotFound, "not found")

type container struct {
	pod, logPath               string
	config                     *cri.ContainerConfig
	state                      cri.ContainerState
	created, started, finished int64
}

// runtime gets one call at a time. Its pods must use the host's network.
type runtime struct {
	cri.UnimplementedRuntimeServiceServer
	node       *host.Host
	pods       map[string]*cri.PodSandbox
	containers map[string]*container
}

func hasLabels(labels, wanted map[string]string) bool {
	for key, value := range wanted {
		if labels[key] != value {
			return false
		}
	}
	return true
}

func (*runtime) Version(context.Context, *cri.VersionRequest) (*cri.VersionResponse, error) {
	return &cri.VersionResponse{Version: "0.1.0", RuntimeName: "inert", RuntimeVersion: "1.0.0", RuntimeApiVersion: "v1"}, nil
}

func (*runtime) Status(context.Context, *cri.StatusRequest) (*cri.StatusResponse, error) {
	ready := []*cri.RuntimeCondition{{Type: cri.RuntimeReady, Status: true}, {Type: cri.NetworkReady, Status: true}}
	return &cri.StatusResponse{Status: &cri.RuntimeStatus{Conditions: ready}}, nil
}

func (r *runtime) RunPodSandbox(_ context.Context, request *cri.RunPodSandboxRequest) (*cri.RunPodSandboxResponse, error) {
	id, config := rand.Text(), request.Config
	r.pods[id] = &cri.PodSandbox{Id: id, Metadata: config.Metadata, CreatedAt: time.Now().UnixNano(),
		Labels: config.Labels, Annotations: config.Annotations}
	return &cri.RunPodSandboxResponse{PodSandboxId: id}, nil
}

func (r *runtime) StopPodSandbox(_ context.Context, request *cri.StopPodSandboxRequest) (*cri.StopPodSandboxResponse, error) {
	if pod := r.pods[request.PodSandboxId]; pod != nil {
		// A copy, since a list that holds it may still be on its way out.
		r.pods[pod.Id] = &cri.PodSandbox{Id: pod.Id, Metadata: pod.Metadata, CreatedAt: pod.CreatedAt,
			Labels: pod.Labels, Annotations: pod.Annotations, State: cri.PodSandboxState_SANDBOX_NOTREADY}
	}
	return &cri.StopPodSandboxResponse{}, nil
}

func (r *runtime) RemovePodSandbox(_ context.Context, request *cri.RemovePodSandboxRequest) (*cri.RemovePodSandboxResponse, error) {
	delete(r.pods, request.PodSandboxId)
	return &cri.RemovePodSandboxResponse{}, nil
}

func (r *runtime) PodSandboxStatus(_ context.Context, request *cri.PodSandboxStatusRequest) (*cri.PodSandboxStatusResponse, error) {
	pod := r.pods[request.PodSandboxId]
	if pod == nil {
		return nil, errNotFound
	}
	onHost := &cri.Namespace{Options: &cri.NamespaceOption{Network: cri.NamespaceMode_NODE}}
	return &cri.PodSandboxStatusResponse{Status: &cri.PodSandboxStatus{Id: pod.Id, Metadata: pod.Metadata,
		State: pod.State, CreatedAt: pod.CreatedAt, Labels: pod.Labels, Annotations: pod.Annotations,
		Linux: &cri.LinuxPodSandboxStatus{Namespaces: onHost}}}, nil
}

func (r *runtime) ListPodSandbox(_ context.Context, request *cri.ListPodSandboxRequest) (*cri.ListPodSandboxResponse, error) {
	reply, filter := &cri.ListPodSandboxResponse{}, request.Filter
	for _, pod := range r.pods {
		if hasLabels(pod.Labels, filter.GetLabelSelector()) && (filter.GetState() == nil || filter.State.State == pod.State) {
			reply.Items = append(reply.Items, pod)
		}
	}
	return reply, nil
}

func (r *runtime) CreateContainer(ctx context.Context, request *cri.CreateContainerRequest) (*cri.CreateContainerResponse, error) {
	id, config, meta := rand.Text(), request.Config, request.SandboxConfig.Metadata
	cdiIDs := []string{}
	for _, device := range config.CDIDevices {
		cdiIDs = append(cdiIDs, device.Name)
	}
	pod := &api.PodSandbox{Id: request.PodSandboxId, Uid: meta.Uid, Name: meta.Name, Namespace: meta.Namespace}
	if err := r.node.Create(ctx, pod, &api.Container{Id: id, Name: config.Metadata.Name}, cdiIDs); err != nil {
		return nil, err
	}
	// No log is written, but a kubelet removes whatever begins with this path.
	logPath := filepath.Join(request.SandboxConfig.LogDirectory, config.LogPath)
	r.containers[id] = &container{pod: pod.Id, logPath: logPath, config: config, created: time.Now().UnixNano()}
	created := map[string]any{"pod": pod.Name, "cdiDevices": cdiIDs, "cpuset": r.node.Cpuset(id)}
	return &cri.CreateContainerResponse{ContainerId: id}, json.NewEncoder(os.Stdout).Encode(created)
}

func (r *runtime) StartContainer(_ context.Context, request *cri.StartContainerRequest) (*cri.StartContainerResponse, error) {
	c := r.containers[request.ContainerId]
	if c == nil {
		return nil, errNotFound
	}
	c.state, c.started = cri.ContainerState_CONTAINER_RUNNING, time.Now().UnixNano()
	return &cri.StartContainerResponse{}, nil
}

func (r *runtime) StopContainer(ctx context.Context, request *cri.StopContainerRequest) (*cri.StopContainerResponse, error) {
	if c := r.containers[request.ContainerId]; c != nil && c.finished == 0 {
		c.state, c.finished = cri.ContainerState_CONTAINER_EXITED, time.Now().UnixNano()
	}
	return &cri.StopContainerResponse{}, r.node.Remove(ctx, request.ContainerId)
}

func (r *runtime) RemoveContainer(_ context.Context, request *cri.RemoveContainerRequest) (*cri.RemoveContainerResponse, error) {
	delete(r.containers, request.ContainerId)
	return &cri.RemoveContainerResponse{}, nil
}

func (r *runtime) ContainerStatus(_ context.Context, request *cri.ContainerStatusRequest) (*cri.ContainerStatusResponse, error) {
	c := r.containers[request.ContainerId]
	if c == nil {
		return nil, errNotFound
	}
	return &cri.ContainerStatusResponse{Status: &cri.ContainerStatus{Id: request.ContainerId, LogPath: c.logPath,
		Metadata: c.config.Metadata, State: c.state, CreatedAt: c.created, StartedAt: c.started, FinishedAt: c.finished,
		Image: c.config.Image, ImageRef: c.config.Image.Image, Labels: c.config.Labels, Annotations: c.config.Annotations}}, nil
}

func (r *runtime) ListContainers(_ context.Context, request *cri.ListContainersRequest) (*cri.ListContainersResponse, error) {
	reply, filter := &cri.ListContainersResponse{}, request.Filter
	for id, c := range r.containers {
		if hasLabels(c.config.Labels, filter.GetLabelSelector()) && (filter.GetState() == nil || filter.State.State == c.state) {
			reply.Containers = append(reply.Containers, &cri.Container{Id: id, PodSandboxId: c.pod,
				Metadata: c.config.Metadata, State: c.state, CreatedAt: c.created, Image: c.config.Image,
				ImageRef: c.config.Image.Image, Labels: c.config.Labels, Annotations: c.config.Annotations})
		}
	}
	return reply, nil
}
