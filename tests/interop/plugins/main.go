// Command plugins speaks to a kubelet through Kubernetes's own gRPC packages, for ../plugins.sh.
//
//	plugins fpga       a device plugin
//	plugins gpu        a DRA driver that has only v1beta1, and reports health
//	plugins monitor    a client of the pod resources API
package main

import (
	"log"
	"net"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

const pollPeriod = 50 * time.Millisecond

func main() {
	log.SetFlags(0)
	roles := map[string]func(){"fpga": runDevicePlugin, "gpu": runDriver, "monitor": runMonitor}
	if len(os.Args) != 2 || roles[os.Args[1]] == nil {
		log.Fatal("usage: plugins fpga|gpu|monitor")
	}
	roles[os.Args[1]]()
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func dial(socket string) *grpc.ClientConn {
	return must(grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials())))
}

func listen(socket string) net.Listener {
	_ = os.Remove(socket)
	return must(net.Listen("unix", socket))
}

// A scenario breaks a device by writing a file of its name.
func trouble(device string) (text string, broken bool) {
	content, err := os.ReadFile(filepath.Join("/var/lib/kubelet/faults", device))
	return string(content), err == nil
}
