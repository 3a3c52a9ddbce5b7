package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"spmdc/cmd/spmdfuzz/program"
	"spmdc/spmdcfg/passes"
	"spmdc/targets"
	"spmdc/targets/llvm"
)

// batchSize is how many programs share one run of the compiler, the linker and qemu.
const batchSize = 40

// suite is one run of the fuzzer.
type suite struct {
	options
	out     io.Writer
	scratch string
	llvm    *llvm.Tools
	targets []*targets.Target

	mutex    sync.Mutex
	ran      map[string]int // programs, by target
	twins    int            // those also run as C
	fired    map[string]int // programs, by pass
	failures map[string]int // by kind
}

// newSuite finds and builds the tools, in the folder scratch.
func newSuite(ctx context.Context, o options, out io.Writer, scratch string) (*suite, error) {
	s := &suite{options: o, out: out, scratch: scratch,
		ran: map[string]int{}, fired: map[string]int{}, failures: map[string]int{}}
	var err error
	if s.llvm, err = llvm.Find(ctx); err != nil {
		return nil, err
	}
	if err := host().buildRunner(ctx, scratch); err != nil {
		return nil, err
	}
	for _, name := range o.targetNames {
		if err := s.addTarget(ctx, name); err != nil {
			return nil, err
		}
	}
	if len(s.targets) == 0 {
		return nil, fmt.Errorf("this machine runs none of %s", strings.Join(o.targetNames, ", "))
	}
	if s.compiler == "" {
		s.compiler = filepath.Join(scratch, "spmdc")
		_, err = execute(ctx, nil, "go", "build", "-o", s.compiler, "spmdc/cmd/spmdc")
	}
	return s, err
}

func (s *suite) addTarget(ctx context.Context, name string) error {
	t, err := targets.Lookup(name)
	if err != nil {
		return err
	}
	m := machineFor(t)
	if s.ran[t.Name] = 0; m == nil {
		return nil
	}
	s.targets = append(s.targets, t)
	return m.buildRunner(ctx, s.scratch)
}

// run checks every seed, giving each batch the next target in turn.
func (s *suite) run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.jobs)
	for done := 0; done < s.count && ctx.Err() == nil; done += batchSize {
		group.Go(func() error {
			var batch []*program.Program
			for i := done; i < min(done+batchSize, s.count); i++ {
				batch = append(batch, program.Generate(s.seed+uint64(i)))
			}
			return s.runBatch(ctx, batch, s.targets[done/batchSize%len(s.targets)])
		})
	}
	return group.Wait()
}

func (s *suite) runBatch(ctx context.Context, batch []*program.Program, target *targets.Target) error {
	dir, err := os.MkdirTemp(s.scratch, "batch")
	if err != nil {
		return err
	}
	t := trial{suite: s, ctx: ctx, target: target, dir: dir, fired: map[string]int{}}
	failures, err := t.check(batch, s.stages...)
	if err != nil {
		return err
	}
	s.tally(batch, &t)
	t.fired = nil
	for _, f := range failures {
		if err := t.report(f); err != nil {
			return err
		}
	}
	return os.RemoveAll(dir)
}

func (s *suite) tally(batch []*program.Program, t *trial) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range batch {
		if s.ran[t.target.Name]++; p.Scalar && slices.Contains(s.stages, scalarC) {
			s.twins++
		}
	}
	for pass, count := range t.fired {
		s.fired[pass] += count
	}
}

// report prints a failure and, for the first few of its kind, a shrunk program.
func (t *trial) report(f *failure) error {
	kind := fmt.Sprintf("%s: %s", f.stage, f.symptom)
	t.mutex.Lock()
	t.failures[kind]++
	shrink := t.failures[kind] <= t.shrinks
	t.mutex.Unlock()

	text := ""
	if shrink {
		f.program.Shrink(func() bool {
			again := t.recurs(f)
			if again != nil {
				f = again
			}
			return again != nil
		})
		text = fmt.Sprintf("%s\n%s%s\n", f.detail, t.blame(f), f.program.ISPC())
	}
	_, err := fmt.Fprintf(t.out, "FAIL --seed=%d --count=1 --target=%s: %s\n%s", f.program.Seed, t.target.Name, kind, text)
	return err
}

// recurs runs f's program as it is now, and returns its failure if that is of f's kind.
func (t *trial) recurs(f *failure) *failure {
	stages := []stage{f.stage}
	if f.stage == interpreter {
		stages = nil
	}
	failures, err := t.check([]*program.Program{f.program}, stages...)
	if err != nil || len(failures) == 0 || failures[0].stage != f.stage || failures[0].symptom != f.symptom {
		return nil
	}
	return failures[0]
}

// blame names the passes without any one of which f goes away.
func (t *trial) blame(f *failure) string {
	if f.stage != optimised && f.stage != simplified {
		return ""
	}
	var needed []string
	for _, pass := range passes.Names() {
		other := *t
		other.without = pass
		if failures, err := other.check([]*program.Program{f.program}, f.stage); err == nil && len(failures) == 0 {
			needed = append(needed, pass)
		}
	}
	return fmt.Sprintf("goes away without any one of: %v\n", needed)
}

// summary gives the counts so far.
func (s *suite) summary() string {
	var text strings.Builder
	table := func(title string, counts map[string]int) {
		for i, name := range slices.Sorted(maps.Keys(counts)) {
			if i == 0 {
				text.WriteString(title + "\n")
			}
			fmt.Fprintf(&text, "%8d  %s\n", counts[name], name)
		}
	}
	table("Programs run (0 where this machine cannot):", s.ran)
	fmt.Fprintf(&text, "%8d  of them also as scalar C\n", s.twins)
	table("Programs on which a pass had a remark:", s.fired)
	table("Failures:", s.failures)
	return text.String()
}
