package passes

import (
	"slices"

	"spmdc/spmdcfg"
)

// counted is a loop whose only way out is its first step: a test that a counter has reached a fixed end.
type counted struct {
	loop, counter, end *spmdcfg.Value
	step               int64
	exit               *spmdcfg.Region
}

// matchCounted returns nil if loop, which the given regions exit from, is not counted.
func matchCounted(loop *spmdcfg.Value, exits []*spmdcfg.Region) *counted {
	body := loop.Body()
	if body.Exit != nil || len(exits) != 1 || mayLeave(loop) {
		return nil
	}
	c := &counted{loop: loop, exit: exits[0]}
	test := c.exit.Owner
	if test.Parent != body || !isTest(test) ||
		slices.ContainsFunc(body.Values[:slices.Index(body.Values, test)], func(v *spmdcfg.Value) bool { return !v.Speculable() }) {
		return nil
	}
	if below, ok := negated(test.Args[0]); ok && below.Op == spmdcfg.OpSLt {
		c.counter, c.end = below.Args[0], below.Args[1]
	} else if done := test.Args[0]; done.Op == spmdcfg.OpSLe {
		c.counter, c.end = done.Args[1], done.Args[0]
	} else {
		return nil
	}
	_, step, ok := c.counter.Counter()
	if !ok || c.counter.Owner != loop || c.counter.Type != spmdcfg.I32 || !step.Has(spmdcfg.NoWrap) || definedIn(c.end, body) {
		return nil
	}
	c.step = step.Args[1].Int
	return c
}

// start is the counter's first value.
func (c *counted) start() *spmdcfg.Value { return c.loop.Args[c.counter.Position()] }
