// Package dispatch joins the builds of one source file for several targets. It
// gives each build's symbols names of their own, makes them share their global
// variables, and writes the dispatcher that picks one when the program runs.
// It imports spmdcfg, targets, lower/llvmir and frontend/source.
package dispatch

import (
	"bytes"
	"fmt"
	"slices"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/targets"
)

// Variant is the source file, optimised for one target.
type Variant struct {
	Target      *targets.Target
	Module      *spmdcfg.Module
	Diagnostics *source.Diagnostics
}

// Entry is a function that other objects call by its plain name, with the variants that define it.
type Entry struct {
	Name    string
	Targets []*targets.Target
}

// Check refuses targets that no dispatcher could choose between.
func Check(list []*targets.Target) error {
	for i, a := range list {
		for _, b := range list[:i] {
			if a.Arch != b.Arch {
				return fmt.Errorf("%s and %s are for different architectures; compile for each in a run of its own", b.Name, a.Name)
			}
			if a.ISA.Suffix == b.ISA.Suffix {
				return fmt.Errorf("%s and %s share the instruction set %s; name one of them", b.Name, a.Name, a.ISA.Suffix)
			}
		}
	}
	return nil
}

func symbol(name string, t *targets.Target) string { return name + "_" + t.ISA.Suffix }

// Join rewrites the variants so that they link together, and returns the entry
// points that need a dispatcher.
func Join(variants []Variant) []Entry {
	shareGlobals(variants)
	var entries []Entry
	index := map[string]int{}
	for _, v := range variants {
		for _, fn := range v.Module.Funcs {
			// A mangled name ends in its target's already.
			if fn.Body == nil || fn.Internal || fn.Sig.Convention != spmdcfg.C && fn.Name != fn.SourceName {
				continue
			}
			i, known := index[fn.Name]
			if !known {
				i, index[fn.Name] = len(entries), len(entries)
				entries = append(entries, Entry{Name: fn.Name})
			}
			entries[i].Targets = append(entries[i].Targets, v.Target)
			fn.Name = symbol(fn.Name, v.Target)
		}
	}
	return entries
}

// instance is one variant's idea of a global.
type instance struct {
	*spmdcfg.Global
	in Variant
}

// shareGlobals leaves one definition of each global that other objects can see.
//
// Varying data has a layout for each width, so every variant keeps its own,
// under its suffix. The rule depends on the type alone, so other files'
// declarations follow it too.
func shareGlobals(variants []Variant) {
	oneWidth := !slices.ContainsFunc(variants, func(v Variant) bool { return v.Target.Width != variants[0].Target.Width })
	var names []string
	definitions := map[string][]instance{}
	for _, v := range variants {
		for _, g := range v.Module.Globals {
			switch {
			case g.Internal:
			case !oneWidth && g.Data != nil && g.Data.HasVarying():
				g.Name = symbol(g.Name, v.Target)
			case !g.Extern:
				if definitions[g.Name] == nil {
					names = append(names, g.Name)
				}
				definitions[g.Name] = append(definitions[g.Name], instance{g, v})
			}
		}
	}
	for _, name := range names {
		share(definitions[name])
	}
}

// share keeps the largest instance, which suits all because a process runs one variant.
func share(instances []instance) {
	kept := slices.MaxFunc(instances, func(a, b instance) int { return int(a.Size - b.Size) })
	if slices.ContainsFunc(instances, func(g instance) bool { return !sameContents(g.Global, kept.Global) }) {
		kept.in.Diagnostics.Warnf(kept.Pos, "'%s' starts with a different value for each target, so each has a copy of its own", kept.Name).
			Notef(0, "other files cannot refer to it; declare it static to say so")
		for _, g := range instances {
			g.Internal = true
		}
		return
	}
	for _, g := range instances {
		kept.Align = max(kept.Align, g.Align)
		g.Extern = g.Global != kept.Global
	}
}

func sameContents(a, b *spmdcfg.Global) bool {
	return a == b || bytes.Equal(bytes.TrimRight(a.Init, "\x00"), bytes.TrimRight(b.Init, "\x00")) &&
		slices.EqualFunc(a.Relocs, b.Relocs, sameAddress)
}

func sameAddress(a, b spmdcfg.Reloc) bool {
	if a.Offset != b.Offset || a.Addend != b.Addend {
		return false
	}
	if a.Func != nil && b.Func != nil {
		return a.Func.Name == b.Func.Name && !a.Func.Internal
	}
	if a.Global == nil || b.Global == nil || a.Global.Name != b.Global.Name {
		return false
	}
	// Any variant's copy of a plain private constant, such as a string, will do.
	return !a.Global.Internal || a.Global.Const && len(a.Global.Relocs) == 0 && bytes.Equal(a.Global.Init, b.Global.Init)
}
