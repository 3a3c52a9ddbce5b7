package passes

import (
	"os"
	"strconv"

	"spmdc/spmdcfg"
)

// Limits on interleaving.
const (
	maxGangs        = 8
	maxLanes        = 128
	maxWideSize     = 4000     // values in the body, times gangs
	maxPrivateBytes = 16 << 10 // of the body's arrays, for all gangs: they should stay in the first cache
)

// chooseGangs picks how many gangs of an independent foreach to run side by side.
func (o *optimiser) chooseGangs(loop *spmdcfg.Value) int64 {
	body, width := loop.Body(), int64(o.module.Width)
	gangs := int64(4)
	if s := os.Getenv("GANGS"); s != "" {
		gangs, _ = strconv.ParseInt(s, 10, 64)
	}
	var private int64
	body.Walk(func(v *spmdcfg.Value) {
		if v.Op == spmdcfg.OpSlot {
			private += v.ObjectSize()
		}
	})
	span := int64(maxLanes)
	if difference, ok := spmdcfg.Linearize(loop.Args[1]).Distance(spmdcfg.Linearize(loop.Args[0])); ok {
		span = min(span, difference)
	}
	for gangs > 1 && (gangs*width > span || gangs*int64(sizeOf(body)) > maxWideSize || gangs*private > maxPrivateBytes) {
		gangs /= 2
	}
	return gangs
}
