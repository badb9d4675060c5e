package main

import (
	"context"
	"log"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// Makes a volume for each claim that the scheduler has sent to this node.
func provision(nodeName string) {
	config, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	api := client.NewForConfigOrDie(config)
	serve := func(object any) {
		claim := object.(*core.PersistentVolumeClaim)
		if claim.Spec.VolumeName != "" || claim.Annotations["volume.kubernetes.io/selected-node"] != nodeName ||
			claim.Annotations["volume.kubernetes.io/storage-provisioner"] != driverName {
			return
		}
		_, err := api.PersistentVolumes().Create(context.Background(), volumeFor(claim, nodeName), meta.CreateOptions{})
		if err != nil && !errors.IsAlreadyExists(err) {
			log.Fatal(err)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(api.RESTClient(), "persistentvolumeclaims", "", fields.Everything()),
		ObjectType:    &core.PersistentVolumeClaim{},
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: serve, UpdateFunc: func(_, object any) { serve(object) }},
	})
	informer.RunWithContext(context.Background())
}

func volumeFor(claim *core.PersistentVolumeClaim, nodeName string) *core.PersistentVolume {
	rule := core.NodeSelectorRequirement{Key: topologyLabel, Operator: core.NodeSelectorOpIn, Values: []string{nodeName}}
	terms := []core.NodeSelectorTerm{{MatchExpressions: []core.NodeSelectorRequirement{rule}}}
	return &core.PersistentVolume{
		ObjectMeta: meta.ObjectMeta{Name: claim.Name},
		Spec: core.PersistentVolumeSpec{
			AccessModes:            claim.Spec.AccessModes,
			Capacity:               claim.Spec.Resources.Requests,
			ClaimRef:               &core.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			NodeAffinity:           &core.VolumeNodeAffinity{Required: &core.NodeSelector{NodeSelectorTerms: terms}},
			PersistentVolumeSource: core.PersistentVolumeSource{CSI: &core.CSIPersistentVolumeSource{Driver: driverName, VolumeHandle: claim.Name}},
			StorageClassName:       *claim.Spec.StorageClassName,
		},
	}
}
