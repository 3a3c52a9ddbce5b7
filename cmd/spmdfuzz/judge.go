package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"

	"spmdc/cmd/spmdfuzz/program"
	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/spmdcfg/interp"
	"spmdc/spmdcfg/passes"
)

// errSimplified stops the passes before they tune a module to the machine.
var errSimplified = errors.New("simplified")

// load gives the interpreter for a batch: on the unoptimised IR, or at the stage simplified on what the passes make of it.
func (t *trial) load(s stage, batch []*program.Program) (machine *interp.Machine, err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v\n%s", crash, debug.Stack())
		}
	}()
	text, _ := sources(batch, (*program.Program).ISPC)
	diagnostics := source.NewDiagnostics(source.NewSet())
	m := frontend.Compile("fuzz.ispc", []byte(text), frontend.Options{Target: t.target, NoFMA: true, ExternalOnly: true}, diagnostics).Module
	if m == nil {
		return nil, fmt.Errorf("%v", source.Collect(source.Policy{NoWarnings: true, NoPerfWarnings: true}, diagnostics))
	}
	if s == simplified {
		cfg := passes.Config{Target: t.target, Level: 2, Disabled: map[string]bool{t.without: true},
			BeforeTuning: func(*spmdcfg.Module) error { return errSimplified }}
		if err := passes.Run(m, cfg); !errors.Is(err, errSimplified) {
			return nil, err
		}
	}
	return interp.New(m)
}

// interpret makes the call in m, and returns what it leaves in the buffers.
func (c *call) interpret(m *interp.Machine) ([][]byte, error) {
	const steps = 1 << 24
	addresses := make([]int64, len(c.Data))
	for i, data := range c.Data {
		addresses[i] = m.Alloc(data)
	}
	args := []int64{int64(c.N), int64(c.K)}
	for i := range c.Data {
		args = append(args, addresses[c.memory(i)])
	}
	m.Steps = steps
	_, err := m.Call(c.program.Name, args...)
	results := make([][]byte, len(c.Data))
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = readCells(m, args[2+i], c.buffers[i], len(c.Data[i]))
	}
	return results, err
}

// readCells reads a buffer, in which only padding may be unspecified.
func readCells(m *interp.Machine, address int64, b *program.Buffer, size int) ([]byte, error) {
	if data, err := m.Read(address, int64(size)); err == nil {
		return data, nil
	}
	data := make([]byte, size)
	for _, cell := range b.Cells(size) {
		part, err := m.Read(address+int64(cell.Offset), cell.Type.Size())
		if err != nil {
			return nil, err
		}
		copy(data[cell.Offset:], part)
	}
	return data, nil
}

// fail describes a failure of this call.
func (c *call) fail(symptom, format string, args ...any) *failure {
	return &failure{program: c.program, symptom: symptom, detail: fmt.Sprintf("n = %d, k = %d: ", c.N, c.K) + fmt.Sprintf(format, args...)}
}

// judge returns how results differ from the reference, or nil.
func (c *call) judge(results [][]byte) *failure {
	for i, want := range c.want {
		if bytes.Equal(results[i], want) {
			continue
		}
		for _, cell := range c.buffers[i].Cells(len(want)) {
			if x, y := cellText(results[i], cell), cellText(want, cell); x != y {
				return c.fail("differs", "%s has %s at byte %d, where the reference has %s", c.buffers[i].Name, x, cell.Offset, y)
			}
		}
	}
	return nil
}

// cellText spells a scalar exactly, but all NaNs alike.
func cellText(data []byte, cell program.Cell) string {
	var word [8]byte
	copy(word[:], data[cell.Offset:][:cell.Type.Size()])
	bits := cell.Type.Wrap(int64(binary.LittleEndian.Uint64(word[:])))
	if cell.Type.IsFloat() {
		return fmt.Sprint(spmdcfg.FloatValue(cell.Type, bits))
	}
	return fmt.Sprint(bits)
}
