package main

import (
	"fmt"
	"slices"
	"strings"
)

// reportSpeed prints each kernel's speed-up over each peer at each size.
func (s *suite) reportSpeed() error {
	sizes, err := parseSizes(s.sizes)
	if err != nil {
		return err
	}
	peers, err := s.choosePeers()
	if err != nil {
		return err
	}
	titles := []string{"ns, " + sizes[0].title}
	for _, size := range sizes {
		for _, p := range peers {
			titles = append(titles, p.title+", "+size.title)
		}
	}
	t := newTable("spmdc's time for a call, and its speed-up over each peer, on "+s.target+":", "kernel", titles...)
	var bars []bar
	for _, k := range s.kernels {
		comparisons := s.compare(k, peers, sizes)
		row := []float64{comparisons[0].nanoseconds}
		for _, c := range comparisons {
			row = append(row, c.speedups...)
		}
		t.add(k, row)
		bars = append(bars, bar{k.name, row[1]})
	}
	t.printMeans()
	t.printSummary("lowest", t.rows, lowest)
	if s.chart == "" {
		return nil
	}
	caption := fmt.Sprintf("Speed-up over %s on the same source (%s, %s size, ispc %s)", peers[0].title, s.target, sizes[0].title, s.ispcVersion)
	return writeFile(s.chart, drawChart(caption, bars))
}

func (s *suite) choosePeers() ([]peer, error) {
	var peers []peer
	for _, name := range s.peers {
		switch name {
		case "ispc":
			peers = append(peers, peer{"ispc", []builder{s.ispc}})
		case "best":
			peers = append(peers, peer{"best width", s.ispcAtEveryWidth()})
		case "c":
			peers = append(peers, peer{"C", []builder{scalarC{}}})
		default:
			return nil, fmt.Errorf("peer %q is not ispc, best or c", name)
		}
	}
	for _, flags := range s.against {
		peers = append(peers, peer{flags, []builder{s.ours.with(strings.Fields(flags)...)}})
	}
	if len(peers) == 0 {
		return nil, fmt.Errorf("name at least one peer")
	}
	return peers, nil
}

// ispcAtEveryWidth is ispc at each target of the chosen instruction set that
// is at least one register wide.
func (s *suite) ispcAtEveryWidth() []builder {
	isa, _, _ := strings.Cut(s.target, "-")
	widths := []string{"x8", "x16", "x32", "x64"}
	switch isa {
	case "avx2":
		widths = []string{"i64x4", "i32x8", "i32x16", "i16x16", "i8x32"}
	case "neon":
		widths = []string{"i32x4", "i32x8", "i16x8", "i8x16"}
	}
	var builders []builder
	for _, width := range widths {
		c := s.ispc
		c.target = isa + "-" + width
		builders = append(builders, c)
	}
	return builders
}

// reportTwins prints what each C-style kernel loses by leaving out `uniform`.
func (s *suite) reportTwins() error {
	sizes, err := parseSizes(s.sizes[:1])
	if err != nil {
		return err
	}
	peers := []peer{{builders: []builder{twinOf{s.ours}}}, {builders: []builder{s.ispc}}, {builders: []builder{twinOf{s.ispc}}}}
	t := newTable("Time of a C-style kernel over that of its twin with `uniform` written in:", "kernel", "spmdc", "ispc")
	for _, k := range s.kernels {
		if k.twin != "" {
			times := s.compare(k, peers, sizes)[0].speedups
			t.add(k, []float64{1 / times[0], times[1] / times[2]})
		}
	}
	t.printMeans()
	return nil
}

// reportAblation prints how much slower the kernels are with each pass off.
func (s *suite) reportAblation() error {
	sizes, err := parseSizes(s.sizes[:1])
	if err != nil {
		return err
	}
	var peers []peer
	for _, pass := range s.passes {
		peers = append(peers, peer{pass, []builder{s.ours.with("--disable-pass=" + pass)}})
	}
	var slowdowns [][]float64
	for _, k := range s.kernels {
		slowdowns = append(slowdowns, s.compare(k, peers, sizes)[0].speedups)
	}
	t := newTable("Time with one pass off over time with all on:", "pass",
		"kernels changed", "mean of those", "mean of all", "             helps most", "            helps least")
	for i, p := range peers {
		all := column(slowdowns, i)
		changed := slices.DeleteFunc(measured(all), func(x float64) bool { return x == 1 })
		cells := []string{fmt.Sprint(len(changed)), formatFigure(geometricMean(changed)), formatFigure(geometricMean(all)), "-", "-"}
		if len(changed) > 0 {
			for j, x := range []float64{slices.Max(changed), slices.Min(changed)} {
				cells[3+j] = s.kernels[slices.Index(all, x)].name + " " + formatFigure(x)
			}
		}
		t.printCells(p.title, cells)
	}
	return nil
}
