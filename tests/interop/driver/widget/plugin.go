package widget

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	healthpb "k8s.io/kubelet/pkg/apis/dra-health/v1alpha1"
	"k8s.io/utils/ptr"
	cdispec "tags.cncf.io/container-device-interface/specs-go"
)

// Plugin answers the kubelet. It keeps nothing in memory, since the next call may go to another process; the library
// makes one call at a time across them all.
type Plugin struct {
	healthpb.UnimplementedDRAResourceHealthServer
	Node Node
	// Fatal is told of a failure that only a restart can mend.
	Fatal func(error)
}

func (Plugin) PrepareResourceClaims(_ context.Context, claims []*resourceapi.ResourceClaim) (map[types.UID]kubeletplugin.PrepareResult, error) {
	results := map[types.UID]kubeletplugin.PrepareResult{}
	for _, claim := range claims {
		devices, err := Prepare(claim)
		results[claim.UID] = kubeletplugin.PrepareResult{Devices: devices, Err: err}
	}
	return results, nil
}

func (Plugin) UnprepareResourceClaims(_ context.Context, claims []kubeletplugin.NamespacedObject) (map[types.UID]error, error) {
	results := map[types.UID]error{}
	for _, claim := range claims {
		results[claim.UID] = Unprepare(claim.UID)
	}
	return results, nil
}

func (p Plugin) HandleError(_ context.Context, err error, message string) {
	log.Printf("%s: %v", message, err)
	if !errors.Is(err, kubeletplugin.ErrRecoverable) {
		p.Fatal(err)
	}
}

// Prepare does all its work every time, so a repeated call mends whatever a crash or a reboot has undone.
func Prepare(claim *resourceapi.ResourceClaim) ([]kubeletplugin.Device, error) {
	var devices []kubeletplugin.Device
	var edits []cdispec.Device
	var exclusive []string
	for _, result := range claim.Status.Allocation.Devices.Results {
		if result.Driver != DriverName {
			continue
		}
		speed, err := speedFor(result.Request, claim.Status.Allocation.Devices.Config)
		if err != nil {
			return nil, err
		}
		if !ptr.Deref(result.AdminAccess, false) {
			exclusive = append(exclusive, result.Device)
		}
		// A runtime caches CDI devices by name, so no other claim may have the same.
		name := fmt.Sprintf("%s-%s", claim.UID, result.Device)
		variable := strings.ToUpper(strings.ReplaceAll(result.Device, "-", "_"))
		edits = append(edits, cdispec.Device{Name: name, ContainerEdits: cdispec.ContainerEdits{Env: []string{variable + "=" + speed}}})
		devices = append(devices, kubeletplugin.Device{
			Requests:     []string{result.Request},
			PoolName:     result.Pool,
			DeviceName:   result.Device,
			CDIDeviceIDs: []string{cdiKind + "=" + name},
		})
	}

	if err := hold(claim.UID, exclusive); err != nil {
		return nil, err
	}
	if err := writeSpec(claim.UID, edits); err != nil {
		return nil, err
	}
	log.Printf("prepared claim %s/%s", claim.Namespace, claim.Name)
	return devices, nil
}

// Unprepare frees the widgets last, once no new container can get them.
func Unprepare(claim types.UID) error {
	if err := removeIfPresent(SpecPath(claim)); err != nil {
		return err
	}
	return removeIfPresent(HoldingPath(claim))
}
