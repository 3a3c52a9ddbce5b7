// Package passes improves an spmdcfg module in place. Each pass is one file,
// and asks package targets about costs and capabilities. It imports spmdcfg,
// targets and frontend/source.
//
// Every pass may assume that the function it is given has been analysed.
package passes

import (
	"fmt"
	"slices"
	"time"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Config says which passes run, for what machine, and who hears of it.
type Config struct {
	Target   *targets.Target
	Level    int             // 0 runs only what correctness needs; 1 leaves out what makes code grow, and what serves that
	Disabled map[string]bool // by name
	Verify   bool            // check the module after every pass

	Diagnostics *source.Diagnostics // takes warnings; may be nil
	Remarks     *Remarks            // takes what the passes did; may be nil

	// After, if set, is called after each pass.
	After func(pass string, m *spmdcfg.Module, took time.Duration)
	// BeforeTuning, if set, may change the module once it is in its simplest
	// form, and before anything is tuned to the machine.
	BeforeTuning func(*spmdcfg.Module) error
}

// optimiser is the state shared by the passes on one module.
type optimiser struct {
	Config
	module      *spmdcfg.Module
	summaries   map[*spmdcfg.Func]*summary
	features    map[*spmdcfg.Func]features // of the functions that no pass has touched since they were analysed
	reciprocals map[quotients]reciprocal
}

// pass is one transformation, of each function or of the module as a whole.
type pass struct {
	level    int // the lowest that runs it
	function func(*optimiser, *spmdcfg.Func)
	module   func(*optimiser)
	needs    features // it leaves alone a function with none of these, if any are given
}

func allPasses() map[string]pass {
	return map[string]pass{
		"reachability": {level: 0, function: (*optimiser).warnFlow},
		"unused":       {level: 0, module: (*optimiser).removeUnused},
		"whole":        {level: 0, function: (*optimiser).markWholeStores},
		"demote":       {level: 1, function: (*optimiser).demote},
		"aggregates":   {level: 1, function: (*optimiser).splitAggregates},
		"promote":      {level: 1, function: (*optimiser).promote},
		"simplify":     {level: 1, function: (*optimiser).simplify},
		"dead":         {level: 1, function: (*optimiser).removeDead},
		"unroll":       {level: 2, function: (*optimiser).unroll},
		"inline":       {level: 1, module: (*optimiser).inline},
		"constants":    {level: 1, module: (*optimiser).findConstants},
		"untile":       {level: 1, function: (*optimiser).untile, needs: hasVotes},
		"registers":    {level: 2, module: (*optimiser).passInRegisters},
		"specialise":   {level: 1, module: (*optimiser).specialise},
		"onelane":      {level: 1, function: (*optimiser).scalariseOneLane},
		"forward":      {level: 1, function: (*optimiser).forwardLoads},
		"hoist":        {level: 1, function: (*optimiser).hoistCommon, needs: hasIfs},
		"predicate":    {level: 1, function: (*optimiser).predicate, needs: hasIfs},
		"invariant":    {level: 1, function: (*optimiser).hoistInvariant, needs: hasLoops | hasForeach},
		"sink":         {level: 2, function: (*optimiser).sinkExits, needs: hasLoops},
		"rejoin":       {level: 1, function: (*optimiser).rejoinIndices, needs: hasIrregular},
		"short":        {level: 2, function: (*optimiser).versionShortRows, needs: hasForeach},
		"stage":        {level: 2, function: (*optimiser).stageRows, needs: hasLoops},
		"prefetch":     {level: 2, function: (*optimiser).prefetchColumns, needs: hasLoops},
		"selects":      {level: 2, function: (*optimiser).selectElements, needs: hasIrregular},
		"foreach":      {level: 2, function: (*optimiser).findForeach, needs: hasLoops},
		"cells":        {level: 2, function: (*optimiser).carryCells, needs: hasLoops},
		"walks":        {level: 2, function: (*optimiser).unrollWalks, needs: hasLoops},
		"totals":       {level: 2, function: (*optimiser).deferReductions, needs: hasForeach},
		"exits":        {level: 1, function: (*optimiser).splitExits, needs: hasLoops},
		"divide":       {level: 1, function: (*optimiser).lowerDivision, needs: hasDivision},
		"conversions":  {level: 1, function: (*optimiser).cheapenConversions, needs: hasDivision},
		"tables":       {level: 1, function: (*optimiser).useTables, needs: hasIrregular},
		"bounds":       {level: 2, function: (*optimiser).joinBounds, needs: hasIfs},
		"phases":       {level: 1, function: (*optimiser).hoistPhases, needs: hasForeach},
		"equal":        {level: 2, function: (*optimiser).testEqual, needs: hasIrregular},
		"adjacent":     {level: 2, function: (*optimiser).testAdjacent, needs: hasIrregular},
		"rows":         {level: 1, function: (*optimiser).groupRows, needs: hasIrregular},
		"narrow":       {level: 1, function: (*optimiser).narrowIntegers},
		"votes":        {level: 2, function: (*optimiser).relaxVotes, needs: hasVotes},
		"interleave":   {level: 2, function: (*optimiser).interleave, needs: hasForeach},
		"tails":        {level: 1, function: (*optimiser).splitTails, needs: hasForeach},
		"windows":      {level: 1, function: (*optimiser).loadWindows, needs: hasIrregular},
		"consecutive":  {level: 2, function: (*optimiser).testConsecutive, needs: hasIrregular},
		"coherent":     {level: 2, function: (*optimiser).versionCoherent, needs: hasIfs},
		"partialsums":  {level: 2, function: (*optimiser).usePartialSums, needs: hasForeach},
		"fold":         {level: 1, module: (*optimiser).foldIdentical},
		"entry":        {level: 2, module: (*optimiser).moveToEntry},
		"private":      {level: 1, module: (*optimiser).findPrivate},
	}
}

// schedule is the order of the passes: those that simplify, then those that tune
// to the machine. Interleaving changes the size of varying data, so no pass that
// asks how accesses overlap may follow it.
func schedule() (simplifying, tuning []string) {
	return []string{
			"reachability", "unused", "whole", "demote", "inline", "unused", "constants", "untile", "registers", "specialise", "unused",
			"simplify", "onelane", "forward", "hoist", "predicate", "sink", "rejoin", "simplify", "invariant", "forward", "simplify", "dead", "foreach",
		}, []string{
			"selects", "totals", "exits", "cells", "forward", "stage", "walks", "divide", "conversions", "phases", "bounds", "tables", "equal", "adjacent", "rows", "narrow", "simplify", "dead", "predicate", "invariant",
			"votes", "short", "interleave", "tails", "simplify", "coherent", "windows", "consecutive", "partialsums", "prefetch", "simplify", "specialise", "dead", "fold", "unused", "private", "entry",
		}
}

// Names lists the passes in the order they first run.
func Names() []string {
	simplifying, tuning := schedule()
	var names []string
	for _, name := range slices.Concat(simplifying[:4], tidying(), simplifying, tuning) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Run applies the passes to m. An error is BeforeTuning's, or a bug in a pass.
func Run(m *spmdcfg.Module, cfg Config) error {
	o := newOptimiser(m, cfg)
	simplifying, tuning := schedule()
	if err := o.runAll(simplifying); err != nil {
		return err
	}
	if cfg.BeforeTuning != nil {
		if err := cfg.BeforeTuning(m); err != nil {
			return err
		}
		clear(o.summaries)
		clear(o.features)
	}
	if err := o.runAll(tuning); err != nil {
		return err
	}
	o.explainRemaining()
	return nil
}

func newOptimiser(m *spmdcfg.Module, cfg Config) *optimiser {
	return &optimiser{Config: cfg, module: m, summaries: map[*spmdcfg.Func]*summary{}, reciprocals: map[quotients]reciprocal{}, features: map[*spmdcfg.Func]features{}}
}

func (o *optimiser) runAll(names []string) error {
	for _, name := range names {
		start := time.Now()
		if !o.run(name) {
			continue
		}
		if o.After != nil {
			o.After(name, o.module, time.Since(start))
		}
		if o.Verify {
			if err := spmdcfg.Verify(o.module); err != nil {
				return fmt.Errorf("after pass %s: %w", name, err)
			}
		}
	}
	return nil
}

// run applies a pass to the module, or to just the given functions, and reports whether it is enabled.
func (o *optimiser) run(name string, only ...*spmdcfg.Func) bool {
	p := allPasses()[name]
	if o.Level < p.level || o.Disabled[name] {
		return false
	}
	defer o.Remarks.from(name)()
	if p.module != nil {
		p.module(o)
		clear(o.features)
		return true
	}
	if only == nil {
		only = o.defined()
	}
	for _, fn := range only {
		o.apply(p, fn)
	}
	return true
}

// defined lists the functions that have a body.
func (o *optimiser) defined() []*spmdcfg.Func {
	return slices.DeleteFunc(slices.Clone(o.module.Funcs), func(fn *spmdcfg.Func) bool { return fn.Body == nil })
}

// tidying is the group of passes that inlining and specialisation run on each function they touch.
func tidying() []string { return []string{"aggregates", "promote", "simplify", "dead", "unroll"} }

// tidyRounds bounds how often tidying repeats. Each round can expose more to the next.
const tidyRounds = 8

// tidy brings one function to its simplest form.
func (o *optimiser) tidy(fn *spmdcfg.Func) {
	for range tidyRounds {
		before := sizeOf(fn.Body)
		for _, name := range tidying() {
			o.run(name, fn)
		}
		if sizeOf(fn.Body) == before {
			break
		}
	}
	delete(o.summaries, fn)
}

// sizeOf counts the values in a region and those nested in it.
func sizeOf(r *spmdcfg.Region) int {
	size := 0
	r.Walk(func(*spmdcfg.Value) { size++ })
	return size
}

// isLarger reports whether a region has more than limit values, without counting them all.
func isLarger(r *spmdcfg.Region, limit int) bool {
	return r.Any(func(*spmdcfg.Value) bool {
		limit--
		return limit < 0
	})
}
