package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"spmdc/frontend/source"
	"spmdc/spmdcfg"
)

// report shows the units' diagnostics, each once, and then what --explain asks for.
func (j *job) report(units []*unit) error {
	var all []*source.Diagnostics
	for _, u := range units {
		all = append(all, u.diagnostics)
		j.outputs.protect(u.read...)
	}
	reports := source.Collect(j.policy, all...)
	if err := j.show(reports); err != nil {
		return err
	}
	if reports.HasErrors() {
		return errReported
	}
	if j.explain == "" {
		return nil
	}
	return j.showRemarks(units)
}

// remark is a line of --explain.
type remark struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Target  string `json:"target"`
	Pass    string `json:"pass"`
	Message string `json:"message"`
}

func (u *unit) sortedRemarks() []remark {
	var list []remark
	for _, r := range u.remarks.List() {
		at := u.files.Position(r.Pos)
		list = append(list, remark{at.File, at.Line, at.Column, u.target.Name, r.Pass, r.Message})
	}
	slices.SortStableFunc(list, func(a, b remark) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return slices.Compact(list)
}

func (j *job) showRemarks(units []*unit) error {
	var text bytes.Buffer
	for _, u := range units {
		for _, r := range u.sortedRemarks() {
			if j.explain == "json" {
				if err := json.NewEncoder(&text).Encode(r); err != nil {
					return err
				}
				continue
			}
			fmt.Fprintf(&text, "%s:%d:%d: %s [%s]", r.File, r.Line, r.Column, r.Message, r.Pass)
			if len(units) > 1 {
				text.WriteString(" (" + r.Target + ")")
			}
			text.WriteByte('\n')
		}
	}
	_, err := text.WriteTo(j.stdout)
	return err
}

func (j *job) dumps(pass string) bool {
	return slices.Contains(j.dumpAfter, pass) || slices.Contains(j.dumpAfter, "all")
}

func (j *job) afterPass(u *unit, pass string, m *spmdcfg.Module, took time.Duration) {
	u.addTime(pass, took)
	if j.dumps(pass) {
		fmt.Fprintf(&u.dumps, "// after %s, for %s\n%s\n", pass, u.target.Name, spmdcfg.Print(m))
	}
}

// showDumps prints the dumps made so far, one unit after another.
func (j *job) showDumps(units []*unit) error {
	for _, u := range units {
		if u.dumps.Len() == 0 {
			continue
		}
		if _, err := io.WriteString(j.stdout, u.dumps.String()); err != nil {
			return err
		}
		u.dumps.Reset()
	}
	return nil
}

// timing is the time that all runs of one stage took.
type timing struct {
	stage string
	took  time.Duration
}

func (u *unit) addTime(stage string, took time.Duration) {
	if i := slices.IndexFunc(u.times, func(t timing) bool { return t.stage == stage }); i >= 0 {
		u.times[i].took += took
	} else {
		u.times = append(u.times, timing{stage, took})
	}
}

// timed starts a stage, and returns the function that ends it.
func (u *unit) timed(stage string) func() {
	start := time.Now()
	return func() { u.addTime(stage, time.Since(start)) }
}

func (j *job) showTimes(units []*unit) error {
	if !j.timePasses {
		return nil
	}
	var text bytes.Buffer
	for _, u := range units {
		total := timing{stage: "total for " + u.target.Name}
		for _, t := range u.times {
			total.took += t.took
		}
		for _, t := range append(u.times, total) {
			fmt.Fprintf(&text, "%9.1f ms %5.1f%%  %s\n", t.took.Seconds()*1000, 100*t.took.Seconds()/total.took.Seconds(), t.stage)
		}
	}
	_, err := text.WriteTo(j.stderr)
	return err
}
