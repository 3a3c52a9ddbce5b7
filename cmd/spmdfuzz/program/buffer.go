package program

import (
	bytecode "encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"spmdc/spmdcfg"
)

// Buffer is an array that a program takes, just long enough for what it may access.
type Buffer struct {
	Name string
	// Same is another buffer whose memory this one shares, or nil.
	Same *Buffer

	element  *record
	span     span // of the integers in it
	stride   int  // in elements, from one index of a domain to the next; 0 for a table
	writable bool
	reserved bool // for one use only
	extents  []extent
	bends    []bend
}

// record is the layout of a struct or, without a name, of one scalar.
type record struct {
	name    string
	fields  []scalar
	offsets []int
	size    int
}

func newRecord(name string, fields ...scalar) *record {
	r := &record{name: name, fields: fields}
	align := 1
	for _, t := range fields {
		size := int(t.Size())
		offset := (r.size + size - 1) / size * size
		r.offsets, r.size, align = append(r.offsets, offset), offset+size, max(align, size)
	}
	r.size = (r.size + align - 1) / align * align
	return r
}

func (r *record) String() string {
	if r.name == "" {
		return r.fields[0].String()
	}
	return r.name
}

// member is what selects field i from an element.
func (r *record) member(i int) string {
	if r.name == "" {
		return ""
	}
	return fmt.Sprint(".f", i)
}

// extent is a count that grows with n and with the gang width.
type extent struct{ perN, perLane, fixed int }

func (e extent) at(n, width int) int { return e.perN*n + e.perLane*width + e.fixed }

// bend is an access at some function of each index below a limit.
type bend struct {
	limit extent
	at    func(index, limit int) int
}

func (b *Buffer) length(n, width int) int {
	length := 0
	for _, e := range b.extents {
		length = max(length, e.at(n, width))
	}
	for _, bend := range b.bends {
		limit := bend.limit.at(n, width)
		for index := range limit {
			length = max(length, bend.at(index, limit)+1)
		}
	}
	return length
}

func (b *Buffer) parameter() string {
	if b.writable {
		return fmt.Sprintf("uniform %v %s[]", b.element, b.Name)
	}
	return fmt.Sprintf("const uniform %v %s[]", b.element, b.Name)
}

// Cell is one scalar in a buffer.
type Cell struct {
	Offset int
	Type   spmdcfg.Type
}

// Cells lists the scalars in the first size bytes of b. What lies between them is padding.
func (b *Buffer) Cells(size int) []Cell {
	var cells []Cell
	for start := 0; start < size; start += b.element.size {
		for i, t := range b.element.fields {
			cells = append(cells, Cell{start + b.element.offsets[i], t.Type})
		}
	}
	return cells
}

// Input is the arguments of one run.
type Input struct {
	N, K int
	Data [][]byte // for each of the program's Buffers
}

// Inputs gives runs whose ranges are shorter than a gang or so, a few gangs long,
// and long enough for eight gangs side by side.
func (p *Program) Inputs(width int) []Input {
	random := rand.New(rand.NewPCG(p.Seed, 1))
	buffers := p.Buffers()
	var inputs []Input
	for _, n := range []int{random.IntN(width + 2), width + random.IntN(4*width), 8*width + random.IntN(3*width)} {
		if random.IntN(5) == 0 {
			n -= n % width
		}
		in := Input{N: min(n, maxN), K: random.IntN(maxK + 1)}
		salt := random.Uint64()
		for _, b := range buffers {
			// A stream of its own keeps a buffer's data when shrinking drops another.
			own := rand.New(rand.NewPCG(salt, bytecode.LittleEndian.Uint64(fmt.Appendf(nil, "%8s", b.Name))))
			in.Data = append(in.Data, b.fill(own, in.N, width))
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// fill makes data that is random, or has long runs of equal or consecutive values.
func (b *Buffer) fill(random *rand.Rand, n, width int) []byte {
	data := make([]byte, b.length(n, width)*b.element.size)
	run, step := []int{1, 1, 1, 40}[random.IntN(4)], random.Int64N(2)
	var bits int64
	for i, cell := range b.Cells(len(data)) {
		t := b.element.fields[i%len(b.element.fields)]
		if bits += step; i == 0 || random.IntN(run) == 0 || b.element.name != "" {
			bits = randomBits(random, t)
		}
		if t.holds(b.span) && b.span != t.span() {
			bits = int64(uint64(bits) % uint64(b.span.hi+1))
		}
		copy(data[cell.Offset:][:t.Size()], bytecode.LittleEndian.AppendUint64(nil, uint64(bits)))
	}
	return data
}

func randomBits(random *rand.Rand, t scalar) int64 {
	kind := random.IntN(32)
	switch {
	case t.IsFloat() && kind == 0:
		odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, 1e-40, 3e38}
		return spmdcfg.FloatBits(t.Type, odd[random.IntN(len(odd))])
	case t.IsFloat() && kind < 8:
		return spmdcfg.FloatBits(t.Type, float64(random.IntN(9)-4))
	case t.IsFloat():
		return spmdcfg.FloatBits(t.Type, math.Ldexp(random.NormFloat64(), random.IntN(7)))
	case kind < 3: // around the ends of the signed range
		return 1<<(t.Bits()-1) - random.Int64N(2)
	case kind < 6:
		return 1<<random.IntN(t.Bits()) - random.Int64N(2)
	case kind < 16:
		return random.Int64N(16) - 4
	}
	return int64(random.Uint64()) >> (64 - t.Bits() + random.IntN(2)*random.IntN(t.Bits()))
}
