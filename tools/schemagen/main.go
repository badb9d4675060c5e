// Schemagen writes the API server's table of built-in kinds from the Go types of Kubernetes.
//
//	go run . > ../../fakes/apiserver/schema/table_generated.cpp
//
// It parses the modules at the version that go.mod names, then at each of laterVersions, and compiles none of them.
package main

import (
	"fmt"
	"os"
)

var laterVersions = []string{"v0.35.4", "v0.36.2", "v0.37.1"}

// A groupVersion is a package whose kinds go into the table: all of them, unless some are named.
// A release may lack the package, or some of its kinds.
type groupVersion struct {
	apiVersion string
	pkg        string
	only       []string
}

var groupVersions = []groupVersion{
	{"v1", "k8s.io/api/core/v1", nil},
	{"admissionregistration.k8s.io/v1", "k8s.io/api/admissionregistration/v1", nil},
	{"apiextensions.k8s.io/v1", "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1", nil},
	{"apiregistration.k8s.io/v1", "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1", nil},
	{"apps/v1", "k8s.io/api/apps/v1", nil},
	{"authentication.k8s.io/v1", "k8s.io/api/authentication/v1", nil},
	{"authorization.k8s.io/v1", "k8s.io/api/authorization/v1", nil},
	{"autoscaling/v1", "k8s.io/api/autoscaling/v1", []string{"HorizontalPodAutoscaler", "Scale"}},
	{"autoscaling/v2", "k8s.io/api/autoscaling/v2", nil},
	{"batch/v1", "k8s.io/api/batch/v1", nil},
	{"certificates.k8s.io/v1", "k8s.io/api/certificates/v1", nil},
	{"coordination.k8s.io/v1", "k8s.io/api/coordination/v1", nil},
	{"discovery.k8s.io/v1", "k8s.io/api/discovery/v1", nil},
	{"events.k8s.io/v1", "k8s.io/api/events/v1", nil},
	{"flowcontrol.apiserver.k8s.io/v1", "k8s.io/api/flowcontrol/v1", nil},
	{"meta.k8s.io/v1", "k8s.io/apimachinery/pkg/apis/meta/v1", []string{"DeleteOptions"}},
	{"networking.k8s.io/v1", "k8s.io/api/networking/v1", nil},
	{"node.k8s.io/v1", "k8s.io/api/node/v1", nil},
	{"policy/v1", "k8s.io/api/policy/v1", nil},
	{"rbac.authorization.k8s.io/v1", "k8s.io/api/rbac/v1", nil},
	{"resource.k8s.io/v1", "k8s.io/api/resource/v1", nil},
	{"resource.k8s.io/v1alpha3", "k8s.io/api/resource/v1alpha3", []string{"DeviceTaintRule"}},
	{"resource.k8s.io/v1beta1", "k8s.io/api/resource/v1beta1", nil},
	{"resource.k8s.io/v1beta2", "k8s.io/api/resource/v1beta2", nil},
	{"scheduling.k8s.io/v1", "k8s.io/api/scheduling/v1", nil},
	{"scheduling.k8s.io/v1alpha2", "k8s.io/api/scheduling/v1alpha2", nil},
	{"scheduling.k8s.io/v1alpha3", "k8s.io/api/scheduling/v1alpha3", []string{"PodGroup", "Workload"}},
	{"scheduling.k8s.io/v1beta1", "k8s.io/api/scheduling/v1beta1", []string{"PodGroup", "Workload"}},
	{"storage.k8s.io/v1", "k8s.io/api/storage/v1", nil},
}

func run() error {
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
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}
