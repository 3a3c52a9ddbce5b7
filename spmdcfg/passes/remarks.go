package passes

import (
	"fmt"
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// Remark says what a pass did at a place in the source, or why it could not.
type Remark struct {
	Pos     source.Pos
	Pass    string
	Message string
}

// Remarks collects remarks. A nil *Remarks drops them.
type Remarks struct {
	// Sources, if set, lets remarks name the line of another value, and leave out the library's own.
	Sources *source.Set

	list []Remark
	seen map[Remark]bool
	pass string
}

// Addf records a remark of the running pass, unless it has been made before or has no position.
func (r *Remarks) Addf(pos source.Pos, format string, args ...any) {
	if r == nil || pos == 0 {
		return
	}
	remark := Remark{pos, r.pass, fmt.Sprintf(format, args...)}
	if r.seen == nil {
		r.seen = map[Remark]bool{}
	}
	if !r.seen[remark] {
		r.seen[remark] = true
		r.list = append(r.list, remark)
	}
}

// List returns the remarks by position.
func (r *Remarks) List() []Remark {
	slices.SortStableFunc(r.list, func(a, b Remark) int { return int(a.Pos - b.Pos) })
	return r.list
}

// from credits the remarks that follow to a pass, until the function it returns is called.
func (r *Remarks) from(pass string) (restore func()) {
	if r == nil {
		return func() {}
	}
	outer := r.pass
	r.pass = pass
	return func() { r.pass = outer }
}

// remarkf reports on a value of a user's function.
func (o *optimiser) remarkf(fn *spmdcfg.Func, v *spmdcfg.Value, format string, args ...any) {
	if !fn.Library {
		o.Remarks.Addf(v.Pos, format, args...)
	}
}
