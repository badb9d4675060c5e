package envtest

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestAWidgetGetsRunningPodsThatGoWithIt(t *testing.T) {
	ctx, namespace := t.Context(), newNamespace(t)
	widget := newWidget(namespace, "w")
	widget.Object["spec"] = map[string]any{}
	must(t, direct.Create(ctx, widget))
	if size := number(widget, "spec", "size"); size != 1 {
		t.Errorf("the schema's default size is 1, not %d", size)
	}
	key := client.ObjectKeyFromObject(widget)
	hasReady := func(count int64) func() bool {
		return func() bool { return direct.Get(ctx, key, widget) == nil && number(widget, "status", "ready") == count }
	}
	eventually(t, "one ready pod", hasReady(1))
	must(t, direct.Patch(ctx, widget, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"size": 3}}`))))
	eventually(t, "three ready pods", hasReady(3))

	lease, err := clients.CoordinationV1().Leases("default").Get(ctx, "widgets", metav1.GetOptions{})
	must(t, err)
	if lease.Spec.HolderIdentity == nil || *lease.Spec.HolderIdentity == "" {
		t.Error("the manager works without holding its lease")
	}

	must(t, direct.Delete(ctx, widget))
	eventually(t, "the widget and its pods are gone", func() bool {
		pods := &corev1.PodList{}
		must(t, direct.List(ctx, pods, client.InNamespace(namespace)))
		return len(pods.Items) == 0 && errors.IsNotFound(direct.Get(ctx, key, widget))
	})
}

func TestWebhooksChangeAndRefuseWidgets(t *testing.T) {
	widget := newWidget(newNamespace(t), "w")
	widget.Object["spec"] = map[string]any{"size": int64(13)}
	if err := direct.Create(t.Context(), widget); !errors.IsForbidden(err) || !strings.Contains(err.Error(), "unlucky") {
		t.Errorf("the validating webhook's refusal is %v", err)
	}

	widget.Object["spec"] = map[string]any{"size": int64(0)}
	must(t, direct.Create(t.Context(), widget, client.DryRunAll))
	if creator := widget.GetAnnotations()["example.com/creator"]; creator != "admin" {
		t.Errorf("the mutating webhook saw the user %q", creator)
	}
	if err := direct.Get(t.Context(), client.ObjectKeyFromObject(widget), widget); !errors.IsNotFound(err) {
		t.Errorf("after a dry run, reading gives %v", err)
	}
}
