package targets

import "spmdc/spmdcfg"

// FlushSubnormals makes each function that C can call treat subnormal numbers
// as zero until it returns. Its body moves to a function of its own, so that no
// arithmetic can be moved across the change of mode.
func (t *Target) FlushSubnormals(m *spmdcfg.Module) {
	register := t.controlRegister()
	m.Funcs = append(m.Funcs, register.get, register.set)
	for _, body := range m.Funcs {
		if body.Body == nil || body.Internal || body.Sig.Convention != spmdcfg.C {
			continue
		}
		entry := spmdcfg.NewFunc(body.Name, body.Sig)
		entry.SourceName, entry.Pos, entry.Export = body.SourceName, body.Pos, body.Export
		body.Name, body.Internal, body.Inline, body.Export = body.Name+".flushed", true, spmdcfg.InlineNever, nil
		c := entry.Define()
		saved := register.read(c)
		register.write(c, c.Binary(spmdcfg.OpOr, saved, c.Const(saved.Type, register.flushBits)))
		if result := c.Call(body, entry.Params...); result.Type != spmdcfg.Void {
			entry.Body.Out = []*spmdcfg.Value{result}
		}
		register.write(c, saved)
		m.Funcs = append(m.Funcs, entry)
	}
}

// controlRegister is MXCSR, which intrinsics reach through memory, or FPCR.
type controlRegister struct {
	get, set      *spmdcfg.Func
	throughMemory bool
	flushBits     int64
}

func (t *Target) controlRegister() controlRegister {
	intrinsic := func(name string, result spmdcfg.Type, params ...spmdcfg.Param) *spmdcfg.Func {
		return spmdcfg.NewFunc(name, spmdcfg.Signature{Convention: spmdcfg.Intrinsic, Params: params, Result: spmdcfg.Param{Type: result}})
	}
	if t.Arch == AArch64 {
		return controlRegister{
			get:       intrinsic("llvm.aarch64.get.fpcr", spmdcfg.I64),
			set:       intrinsic("llvm.aarch64.set.fpcr", spmdcfg.Void, spmdcfg.Param{Type: spmdcfg.I64}),
			flushBits: 1 << 24, // FZ
		}
	}
	return controlRegister{
		get:           intrinsic("llvm.x86.sse.stmxcsr", spmdcfg.Void, spmdcfg.Param{Type: spmdcfg.Ptr}),
		set:           intrinsic("llvm.x86.sse.ldmxcsr", spmdcfg.Void, spmdcfg.Param{Type: spmdcfg.Ptr}),
		throughMemory: true,
		flushBits:     1<<15 | 1<<6, // FTZ and DAZ
	}
}

func (r controlRegister) read(c *spmdcfg.Cursor) *spmdcfg.Value {
	if !r.throughMemory {
		return c.Call(r.get)
	}
	slot := c.Slot(&spmdcfg.Slot{Size: 4, Align: 4})
	c.Call(r.get, slot)
	return c.Load(spmdcfg.I32, slot, 0)
}

func (r controlRegister) write(c *spmdcfg.Cursor, bits *spmdcfg.Value) {
	if r.throughMemory {
		slot := c.Slot(&spmdcfg.Slot{Size: 4, Align: 4})
		c.Store(slot, bits, 0)
		bits = slot
	}
	c.Call(r.set, bits)
}
