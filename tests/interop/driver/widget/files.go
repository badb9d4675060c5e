package widget

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/kubeletplugin"
	cdispec "tags.cncf.io/container-device-interface/specs-go"
)

const cdiKind = DriverName + "/widget"

// SpecPath is a claim's CDI spec, which a reboot removes.
func SpecPath(claim types.UID) string {
	return filepath.Join(kubeletplugin.DefaultCDIDir, fmt.Sprintf("%s-%s.json", DriverName, claim))
}

// HoldingPath lists the widgets that a claim has to itself.
func HoldingPath(claim types.UID) string {
	return filepath.Join(DataDirectory, fmt.Sprintf("%s.claim", claim))
}

// hold refuses a widget that another claim has. The scheduler does allocate such a one, once a pod is force-deleted.
func hold(claim types.UID, widgets []string) error {
	paths, err := filepath.Glob(HoldingPath("*"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		if path == HoldingPath(claim) {
			continue
		}
		held, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for widget := range strings.FieldsSeq(string(held)) {
			if slices.Contains(widgets, widget) {
				return fmt.Errorf("%s is still prepared for %s", widget, filepath.Base(path))
			}
		}
	}
	return writeAtomically(HoldingPath(claim), []byte(strings.Join(widgets, "\n")))
}

func writeSpec(claim types.UID, devices []cdispec.Device) error {
	text, err := json.Marshal(cdispec.Spec{Version: "0.6.0", Kind: cdiKind, Devices: devices})
	if err != nil {
		return err
	}
	return writeAtomically(SpecPath(claim), text)
}

// writeAtomically lets neither a reader nor a crash meet half a file.
func writeAtomically(path string, content []byte) error {
	if err := os.WriteFile(path+".tmp", content, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
