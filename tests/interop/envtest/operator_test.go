package envtest

import (
	"context"
	"encoding/json"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// The operator under test: a Widget of some size gets a Deployment with as many pods.

const finalizer = "example.com/widgets"

func newWidget(namespace, name string) *unstructured.Unstructured {
	widget := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Widget"}}
	widget.SetNamespace(namespace)
	widget.SetName(name)
	return widget
}

func number(widget *unstructured.Unstructured, path ...string) int64 {
	value, _, _ := unstructured.NestedInt64(widget.Object, path...)
	return value
}

func addWidgetController(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).For(newWidget("", "")).Owns(&appsv1.Deployment{}).
		Complete(reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			return ctrl.Result{}, client.IgnoreNotFound(reconcileWidget(ctx, manager.GetClient(), request))
		}))
}

func reconcileWidget(ctx context.Context, api client.Client, request ctrl.Request) error {
	widget := newWidget(request.Namespace, request.Name)
	if err := api.Get(ctx, request.NamespacedName, widget); err != nil {
		return err
	}
	if widget.GetDeletionTimestamp() != nil {
		controllerutil.RemoveFinalizer(widget, finalizer)
		return api.Update(ctx, widget)
	}
	if controllerutil.AddFinalizer(widget, finalizer) {
		return api.Update(ctx, widget)
	}

	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}}
	_, err := controllerutil.CreateOrPatch(ctx, api, deployment, func() error {
		deployment.Spec.Replicas = new(int32(number(widget, "spec", "size")))
		if deployment.Spec.Selector == nil {
			labels := map[string]string{"widget": request.Name}
			deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
			deployment.Spec.Template.Labels = labels
			deployment.Spec.Template.Spec.Containers = []corev1.Container{{Name: "main", Image: "widget"}}
		}
		return controllerutil.SetControllerReference(widget, deployment, api.Scheme())
	})
	if err != nil {
		return err
	}
	widget.Object["status"] = map[string]any{"ready": int64(deployment.Status.ReadyReplicas)}
	return api.Status().Update(ctx, widget)
}

func defaultWidget(_ context.Context, request admission.Request) admission.Response {
	widget := &unstructured.Unstructured{}
	if err := json.Unmarshal(request.Object.Raw, widget); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	widget.SetAnnotations(map[string]string{"example.com/creator": request.UserInfo.Username})
	changed, err := json.Marshal(widget)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, changed)
}

func validateWidget(_ context.Context, request admission.Request) admission.Response {
	widget := &unstructured.Unstructured{}
	if err := json.Unmarshal(request.Object.Raw, widget); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if number(widget, "spec", "size") == 13 {
		return admission.Denied("13 is unlucky")
	}
	return admission.Allowed("")
}

func registerWebhooks(server webhook.Server) {
	server.Register("/default", &admission.Webhook{Handler: admission.HandlerFunc(defaultWidget)})
	server.Register("/validate", &admission.Webhook{Handler: admission.HandlerFunc(validateWidget)})
}

// For the pod of the chart beside this file.
func serveWebhooksInPod(certificates string) error {
	server := webhook.NewServer(webhook.Options{Port: 9443, CertDir: certificates})
	registerWebhooks(server)
	server.Register("/readyz", healthz.CheckHandler{Checker: healthz.Ping})
	return server.Start(ctrl.SetupSignalHandler())
}
