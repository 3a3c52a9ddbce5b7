package llvmir

import (
	"bytes"
	"fmt"
)

// Module collects the text of an LLVM module.
type Module struct {
	text, metadata bytes.Buffer
	declared       map[string]bool
	nodes          map[string]string
	numNodes       int
}

// NewModule makes an empty module.
func NewModule() *Module {
	return &Module{declared: map[string]bool{}, nodes: map[string]string{}}
}

// Linef adds a line at the top level.
func (m *Module) Linef(format string, args ...any) {
	fmt.Fprintf(&m.text, format+"\n", args...)
}

// Claim reports whether this is the first call for a symbol, so that it is declared once.
func (m *Module) Claim(symbol string) bool {
	first := !m.declared[symbol]
	m.declared[symbol] = true
	return first
}

// ReserveNode numbers a metadata node that DefineNode will fill in, so that nodes can form cycles.
func (m *Module) ReserveNode() string {
	m.numNodes++
	return fmt.Sprintf("!%d", m.numNodes-1)
}

// DefineNode gives a reserved or named metadata node its text.
func (m *Module) DefineNode(name, text string) {
	fmt.Fprintf(&m.metadata, "%s = %s\n", name, text)
}

// Node returns the name of the metadata node with the given text.
func (m *Module) Node(text string) string {
	name, ok := m.nodes[text]
	if !ok {
		name = m.ReserveNode()
		m.nodes[text] = name
		m.DefineNode(name, text)
	}
	return name
}

// Bytes is the module's text.
func (m *Module) Bytes() []byte { return append(m.text.Bytes(), m.metadata.Bytes()...) }
