// Schemagen writes the API server's table of built-in kinds from the Go types of Kubernetes.
//
//	go run . [VERSION...] > ../../fakes/apiserver/schema/table_generated.cpp
//
// It reads the module versions that go.mod names, then each later VERSION given, such as v0.35.0.
package main

import (
	"fmt"
	"os"
)

// A groupVersion is a package whose kinds go into the table: all of them, unless some are named.
type groupVersion struct {
	apiVersion string
	pkg        string
	only       []string
}

var groupVersions = []groupVersion{
	{"v1", "k8s.io/api/core/v1", nil},
	{"admissionregistration.k8s.io/v1", "k8s.io/api/admissionregistration/v1", nil},
	{"apiextensions.k8s.io/v1", "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1", nil},
	{"apps/v1", "k8s.io/api/apps/v1", nil},
	{"authentication.k8s.io/v1", "k8s.io/api/authentication/v1", nil},
	{"authorization.k8s.io/v1", "k8s.io/api/authorization/v1", nil},
	{"autoscaling/v1", "k8s.io/api/autoscaling/v1", []string{"Scale"}},
	{"batch/v1", "k8s.io/api/batch/v1", nil},
	{"coordination.k8s.io/v1", "k8s.io/api/coordination/v1", nil},
	{"discovery.k8s.io/v1", "k8s.io/api/discovery/v1", nil},
	{"events.k8s.io/v1", "k8s.io/api/events/v1", nil},
	{"meta.k8s.io/v1", "k8s.io/apimachinery/pkg/apis/meta/v1", []string{"DeleteOptions"}},
	{"networking.k8s.io/v1", "k8s.io/api/networking/v1", []string{"Ingress", "IngressClass", "NetworkPolicy"}},
	{"node.k8s.io/v1", "k8s.io/api/node/v1", nil},
	{"policy/v1", "k8s.io/api/policy/v1", nil},
	{"rbac.authorization.k8s.io/v1", "k8s.io/api/rbac/v1", nil},
	{"resource.k8s.io/v1", "k8s.io/api/resource/v1", nil},
	{"resource.k8s.io/v1alpha3", "k8s.io/api/resource/v1alpha3", []string{"DeviceTaintRule"}},
	{"scheduling.k8s.io/v1", "k8s.io/api/scheduling/v1", nil},
	{"storage.k8s.io/v1", "k8s.io/api/storage/v1", nil},
}

func run(laterVersions []string) error {
	table := newTable()
	for _, version := range append([]string{""}, laterVersions...) {
		release, err := openRelease(version)
		if err != nil {
			return err
		}
		if err := table.add(release); err != nil {
			return err
		}
	}
	_, err := os.Stdout.WriteString(table.cpp())
	return err
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}
