package passes

import (
	"fmt"

	"spmdc/spmdcfg"
)

// explainRemaining reports each gather, scatter and varying loop that is left, with the value to blame.
func (o *optimiser) explainRemaining() {
	if o.Remarks == nil {
		return
	}
	defer o.Remarks.from("remaining")()
	for _, fn := range o.defined() {
		fn.Analyze()
		arriving := arrivals(fn)
		fn.Body.WalkRegions(func(r *spmdcfg.Region) {
			if r.Exit != nil && r.Exit.Op == spmdcfg.OpLoop && r.Owner.Op == spmdcfg.OpIf && r.Owner.Divergent {
				o.remarkf(fn, r.Exit, "varying loop: lanes leave it at different times, because of %s", o.blame(r.Owner.Args[0], arriving))
			}
			for _, v := range r.Values {
				if kind := scatteredKind(v); kind != "" {
					o.remarkf(fn, v, "%s: the address has no fixed stride, because of %s", kind, o.blame(v.Args[0], arriving))
				}
			}
		})
	}
}

func scatteredKind(v *spmdcfg.Value) string {
	switch {
	case !isAccess(v) || !v.Args[0].Shape.Varying || v.Has(spmdcfg.Unlikely):
		return ""
	case v.Op.Is(spmdcfg.WritesMemory):
		return "scatter"
	}
	return "gather"
}

// maxBlamed bounds how far back blame looks, to keep it linear.
const maxBlamed = 256

// blame describes where v's lanes first come to differ irregularly.
func (o *optimiser) blame(v *spmdcfg.Value, arriving map[*spmdcfg.Value][]*spmdcfg.Region) string {
	seen := map[*spmdcfg.Value]bool{}
	for next := v; next != nil && !seen[next] && len(seen) < maxBlamed; next = varyingSource(v, seen, arriving) {
		v, seen[next] = next, true
	}
	what := "the " + v.Op.String() + " of lane-dependent values"
	switch {
	case v.Op == spmdcfg.OpParam && v.Owner == nil:
		what = "a varying parameter"
	case v.Op == spmdcfg.OpParam || v.Op == spmdcfg.OpResult:
		what = "a value that lanes get from different paths through the " + v.Owner.Op.String()
	case v.Op == spmdcfg.OpCall:
		what = "the varying result of a call"
	case v.Op == spmdcfg.OpVary:
		what = "a value declared varying"
	case v.Op.Is(spmdcfg.ReadsMemory):
		what = "varying data loaded"
	case v.Op.IsComparison():
		what = "the comparison of lane-dependent values"
	}
	return what + o.where(v)
}

// where names v's place in the source, for the end of a remark.
func (o *optimiser) where(v *spmdcfg.Value) string {
	if o.Remarks == nil || o.Remarks.Sources == nil || v.Pos == 0 {
		return ""
	}
	at := o.Remarks.Sources.Position(v.Pos)
	return fmt.Sprintf(" (line %d, column %d)", at.Line, at.Column)
}

// varyingSource is an operand that is varying already, if v merely passes that on.
func varyingSource(v *spmdcfg.Value, seen map[*spmdcfg.Value]bool, arriving map[*spmdcfg.Value][]*spmdcfg.Region) *spmdcfg.Value {
	from := sources(v, arriving)
	if v.Op.Is(spmdcfg.Elementwise) {
		from = v.Args
	}
	var found *spmdcfg.Value
	for _, source := range from {
		// Prefer new data to a value that goes round a loop.
		if source.Shape.Varying && !seen[source] && (found == nil || found.Op == spmdcfg.OpParam) {
			found = source
		}
	}
	return found
}
