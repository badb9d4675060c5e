// An ordinary envtest suite. ../go.sh points it at `fauxlet serve`, and then at `fauxlet envtest`.
package envtest

import (
	"context"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

var (
	config  *rest.Config
	clients *kubernetes.Clientset
	direct  client.Client
)

func TestMain(m *testing.M) {
	if os.Getenv("WEBHOOK_CERTIFICATES") != "" {
		ctrl.SetLogger(zap.New())
		exitOn(serveWebhooksInPod(os.Getenv("WEBHOOK_CERTIFICATES")))
		return
	}
	if os.Getenv("USE_EXISTING_CLUSTER") != "true" && os.Getenv("KUBEBUILDER_ASSETS") == "" {
		fmt.Println("skipped: tests/interop/go.sh runs this suite")
		return
	}
	ctrl.SetLogger(zap.New(zap.WriteTo(io.Discard)))
	environment := &envtest.Environment{
		CRDDirectoryPaths:     []string{"chart/crds"},
		ErrorIfCRDPathMissing: true,
		WebhookInstallOptions: envtest.WebhookInstallOptions{Paths: []string{"config"}, LocalServingHost: "127.0.0.1"},
	}
	var err error
	config, err = environment.Start()
	exitOn(err)
	clients = kubernetes.NewForConfigOrDie(config)
	direct, err = client.New(config, client.Options{})
	exitOn(err)

	ctx, stop := context.WithCancel(context.Background())
	stopped := startManager(ctx, environment.WebhookInstallOptions)
	m.Run()
	stop()
	exitOn(<-stopped)
	exitOn(environment.Stop())
}

func startManager(ctx context.Context, hooks envtest.WebhookInstallOptions) <-chan error {
	server := webhook.NewServer(webhook.Options{
		Host: hooks.LocalServingHost, Port: hooks.LocalServingPort, CertDir: hooks.LocalServingCertDir})
	manager, err := ctrl.NewManager(config, ctrl.Options{
		Metrics:                       metrics.Options{BindAddress: "0"},
		WebhookServer:                 server,
		LeaderElection:                true,
		LeaderElectionID:              "widgets",
		LeaderElectionNamespace:       "default",
		LeaderElectionReleaseOnCancel: true,
	})
	exitOn(err)
	exitOn(addWidgetController(manager))
	registerWebhooks(manager.GetWebhookServer())

	stopped := make(chan error, 1)
	go func() { stopped <- manager.Start(ctx) }()
	exitOn(poll(ctx, func() bool { return server.StartedChecker()(nil) == nil }))
	return stopped
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func poll(ctx context.Context, holds func() bool) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 2*time.Minute, true,
		func(context.Context) (bool, error) { return holds(), nil })
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if err := poll(t.Context(), holds); err != nil {
		t.Fatalf("%s: %v", what, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Unlike under envtest's own control plane, a namespace gets its service account, and can be deleted.
func newNamespace(t *testing.T) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	must(t, direct.Create(t.Context(), namespace))
	t.Cleanup(func() { must(t, direct.Delete(context.Background(), namespace)) })
	eventually(t, "the default service account", func() bool {
		key := client.ObjectKey{Namespace: namespace.Name, Name: "default"}
		return direct.Get(t.Context(), key, &corev1.ServiceAccount{}) == nil
	})
	return namespace.Name
}
