package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/container-storage-interface/spec/lib/go/csi"
)

// It mounts both through the system call and through the command, as real drivers do.
type node struct {
	csi.UnimplementedNodeServer
	name string
}

func (n node) NodeGetInfo(context.Context, *csi.NodeGetInfoRequest) (*csi.NodeGetInfoResponse, error) {
	topology := &csi.Topology{Segments: map[string]string{topologyLabel: n.name}}
	return &csi.NodeGetInfoResponse{NodeId: n.name, MaxVolumesPerNode: 3, AccessibleTopology: topology}, nil
}

func (node) NodeGetCapabilities(context.Context, *csi.NodeGetCapabilitiesRequest) (*csi.NodeGetCapabilitiesResponse, error) {
	stages := &csi.NodeServiceCapability_RPC{Type: csi.NodeServiceCapability_RPC_STAGE_UNSTAGE_VOLUME}
	capability := &csi.NodeServiceCapability{Type: &csi.NodeServiceCapability_Rpc{Rpc: stages}}
	return &csi.NodeGetCapabilitiesResponse{Capabilities: []*csi.NodeServiceCapability{capability}}, nil
}

func (node) NodeStageVolume(_ context.Context, request *csi.NodeStageVolumeRequest) (*csi.NodeStageVolumeResponse, error) {
	source := filepath.Join(dataRoot, request.VolumeId)
	err := os.MkdirAll(source, 0o777)
	if err == nil && !isMounted(request.StagingTargetPath) {
		err = syscall.Mount(source, request.StagingTargetPath, "", syscall.MS_BIND, "")
	}
	return &csi.NodeStageVolumeResponse{}, err
}

func (node) NodeUnstageVolume(_ context.Context, request *csi.NodeUnstageVolumeRequest) (*csi.NodeUnstageVolumeResponse, error) {
	var err error
	if isMounted(request.StagingTargetPath) {
		err = syscall.Unmount(request.StagingTargetPath, 0)
	}
	return &csi.NodeUnstageVolumeResponse{}, err
}

// An inline volume is a tmpfs with a file that is written after mounting, from a Secret and the pod's name.
func (node) NodePublishVolume(_ context.Context, request *csi.NodePublishVolumeRequest) (*csi.NodePublishVolumeResponse, error) {
	target, reply := request.TargetPath, &csi.NodePublishVolumeResponse{}
	if err := os.MkdirAll(target, 0o750); err != nil || isMounted(target) {
		return reply, err
	}
	if request.VolumeContext["csi.storage.k8s.io/ephemeral"] == "true" {
		if err := run("mount", "-t", "tmpfs", "tmpfs", target); err != nil {
			return reply, err
		}
		text := request.Secrets["greeting"] + " " + request.VolumeContext["csi.storage.k8s.io/pod.name"]
		return reply, os.WriteFile(filepath.Join(target, "greeting"), []byte(text), 0o644)
	}
	if !isMounted(request.StagingTargetPath) {
		return reply, errors.New("the volume is not staged")
	}
	return reply, run("mount", "-o", "bind", request.StagingTargetPath, target)
}

func (node) NodeUnpublishVolume(_ context.Context, request *csi.NodeUnpublishVolumeRequest) (*csi.NodeUnpublishVolumeResponse, error) {
	if isMounted(request.TargetPath) {
		if err := run("umount", request.TargetPath); err != nil {
			return nil, err
		}
	}
	// This would destroy the data if the mount were still there.
	return &csi.NodeUnpublishVolumeResponse{}, os.RemoveAll(request.TargetPath)
}

func isMounted(path string) bool {
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	return err == nil && strings.Contains(string(mounts), " "+path+" ")
}

func run(command ...string) error {
	if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w: %s", command, err, output)
	}
	return nil
}
