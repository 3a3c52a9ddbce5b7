package targets

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Spec is a request for a target. Whatever it leaves empty follows from the
// rest, and otherwise from the host.
type Spec struct {
	Name  string // such as avx2-i32x8, avx512, sse4-x2 or host
	Width int    // overrides the name's
	Arch  string
	CPU   string
	OS    string
}

// Lookup finds a target by name, for the host's operating system.
func Lookup(name string) (*Target, error) { return Spec{Name: name}.Resolve() }

var (
	formPattern = regexp.MustCompile(`^(?:i(1|8|16|32|64))?x(4|8|16|32|64)$`)
	gpuPattern  = regexp.MustCompile(`^(xe|gen9|genx)`)
)

// Resolve makes the target that s describes. The caller may change the result.
func (s Spec) Resolve() (*Target, error) {
	cpu, err := lookupCPU(s.CPU)
	if err != nil {
		return nil, err
	}
	isaName, form, _ := strings.Cut(s.Name, "-")
	isa, err := s.chooseISA(isaName, cpu.isa)
	if err != nil {
		return nil, err
	}
	t := &Target{ISA: isa, CPU: cmp.Or(cpu.name, isa.cpu), Features: extend(isa.Features, cpu.extras)}
	if cpu.isa != nil && !cpu.isa.includes(isa) {
		return nil, fmt.Errorf("a %s processor cannot run %s code; its best target is %s", s.CPU, isa.Name, cpu.isa.Name)
	}
	if t.OS, err = lookupOS(s.OS); err != nil {
		return nil, err
	}
	if err := s.setGang(t, form); err != nil {
		return nil, err
	}
	t.Machine = t.machine()
	t.Natives = nativesFor(t.Has, t.VectorBits)
	return t, nil
}

// chooseISA picks the row that a target's name, the processor or the architecture asks for.
func (s Spec) chooseISA(name string, cpuISA *ISA) (*ISA, error) {
	isa := isaNamed(name)
	if isa == nil && name != "" && name != "host" && name != "generic" {
		if gpuPattern.MatchString(name) {
			return nil, fmt.Errorf("%s is a GPU target; spmdc compiles for CPUs only", s.Name)
		}
		return nil, s.unknown()
	}
	isa = cmp.Or(isa, cpuISA)
	likely := cmp.Or(isa, hostISA())
	arch, err := lookupArch(s.Arch, likely.Arch)
	switch {
	case err != nil:
		return nil, err
	case isa != nil && isa.Arch != arch:
		return nil, fmt.Errorf("%s is an instruction set of %s, not of %s", isa.Name, isa.Arch, arch)
	case isa != nil || likely.Arch == arch && name != "generic":
		return likely, nil
	}
	return isas[slices.IndexFunc(isas, func(baseline *ISA) bool { return baseline.Arch == arch })], nil
}

func (s Spec) unknown() error {
	return fmt.Errorf("unknown target %q; --support-matrix lists the targets", s.Name)
}

// setGang reads the part of a name that follows the instruction set.
func (s Spec) setGang(t *Target, form string) error {
	switch form {
	case "":
		form = t.ISA.forms[0]
	case "x2": // twice the default width
		form = "i32x" + strconv.Itoa(2*formWidth(t.ISA.forms[0]))
	case "8", "16", "32": // one register of such elements
		bits, _ := strconv.Atoi(form)
		form = fmt.Sprintf("i%dx%d", bits, 128/bits)
	}
	parts := formPattern.FindStringSubmatch(form)
	if parts == nil {
		return s.unknown()
	}
	t.Width = cmp.Or(s.Width, formWidth(form))
	if !formPattern.MatchString("x" + strconv.Itoa(t.Width)) {
		return fmt.Errorf("a gang has 4, 8, 16, 32 or 64 lanes, not %d", t.Width)
	}
	if t.Has("avx512f") {
		t.MaskBits, t.elementBits = 1, min(32, 512/t.Width)
		t.Name = fmt.Sprintf("%s-x%d", t.ISA.Name, t.Width)
		return nil
	}
	if t.MaskBits, _ = strconv.Atoi(parts[1]); t.MaskBits < 8 {
		t.MaskBits = 32
	}
	t.elementBits = t.MaskBits
	t.Name = fmt.Sprintf("%s-i%dx%d", t.ISA.Name, t.MaskBits, t.Width)
	return nil
}

func formWidth(form string) int {
	_, digits, _ := strings.Cut(form, "x")
	width, _ := strconv.Atoi(digits)
	return width
}

func lookupArch(name string, fallback Arch) (Arch, error) {
	switch name {
	case "":
		return fallback, nil
	case "x86-64", "x86_64", "amd64":
		return X86_64, nil
	case "aarch64", "arm64":
		return AArch64, nil
	case "x86", "arm", "wasm32":
		return 0, fmt.Errorf("%s is a 32-bit architecture; spmdc compiles for x86-64 and aarch64", name)
	}
	return 0, fmt.Errorf("unsupported architecture %q; spmdc compiles for x86-64 and aarch64", name)
}

func lookupOS(name string) (OS, error) {
	switch name {
	case "":
		return hostOS(), nil
	case "custom_linux":
		return Linux, nil
	}
	for o, system := range systems {
		if name == system.name || name == system.goos {
			return OS(o), nil
		}
	}
	return 0, fmt.Errorf("unsupported operating system %q; spmdc compiles for %s", name, strings.Join(SystemNames(), ", "))
}

// processor is an entry of the table of CPUs.
type processor struct {
	name   string // LLVM's
	isa    *ISA
	extras string
}

func lookupCPU(name string) (processor, error) {
	if name == "" {
		return processor{}, nil
	}
	cpu := cmp.Or(cpuAliases[name], name)
	for _, row := range cpus {
		if slices.Contains(strings.Fields(row.names), cpu) {
			return processor{cpu, isaNamed(row.isa), row.extras}, nil
		}
	}
	return processor{}, fmt.Errorf("unknown processor %q; --support-matrix lists the processors", name)
}
