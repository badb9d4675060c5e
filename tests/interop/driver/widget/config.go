package widget

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
)

// parameters is what a class or a claim may say in an opaque config.
type parameters struct {
	Speed string `json:"speed"`
}

// speedFor gives the speed that the last config for a request sets; a claim's configs follow its class's.
func speedFor(request string, configs []resourceapi.DeviceAllocationConfiguration) (string, error) {
	chosen := parameters{Speed: "slow"}
	for _, config := range configs {
		applies := len(config.Requests) == 0 || slices.Contains(config.Requests, request) ||
			slices.Contains(config.Requests, resourceclaim.BaseRequestRef(request))
		if !applies || config.Opaque == nil || config.Opaque.Driver != DriverName {
			continue
		}
		decoder := json.NewDecoder(bytes.NewReader(config.Opaque.Parameters.Raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&chosen); err != nil {
			return "", fmt.Errorf("parameters of request %s: %w", request, err)
		}
	}
	if chosen.Speed != "slow" && chosen.Speed != "fast" {
		return "", fmt.Errorf("parameters of request %s: speed is slow or fast, not %q", request, chosen.Speed)
	}
	return chosen.Speed, nil
}
