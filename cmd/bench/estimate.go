package main

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spmdc/cmd/internal/toolchain"
	"spmdc/targets"
)

// tracedSize is the least size at which every kernel has whole rows to work on.
const tracedSize = 1280

// llvm-mca is slow, so of a long trace it gets only evenly spaced windows.
const windows, windowLength = 12, 2500

// reportEstimates records the instructions that each build executes under an
// emulator and asks llvm-mca how many cycles that sequence would take.
func (s *suite) reportEstimates() error {
	e, err := s.newEmulator()
	if err != nil {
		return err
	}
	model := cmp.Or(s.model, map[targets.Arch]string{targets.X86_64: "icelake-server", targets.AArch64: "neoverse-n1"}[e.arch])
	t := newTable(fmt.Sprintf("Estimates, not timings, for %s at n = %d, by llvm-mca's model of %s:", s.target, tracedSize, model),
		"kernel", "spmdc cycles", "ispc cycles", "estimated speed-up", "instruction ratio")
	for _, k := range s.kernels {
		figures, err := s.estimate(e, k, model)
		if err != nil {
			s.fail(k, err)
			continue
		}
		t.add(k, figures)
	}
	t.printMeans()
	t.printSummary("lowest", t.rows, lowest)
	return nil
}

func (s *suite) estimate(e emulator, k kernel, model string) ([]float64, error) {
	program, err := s.pair(e, k)
	if err != nil {
		return nil, err
	}
	theirs, ours, err := e.trace(program, k)
	if err != nil {
		return nil, err
	}
	listing, err := runLLVM("llvm-objdump", "-d", "--no-show-raw-insn", program)
	if err != nil {
		return nil, err
	}
	instructions := parseListing(listing)
	ourCycles, err := e.countCycles(s.ours.stem(k)+".trace.s", ours, instructions, model)
	if err != nil {
		return nil, err
	}
	theirCycles, err := e.countCycles(s.ispc.stem(k)+".trace.s", theirs, instructions, model)
	return []float64{ourCycles, theirCycles, theirCycles / ourCycles, float64(len(theirs)) / float64(len(ours))}, err
}

// trace returns the addresses, in hexadecimal, of the instructions that the
// reference and the candidate execute.
func (e emulator) trace(program string, k kernel) (reference, candidate []string, err error) {
	marks, err := addressesOf(program, "reference", "candidate", "_exit")
	if err != nil {
		return nil, nil, err
	}
	logFile := program + ".steps"
	command := append(slices.Clone(e.command), "--steps", logFile)
	if e.arch == targets.AArch64 {
		// The variable's name depends on qemu's version. The filter leaves out the harness.
		command = slices.Concat([]string{"env", "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1"}, e.command,
			[]string{"-d", "exec,nochain", "-dfilter", "0x" + marks[0] + "..0xffffffff", "-D", logFile})
	}
	if _, err := toolchain.Execute(append(command, program, k.bufferList(), "trace", strconv.Itoa(tracedSize))...); err != nil {
		return nil, nil, err
	}
	log, err := os.ReadFile(logFile)
	if err != nil {
		return nil, nil, err
	}
	var steps []string
	for line := range strings.Lines(string(log)) {
		if e.arch == targets.AArch64 { // Trace 0: host [flags/address/flags/flags] symbol
			_, line, _ = strings.Cut(line, "/")
			line, _, _ = strings.Cut(line, "/")
		}
		steps = append(steps, strings.TrimSpace(strings.TrimLeft(line, "0")))
	}
	first, second, end := slices.Index(steps, marks[0]), slices.Index(steps, marks[1]), slices.Index(steps, marks[2])
	if first < 0 || second < first || end < second {
		return nil, nil, fmt.Errorf("%s does not show both calls", logFile)
	}
	return steps[first:second], steps[second:end], os.Remove(logFile)
}

// addressesOf returns the addresses of symbols, in hexadecimal.
func addressesOf(program string, names ...string) ([]string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	addresses := make([]string, len(names))
	for _, symbol := range symbols {
		if i := slices.Index(names, symbol.Name); i >= 0 {
			addresses[i] = strconv.FormatUint(symbol.Value, 16)
		}
	}
	return addresses, errors.Join(err, file.Close())
}

var (
	branchTarget = regexp.MustCompile(`0x[0-9a-f]+ <.*>`)
	cyclesLine   = regexp.MustCompile(`Total Cycles: +(\d+)`)
)

// parseListing maps each address in llvm-objdump's output to its instruction.
func parseListing(listing string) map[string]string {
	instructions := map[string]string{}
	for line := range strings.Lines(listing) {
		if address, instruction, ok := strings.Cut(line, ": "); ok {
			instructions[strings.TrimSpace(address)] = instruction
		}
	}
	return instructions
}

// sampleSteps returns a short trace whole, and windows of a long one.
func sampleSteps(steps []string) []string {
	if len(steps) <= windows*windowLength {
		return steps
	}
	var sample []string
	for i := range windows {
		start := (2*i+1)*len(steps)/(2*windows) - windowLength/2
		sample = append(sample, steps[start:start+windowLength]...)
	}
	return sample
}

func (e emulator) countCycles(path string, steps []string, instructions map[string]string, model string) (float64, error) {
	var assembly strings.Builder
	sample := sampleSteps(steps)
	for _, address := range sample {
		assembly.WriteString(branchTarget.ReplaceAllString(instructions[address], "target"))
	}
	if err := writeFile(path, assembly.String()); err != nil {
		return 0, err
	}
	triple := map[targets.Arch]string{targets.X86_64: "x86_64", targets.AArch64: "aarch64"}[e.arch]
	report, err := runLLVM("llvm-mca", "-mtriple="+triple, "-mcpu="+model, "-iterations=1", "-call-latency=1",
		"-all-views=false", "-summary-view", path)
	if err != nil {
		return 0, err
	}
	match := cyclesLine.FindStringSubmatch(report)
	if match == nil {
		return 0, fmt.Errorf("llvm-mca gave no cycle count for %s", path)
	}
	cycles, err := strconv.ParseFloat(match[1], 64)
	return cycles * float64(len(steps)) / float64(len(sample)), err
}
