package main

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestScalarSource(t *testing.T) {
	k := kernel{source: "foreach (y = 1 ... h - 1, x = 0 ... (w + 1) / 2) {\nforeach (i = 0 ... n)\na[i] = 0.5d * x2d;\n"}
	want := "#include \"scalar.h\"\n" +
		"for (int y = 1; y < h - 1; y++) for (int x = 0; x < (w + 1) / 2; x++) {\n" +
		"for (int i = 0; i < n; i++)\na[i] = 0.5 * x2d;\n"
	if got := k.scalarSource(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDirectives(t *testing.T) {
	k, err := parseKernel("batch9/blur.ispc", "// call: blur(f + n, 0.2f, (void *)bytes)\n// outliers: 0.25\n")
	if err != nil || k.name != "blur" || k.batch != "batch9" || k.outliers != 0.25 || k.bufferList() != ",f,bytes," {
		t.Errorf("got %+v with buffers %s, %v", k, k.bufferList(), err)
	}
	if _, err := parseKernel("blur.ispc", "// tolerance: loose\n"); err == nil {
		t.Error("a tolerance that is no number was accepted")
	}
}

func TestSummaryAveragesRatiosAndSkipsWhatIsUnknown(t *testing.T) {
	c := summarise([][]float64{{1, 2, math.NaN()}, {4, 32, 2}}, 2)
	if got := []string{formatFigure(c.nanoseconds), formatFigure(c.speedups[0]), formatFigure(c.speedups[1])}; !slices.Equal(got, []string{"2.00", "4.00", "0.50"}) {
		t.Errorf("got %v", got)
	}
}

func TestChartShowsLosses(t *testing.T) {
	var chart struct {
		Texts []string `xml:"text"`
		Bars  []struct {
			Fill string `xml:"fill,attr"`
		} `xml:"rect"`
	}
	svg := drawChart("a < b", []bar{{"slow", 0.5}, {"failed", math.NaN()}, {"fast", 8}})
	if err := xml.Unmarshal([]byte(svg), &chart); err != nil {
		t.Fatal(err)
	}
	if len(chart.Bars) != 3 || chart.Bars[1].Fill != gainColor || chart.Bars[2].Fill != lossColor {
		t.Errorf("got %v, want a background, a gain and a loss", chart.Bars)
	}
	if text := strings.Join(chart.Texts, "|"); !strings.HasSuffix(text, "8.00|fast|0.50|slow|geometric mean 2.00×") {
		t.Errorf("got the text %s", text)
	}
}

func TestLongTraceIsSampledEvenly(t *testing.T) {
	half := 5 * windows * windowLength
	sample := sampleSteps(slices.Concat(slices.Repeat([]string{"a"}, half), slices.Repeat([]string{"b"}, half)))
	if len(sample) != windows*windowLength || slices.Index(sample, "b") != len(sample)/2 {
		t.Errorf("of %d steps, the second half starts at %d", len(sample), slices.Index(sample, "b"))
	}
}
