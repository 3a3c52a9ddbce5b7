package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"syscall"

	"spmdc/cmd/spmdfuzz/program"
	"spmdc/frontend"
	"spmdc/frontend/source"
	"spmdc/spmdcfg"
	"spmdc/spmdcfg/interp"
	"spmdc/targets"
)

// translate gives the unoptimised IR of a source text.
func translate(text string, target *targets.Target) (m *spmdcfg.Module, err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	diagnostics := source.NewDiagnostics(source.NewSet())
	m = frontend.Compile("fuzz.ispc", []byte(text), frontend.Options{Target: target, NoFMA: true}, diagnostics).Module
	if m == nil {
		return nil, fmt.Errorf("%v", source.Collect(source.Policy{NoWarnings: true, NoPerfWarnings: true}, diagnostics))
	}
	return m, nil
}

// interpret runs p, which m holds, on each of its inputs.
func interpret(m *interp.Machine, p *program.Program, width int) ([]*call, error) {
	const steps = 1 << 24
	var calls []*call
	buffers := p.Buffers()
	for _, input := range p.Inputs(width) {
		c := &call{program: p, buffers: buffers, Input: input}
		addresses := make([]int64, len(buffers))
		for i, data := range c.Data {
			addresses[i] = m.Alloc(data)
		}
		args := []int64{int64(c.N), int64(c.K)}
		for i := range buffers {
			args = append(args, addresses[c.memory(i)])
		}
		m.Steps = steps
		if _, err := m.Call(p.Name, args...); err != nil {
			return nil, fmt.Errorf("%w\n(n = %d, k = %d)", err, c.N, c.K)
		}
		for i, b := range buffers {
			want, err := readCells(m, args[2+i], b, len(c.Data[i]))
			if err != nil {
				return nil, fmt.Errorf("%w\nin %s (n = %d, k = %d)", err, b.Name, c.N, c.K)
			}
			c.want = append(c.want, want)
		}
		calls = append(calls, c)
	}
	return calls, nil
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

// judge takes one run's result from the runner's output, and returns how it is wrong, or nil.
func (c *call) judge(output *bytes.Buffer) (f *failure) {
	if signal := binary.LittleEndian.Uint32(output.Next(4)); signal != 0 {
		f = &failure{program: c.program, symptom: "crashes", detail: syscall.Signal(signal).String()}
	}
	for i, want := range c.want {
		got := output.Next(len(want))
		if f != nil || bytes.Equal(got, want) {
			continue
		}
		for _, cell := range c.buffers[i].Cells(len(want)) {
			if x, y := cellText(got, cell), cellText(want, cell); x != y {
				detail := fmt.Sprintf("%s has %s at byte %d, where the interpreter has %s", c.buffers[i].Name, x, cell.Offset, y)
				f = &failure{program: c.program, symptom: "differs", detail: detail}
				break
			}
		}
	}
	return f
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
