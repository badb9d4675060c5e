package bare

import (
	"os"
	"path/filepath"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// BenchmarkStart times Start() for each folder of assets in ASSET_FOLDERS. tools/benchmark runs it.
func BenchmarkStart(b *testing.B) {
	for _, folder := range filepath.SplitList(os.Getenv("ASSET_FOLDERS")) {
		b.Run(filepath.Base(folder), func(b *testing.B) {
			b.Setenv("KUBEBUILDER_ASSETS", folder)
			for b.Loop() {
				environment := &envtest.Environment{}
				if _, err := environment.Start(); err != nil {
					b.Fatal(err)
				}
				b.StopTimer()
				if err := environment.Stop(); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
			}
		})
	}
}
