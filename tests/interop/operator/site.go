package main

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const (
	finalizer = "example.com/route"
	// A ConfigMap with this label is a page of the Site that the label names.
	pageLabel = "example.com/page-of"
	partLabel = "example.com/part-of"
	// The routes of all Sites are here, where no Site can own them.
	routeNamespace = "edge"
)

func newSite() *unstructured.Unstructured {
	site := &unstructured.Unstructured{}
	site.SetAPIVersion("example.com/v1")
	site.SetKind("Site")
	return site
}

func siteOfPage(_ context.Context, page client.Object) []ctrl.Request {
	name := page.GetLabels()[pageLabel]
	if name == "" {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: page.GetNamespace(), Name: name}}}
}

// A reconciler gives each Site an account, a certificate order, a server, and a route that lists its pages.
type reconciler struct {
	client.Client
	// live reads from the API server, not from the cache.
	live client.Reader
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	site := newSite()
	if err := r.live.Get(ctx, request.NamespacedName, site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if site.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, r.cleanUp(ctx, site)
	}
	if controllerutil.AddFinalizer(site, finalizer) {
		return ctrl.Result{}, r.Update(ctx, site)
	}
	for _, ensure := range []func(context.Context, *unstructured.Unstructured) error{
		r.ensureAccount, r.ensureOrder, r.ensureServer, r.ensureRoute,
	} {
		if err := ensure(ctx, site); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func partOf(site client.Object, name string) metav1.ObjectMeta {
	owner := metav1.NewControllerRef(site, site.GetObjectKind().GroupVersionKind())
	return metav1.ObjectMeta{
		Namespace:       site.GetNamespace(),
		Name:            site.GetName() + "-" + name,
		Labels:          map[string]string{partLabel: site.GetName()},
		OwnerReferences: []metav1.OwnerReference{*owner},
	}
}

func generated(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.GenerateName, meta.Name = meta.Name+"-", ""
	return meta
}

// createIfMissing tells whether the object was missing.
func (r *reconciler) createIfMissing(ctx context.Context, object client.Object) (bool, error) {
	err := r.live.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopyObject().(client.Object))
	if !errors.IsNotFound(err) {
		return false, err
	}
	return true, r.Create(ctx, object)
}

func (r *reconciler) ensureAccount(ctx context.Context, site *unstructured.Unstructured) error {
	password := &corev1.Secret{ObjectMeta: partOf(site, "password"), StringData: map[string]string{"password": rand.Text()}}
	isNew, err := r.createIfMissing(ctx, password)
	if err != nil || (has(twoWrites) && !isNew) {
		return err
	}
	_, err = r.createIfMissing(ctx, &corev1.ServiceAccount{ObjectMeta: partOf(site, "account")})
	return err
}

func (r *reconciler) ensureOrder(ctx context.Context, site *unstructured.Unstructured) error {
	orders := &corev1.ConfigMapList{}
	err := r.live.List(ctx, orders, client.InNamespace(site.GetNamespace()), client.MatchingLabels{partLabel: site.GetName()})
	if err != nil || len(orders.Items) > 0 {
		return err
	}
	order := &corev1.ConfigMap{ObjectMeta: generated(partOf(site, "order"))}
	if err = r.Create(ctx, order); err != nil && has(repeatedCreate) {
		return r.Create(ctx, order)
	}
	return err
}

func (r *reconciler) ensureServer(ctx context.Context, site *unstructured.Unstructured) error {
	meta := partOf(site, "server")
	servers := &appsv1.DeploymentList{}
	if err := r.List(ctx, servers, client.InNamespace(meta.Namespace), client.MatchingLabels(meta.Labels)); err != nil {
		return err
	}
	if len(servers.Items) > 0 {
		return r.report(ctx, site, servers.Items[0].Status.ReadyReplicas)
	}
	if has(twins) {
		meta = generated(meta)
	}
	err := r.Create(ctx, &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: meta.Labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "server", Image: "server"}}},
		},
	}})
	if client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return r.report(ctx, site, 0)
}

func (r *reconciler) report(ctx context.Context, site *unstructured.Unstructured, ready int32) error {
	if known, found, _ := unstructured.NestedInt64(site.Object, "status", "ready"); found && known == int64(ready) {
		return nil
	}
	site.Object["status"] = map[string]any{"ready": int64(ready)}
	return r.Status().Update(ctx, site)
}

func routeOf(site client.Object) *corev1.ConfigMap {
	name := site.GetNamespace() + "." + site.GetName()
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: routeNamespace, Name: name}}
}

func (r *reconciler) ensureRoute(ctx context.Context, site *unstructured.Unstructured) error {
	pages := &corev1.ConfigMapList{}
	err := r.List(ctx, pages, client.InNamespace(site.GetNamespace()), client.MatchingLabels{pageLabel: site.GetName()})
	if err != nil {
		return err
	}
	var names []string
	for _, page := range pages.Items {
		names = append(names, page.Name)
	}
	slices.Sort(names)
	listed := strings.Join(names, " ")

	route := routeOf(site)
	if err = r.live.Get(ctx, client.ObjectKeyFromObject(route), route); client.IgnoreNotFound(err) != nil {
		return err
	}
	isMissing, isRight := err != nil, route.Data["pages"] == listed
	route.Data = map[string]string{"pages": listed}
	switch {
	case isMissing:
		return r.Create(ctx, route)
	case isRight:
		return nil
	}
	if err = r.Update(ctx, route); errors.IsConflict(err) && has(ignoredConflict) {
		return nil
	}
	return err
}

func (r *reconciler) cleanUp(ctx context.Context, site *unstructured.Unstructured) error {
	if !controllerutil.RemoveFinalizer(site, finalizer) {
		return nil
	}
	if has(earlyFinalizer) {
		if err := r.Update(ctx, site); err != nil {
			return err
		}
		return client.IgnoreNotFound(r.Delete(ctx, routeOf(site)))
	}
	if err := r.Delete(ctx, routeOf(site)); client.IgnoreNotFound(err) != nil {
		return err
	}
	return r.Update(ctx, site)
}
