package envtest

import (
	"context"
	"fmt"
	"slices"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	applyv1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

func TestAnInformerSeesAPodRunWithItsDevice(t *testing.T) {
	ctx, namespace := t.Context(), newNamespace(t)
	factory := informers.NewSharedInformerFactoryWithOptions(clients, 0, informers.WithNamespace(namespace))
	pods := factory.Core().V1().Pods()
	synced := pods.Informer().HasSynced
	factory.Start(ctx.Done())
	if !cache.WaitForCacheSync(ctx.Done(), synced) {
		t.Fatal("the informer did not sync")
	}

	claim := &resourcev1.ResourceClaim{ObjectMeta: metav1.ObjectMeta{Name: "gpu"}}
	claim.Spec.Devices.Requests = []resourcev1.DeviceRequest{
		{Name: "one", Exactly: &resourcev1.ExactDeviceRequest{DeviceClassName: "gpu.example.com"}}}
	claims := clients.ResourceV1().ResourceClaims(namespace)
	_, err := claims.Create(ctx, claim, metav1.CreateOptions{})
	must(t, err)
	_, err = clients.CoreV1().Pods(namespace).Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "user"},
		Spec: corev1.PodSpec{
			ResourceClaims: []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimName: &claim.Name}},
			Containers: []corev1.Container{{Name: "main", Image: "app",
				Resources: corev1.ResourceRequirements{Claims: []corev1.ResourceClaim{{Name: "gpu"}}}}},
		}}, metav1.CreateOptions{})
	must(t, err)

	eventually(t, "the pod runs", func() bool {
		pod, err := pods.Lister().Pods(namespace).Get("user")
		return err == nil && pod.Status.Phase == corev1.PodRunning
	})
	claim, err = claims.Get(ctx, "gpu", metav1.GetOptions{})
	must(t, err)
	if device := claim.Status.Allocation.Devices.Results[0].Device; device != "dev-0" {
		t.Errorf("the claim has the device %q", device)
	}
}

func TestWritersConflict(t *testing.T) {
	ctx, namespace := t.Context(), newNamespace(t)
	maps := clients.CoreV1().ConfigMaps(namespace)
	apply := func(value string, options metav1.ApplyOptions) (*corev1.ConfigMap, error) {
		return maps.Apply(ctx, applyv1.ConfigMap("shared", namespace).WithData(map[string]string{"k": value}), options)
	}
	stale, err := apply("one", metav1.ApplyOptions{FieldManager: "first"})
	must(t, err)
	if _, err = apply("two", metav1.ApplyOptions{FieldManager: "second"}); !errors.IsConflict(err) {
		t.Errorf("applying another manager's field gives %v", err)
	}
	forced, err := apply("two", metav1.ApplyOptions{FieldManager: "second", Force: true})
	must(t, err)
	if len(forced.ManagedFields) != 1 || forced.ManagedFields[0].Manager != "second" {
		t.Errorf("after force the managers are %v", forced.ManagedFields)
	}
	if _, err = maps.Update(ctx, stale, metav1.UpdateOptions{}); !errors.IsConflict(err) {
		t.Errorf("a stale update gives %v", err)
	}
}

func TestAPagerGetsEveryObjectOnce(t *testing.T) {
	ctx, secrets := t.Context(), clients.CoreV1().Secrets(newNamespace(t))
	var made, listed []string
	for i := range 7 {
		made = append(made, fmt.Sprint("s", i))
		_, err := secrets.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: made[i]}}, metav1.CreateOptions{})
		must(t, err)
	}
	pages := 0
	lister := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		pages++
		return secrets.List(ctx, options)
	})
	must(t, lister.EachListItem(ctx, metav1.ListOptions{Limit: 3}, func(object runtime.Object) error {
		listed = append(listed, object.(*corev1.Secret).Name)
		return nil
	}))
	if pages != 3 || !slices.Equal(listed, made) {
		t.Errorf("%d pages gave %v", pages, listed)
	}
}

func TestAServiceAccountMayDoOnlyWhatItsRoleSays(t *testing.T) {
	ctx, namespace := t.Context(), newNamespace(t)
	token, err := clients.CoreV1().ServiceAccounts(namespace).
		CreateToken(ctx, "default", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	must(t, err)
	named := metav1.ObjectMeta{Namespace: namespace, Name: "reader"}
	must(t, direct.Create(ctx, &rbacv1.Role{ObjectMeta: named,
		Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}}}))
	must(t, direct.Create(ctx, &rbacv1.RoleBinding{ObjectMeta: named,
		RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: "reader"},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: "default"}}}))

	limited := rest.AnonymousClientConfig(config)
	limited.BearerToken = token.Status.Token
	core := kubernetes.NewForConfigOrDie(limited).CoreV1()
	_, err = core.Pods(namespace).List(ctx, metav1.ListOptions{})
	must(t, err)
	if _, err = core.Secrets(namespace).List(ctx, metav1.ListOptions{}); !errors.IsForbidden(err) {
		t.Errorf("listing secrets gives %v", err)
	}
}
