package lower

import (
	"spmdc/lower/llvmir"
	"spmdc/spmdcfg"
)

// debugInfo writes line tables and variables.
type debugInfo struct{}

func newDebugInfo(m *module) *debugInfo {
	if m.opts.Debug {
		m.failf("debug information is not implemented")
	}
	return nil
}

// global returns the attachment for a global's definition.
func (d *debugInfo) global(*spmdcfg.Global) string { return "" }

// enter starts a function and returns the attachment for its definition.
func (d *debugInfo) enter(*function) string { return "" }

// locate gives the instructions that follow v's position.
func (d *debugInfo) locate(*function, *spmdcfg.Value) {}

// slot describes the variable that v declares at addr.
func (d *debugInfo) slot(*function, *spmdcfg.Value, llvmir.Value) {}

// finish adds what the module as a whole needs.
func (d *debugInfo) finish() {}
