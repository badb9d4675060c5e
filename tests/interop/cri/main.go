// Command cri is a container runtime for a real kubelet. It runs nothing, but resolves CDI IDs and calls NRI plugins,
// and prints a line of JSON for each container that it creates.
//
//	cri SOCKET
package main

import (
	"context"
	"log"
	"net"
	"os"
	"path/filepath"
	"sync"

	"google.golang.org/grpc"
	cri "k8s.io/cri-api/pkg/apis/runtime/v1"

	"fauxlet/tests/interop/nri/host"
)

// images has every image.
type images struct {
	cri.UnimplementedImageServiceServer
	folder string
}

func (images) ListImages(context.Context, *cri.ListImagesRequest) (*cri.ListImagesResponse, error) {
	return &cri.ListImagesResponse{}, nil
}

func (images) ImageStatus(_ context.Context, request *cri.ImageStatusRequest) (*cri.ImageStatusResponse, error) {
	return &cri.ImageStatusResponse{Image: &cri.Image{Id: request.Image.Image, Size: 1}}, nil
}

func (i images) ImageFsInfo(context.Context, *cri.ImageFsInfoRequest) (*cri.ImageFsInfoResponse, error) {
	one := &cri.UInt64Value{Value: 1}
	usage := []*cri.FilesystemUsage{
		{Timestamp: 1, FsId: &cri.FilesystemIdentifier{Mountpoint: i.folder}, UsedBytes: one, InodesUsed: one}}
	return &cri.ImageFsInfoResponse{ImageFilesystems: usage, ContainerFilesystems: usage}, nil
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: cri SOCKET")
	}
	node, err := host.Start()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("unix", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var turn sync.Mutex
	server := grpc.NewServer(grpc.UnaryInterceptor(
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			turn.Lock()
			defer turn.Unlock()
			return handle(ctx, request)
		}))
	cri.RegisterImageServiceServer(server, images{folder: filepath.Dir(os.Args[1])})
	cri.RegisterRuntimeServiceServer(server, &runtime{
		node: node, pods: map[string]*cri.PodSandbox{}, containers: map[string]*container{}})
	log.Fatal(server.Serve(listener))
}
