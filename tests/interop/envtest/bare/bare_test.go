// Suites that start control planes of their own. ../../go.sh points KUBEBUILDER_ASSETS at `fauxlet envtest`.
package bare

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEnvironment(t *testing.T) *envtest.Environment {
	t.Helper()
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		t.Skip("tests/interop/go.sh runs this suite")
	}
	return &envtest.Environment{}
}

func start(t *testing.T, environment *envtest.Environment) client.Client {
	t.Helper()
	config, err := environment.Start()
	must(t, err)
	t.Cleanup(func() { must(t, environment.Stop()) })
	admin, err := client.New(config, client.Options{})
	must(t, err)
	return admin
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

func TestEachStartIsAnAPIServerAloneAndApart(t *testing.T) {
	first, second := start(t, newEnvironment(t)), start(t, newEnvironment(t))
	pod := &corev1.Pod{ObjectMeta: named("app"), Spec: corev1.PodSpec{
		ServiceAccountName: "absent", Containers: []corev1.Container{{Name: "main", Image: "app"}}}}
	must(t, first.Create(t.Context(), pod))
	if len(pod.Spec.Volumes) != 0 {
		t.Errorf("envtest disables the ServiceAccount plugin, yet the pod has %v", pod.Spec.Volumes)
	}
	if err := second.Get(t.Context(), client.ObjectKeyFromObject(pod), pod); !errors.IsNotFound(err) {
		t.Errorf("the other server answers %v", err)
	}

	service := &corev1.Service{ObjectMeta: named("app"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	must(t, first.Create(t.Context(), service))
	if !netip.MustParsePrefix("10.0.0.0/24").Contains(netip.MustParseAddr(service.Spec.ClusterIP)) {
		t.Errorf("%s is outside envtest's range", service.Spec.ClusterIP)
	}
	accounts := &corev1.ServiceAccountList{}
	must(t, first.List(t.Context(), accounts))
	if len(accounts.Items) != 0 {
		t.Errorf("a controller has made %d service accounts", len(accounts.Items))
	}
}

func TestAUserIsKnownByCertificateAndHeldToItsRole(t *testing.T) {
	environment := newEnvironment(t)
	environment.ControlPlane.GetAPIServer().Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	admin := start(t, environment)
	user, err := environment.AddUser(envtest.User{Name: "jane", Groups: []string{"builders"}}, nil)
	must(t, err)
	jane, err := client.New(user.Config(), client.Options{})
	must(t, err)

	owner := &corev1.ConfigMap{ObjectMeta: named("owner")}
	if err := jane.Create(t.Context(), owner); !errors.IsForbidden(err) || !strings.Contains(err.Error(), `"jane"`) {
		t.Fatalf("without a role, creating gives %v", err)
	}
	must(t, admin.Create(t.Context(), &rbacv1.Role{ObjectMeta: named("builder"), Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"create"}}}}))
	must(t, admin.Create(t.Context(), &rbacv1.RoleBinding{ObjectMeta: named("builder"),
		RoleRef: rbacv1.RoleRef{Kind: "Role", Name: "builder"}, Subjects: []rbacv1.Subject{{Kind: "Group", Name: "builders"}}}))
	eventuallyCreate(t, jane, owner)

	owned := &corev1.ConfigMap{ObjectMeta: named("owned")}
	owned.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	if err := jane.Create(t.Context(), owned); !errors.IsForbidden(err) || !strings.Contains(err.Error(), "blockOwnerDeletion") {
		t.Errorf("without the right to the owner's finalizers, creating gives %v", err)
	}
}

// A real API server takes a moment to learn of a role or a definition.
func eventuallyCreate(t *testing.T, writer client.Client, object client.Object) {
	t.Helper()
	must(t, wait.PollUntilContextTimeout(t.Context(), 20*time.Millisecond, time.Minute, true,
		func(ctx context.Context) (bool, error) { return writer.Create(ctx, object) == nil, nil }))
}

// convert moves the field "size" of version 1 to "replicas" of version 2, and back.
func convert(writer http.ResponseWriter, request *http.Request) {
	var review extensions.ConversionReview
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		http.Error(writer, err.Error(), http.StatusBadRequest)
		return
	}
	review.Response = &extensions.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: "Success"}}
	from, to := "size", "replicas"
	if review.Request.DesiredAPIVersion == "example.com/v1" {
		from, to = to, from
	}
	for _, raw := range review.Request.Objects {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(raw.Raw); err != nil {
			http.Error(writer, err.Error(), http.StatusBadRequest)
			return
		}
		object.SetAPIVersion(review.Request.DesiredAPIVersion)
		object.Object[to] = object.Object[from]
		review.Response.ConvertedObjects = append(review.Response.ConvertedObjects, runtime.RawExtension{Object: object})
	}
	_ = json.NewEncoder(writer).Encode(review)
}

func versionWith(name, field string) extensions.CustomResourceDefinitionVersion {
	schema := &extensions.JSONSchemaProps{Type: "object", Properties: map[string]extensions.JSONSchemaProps{field: {Type: "integer"}}}
	return extensions.CustomResourceDefinitionVersion{Name: name, Served: true, Storage: name == "v1",
		Schema: &extensions.CustomResourceValidation{OpenAPIV3Schema: schema}}
}

func TestAConversionWebhookIsCalledAtItsURL(t *testing.T) {
	environment := newEnvironment(t)
	webhook := httptest.NewTLSServer(http.HandlerFunc(convert))
	defer webhook.Close()
	environment.CRDs = []*extensions.CustomResourceDefinition{{
		ObjectMeta: metav1.ObjectMeta{Name: "things.example.com"},
		Spec: extensions.CustomResourceDefinitionSpec{
			Group: "example.com", Scope: "Cluster", Names: extensions.CustomResourceDefinitionNames{Kind: "Thing", Plural: "things"},
			Versions: []extensions.CustomResourceDefinitionVersion{versionWith("v1", "size"), versionWith("v2", "replicas")},
		}}}
	admin := start(t, environment)
	// envtest removes the conversion of a kind that is not in its scheme, so it is added afterwards.
	patch, err := json.Marshal(map[string]any{"spec": map[string]any{"conversion": extensions.CustomResourceConversion{
		Strategy: "Webhook", Webhook: &extensions.WebhookConversion{ConversionReviewVersions: []string{"v1"},
			ClientConfig: &extensions.WebhookClientConfig{URL: &webhook.URL,
				CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})}}}}})
	must(t, err)
	must(t, admin.Patch(t.Context(), environment.CRDs[0], client.RawPatch(types.MergePatchType, patch)))

	thing := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v2", "kind": "Thing", "replicas": int64(3)}}
	thing.SetName("a")
	eventuallyCreate(t, admin, thing)
	thing.SetAPIVersion("example.com/v1")
	must(t, admin.Get(t.Context(), client.ObjectKeyFromObject(thing), thing))
	if thing.Object["size"] != int64(3) || thing.Object["replicas"] != nil {
		t.Errorf("version 1 reads %v", thing.Object)
	}
}

func TestAFlagThatCannotBeHonouredIsRefusedByName(t *testing.T) {
	environment := newEnvironment(t)
	var output bytes.Buffer
	server := environment.ControlPlane.GetAPIServer()
	server.Err = &output
	server.Configure().Set("audit-log-path", "-")
	if _, err := environment.Start(); err == nil {
		must(t, environment.Stop())
		t.Fatal("the server started")
	}
	if !strings.Contains(output.String(), "--audit-log-path") {
		t.Errorf("the server said %q", output.String())
	}
}
