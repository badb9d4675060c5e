// The site operator is a small controller-runtime program on which --every-fault is tested. BUGS lists the mistakes
// that it is to make, separated by commas; without it, the operator is right.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// A bug is a mistake that real operators have made, and that a run without faults does not show.
type bug string

const (
	twins           bug = "twins"
	earlyFinalizer  bug = "early-finalizer"
	twoWrites       bug = "two-writes"
	missedDeletion  bug = "missed-deletion"
	ignoredConflict bug = "ignored-conflict"
	repeatedCreate  bug = "repeated-create"
)

func has(b bug) bool {
	return slices.Contains(strings.Split(os.Getenv("BUGS"), ","), string(b))
}

func run() error {
	ctrl.SetLogger(zap.New())
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	deletions := predicate.Funcs{DeleteFunc: func(e event.DeleteEvent) bool {
		// A deletion that shows only when the informer lists again comes without the object's last state.
		return !has(missedDeletion) || !e.DeleteStateUnknown
	}}
	err = ctrl.NewControllerManagedBy(manager).
		For(newSite()).
		Owns(&appsv1.Deployment{}).
		Watches(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(siteOfPage),
			builder.WithPredicates(predicate.ResourceVersionChangedPredicate{}, deletions)).
		Complete(&reconciler{Client: manager.GetClient(), live: manager.GetAPIReader()})
	if err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
