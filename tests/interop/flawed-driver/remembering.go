package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	cdispec "tags.cncf.io/container-device-interface/specs-go"

	"fauxlet/tests/interop/driver/widget"
)

var (
	checkpointPath = filepath.Join(widget.DataDirectory, "checkpoint.json")
	// A claim's place in this list is its channel.
	known []types.UID
)

var memoryFlaws = map[string]flaw{
	"claims-stay-apart-after-a-crash": {prepare: afterPreparing(func(c claim, _ devices) {
		if !slices.Contains(known, c.UID) {
			known = append(known, c.UID)
		}
		editSpec(c, func(edits *cdispec.ContainerEdits) {
			edits.Env = append(edits.Env, fmt.Sprintf("CHANNEL=%d", slices.Index(known, c.UID)))
		})
	})},
	"device-stays-taken-after-a-crash": {atStart: func() { removeAll(widget.HoldingPath("*")) }},
	"survives-a-torn-checkpoint": {
		atStart: func() {
			if text, err := os.ReadFile(checkpointPath); err == nil {
				must(json.Unmarshal(text, &known))
			}
		},
		prepare: afterPreparing(func(c claim, _ devices) {
			known = append(known, c.UID)
			text, err := json.Marshal(known)
			must(err)
			must(os.WriteFile(checkpointPath, text, 0o644))
		}),
	},
	// It knows a claim only by a file that the older version did not write.
	"upgrades-from-an-older-version": {
		prepare: afterPreparing(func(c claim, _ devices) { must(os.WriteFile(widget.HoldingPath(c.UID)+".v2", nil, 0o644)) }),
		unprepare: func(c kubeletplugin.NamespacedObject) error {
			if os.Remove(widget.HoldingPath(c.UID)+".v2") != nil {
				return nil
			}
			return widget.Unprepare(c.UID)
		},
	},
	"stays-up-for-an-hour": {atStart: func() {
		time.AfterFunc(30*time.Minute, func() { log.Fatal("context deadline exceeded") })
	}},
}
