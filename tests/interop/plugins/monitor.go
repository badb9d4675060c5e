package main

import (
	"context"
	"log"

	api "k8s.io/kubelet/pkg/apis/podresources/v1"
)

// Logs the answer to each call, once.
func runMonitor() {
	ctx := context.Background()
	kubelet := api.NewPodResourcesListerClient(dial("/var/lib/kubelet/pod-resources/kubelet.sock"))

	for _, devices := range must(kubelet.GetAllocatableResources(ctx, &api.AllocatableResourcesRequest{})).Devices {
		log.Printf("allocatable %s %v", devices.ResourceName, devices.DeviceIds)
	}
	log.Printf("%d pods", len(must(kubelet.List(ctx, &api.ListPodResourcesRequest{})).PodResources))

	user := must(kubelet.Get(ctx, &api.GetPodResourcesRequest{PodNamespace: "default", PodName: "user"})).PodResources
	for _, devices := range user.Containers[0].Devices {
		log.Printf("%s has %s %v", user.Name, devices.ResourceName, devices.DeviceIds)
	}
	for _, claim := range user.Containers[0].DynamicResources {
		device := claim.ClaimResources[0]
		log.Printf("%s has %s/%s: %s %s %s %s", user.Name, claim.ClaimNamespace, claim.ClaimName,
			device.DriverName, device.PoolName, device.DeviceName, device.CdiDevices[0].Name)
	}
	_, err := kubelet.Get(ctx, &api.GetPodResourcesRequest{PodNamespace: "default", PodName: "nobody"})
	log.Print(err)
}
