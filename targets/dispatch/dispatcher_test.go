package dispatch

import (
	"testing"

	"spmdc/targets"
)

// A feature without a bit would let the dispatcher pick code that the processor cannot run.
func TestEveryFeatureIsChecked(t *testing.T) {
	for _, name := range targets.Names() {
		target, err := targets.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, feature := range target.Features {
			if target.Arch == targets.X86_64 && feature != "sse2" && featureBits[feature] == nil {
				t.Errorf("%s uses %s, which the dispatcher does not check", name, feature)
			}
		}
	}
}
