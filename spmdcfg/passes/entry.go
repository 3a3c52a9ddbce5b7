package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// maxEntrySize is the size, in values, above which a function takes too long for a jump to matter.
const maxEntrySize = 3000

// moveToEntry saves a jump in each call from C. Where an export only passes its
// arguments on to a private function, it takes that function's body, and the
// private function calls it instead.
func (o *optimiser) moveToEntry() {
	for _, export := range o.defined() {
		callee := forwardsTo(export)
		if callee == nil || isLarger(callee.Body, maxEntrySize) {
			continue
		}
		c := newCloner(export)
		for i, p := range callee.Params {
			c.copies[p] = export.Params[i]
		}
		export.Body = c.region(callee.Body)
		cursor := callee.Define()
		cursor.Pos = callee.Pos
		if call := cursor.Call(export, callee.Params...); call.Type != spmdcfg.Void {
			callee.Body.Out = []*spmdcfg.Value{call}
		}
	}
}

// forwardsTo returns the private function that an export does nothing but call, if any.
func forwardsTo(export *spmdcfg.Func) *spmdcfg.Func {
	if export.Export == nil || len(export.Body.Values) != 1 || export.Body.Values[0].Op != spmdcfg.OpCall {
		return nil
	}
	call := export.Body.Values[0]
	callee := call.Callee()
	if callee == nil || !callee.Internal || callee.Sig.Convention != spmdcfg.Unmasked || !slices.Equal(call.Args[1:], export.Params) ||
		call.Type != export.Sig.Result.Type || call.Type != spmdcfg.Void && export.Body.Out[0] != call {
		return nil
	}
	params := slices.Concat(export.Sig.Params, callee.Sig.Params, []spmdcfg.Param{export.Sig.Result, callee.Sig.Result})
	if slices.ContainsFunc(params, func(p spmdcfg.Param) bool { return p.ByValue != nil || p.Varying }) {
		return nil
	}
	return callee
}
