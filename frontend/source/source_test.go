package source

import (
	"fmt"
	"strings"
	"testing"
)

// sample is a Set with one file, whose text can be pointed at by quoting it.
type sample struct {
	*Diagnostics
	file *File
}

func newSample(text string) sample {
	ds := NewDiagnostics(NewSet())
	return sample{ds, ds.Set.Add("a.ispc", []byte(text))}
}

func (s sample) find(text string) Range {
	offset := strings.Index(s.file.Text, text)
	return Range{s.file.Pos(offset), s.file.Pos(offset + len(text))}
}

func (s sample) expect(t *testing.T, want string) {
	t.Helper()
	if got := Collect(Policy{}, s.Diagnostics).String(); got != want[1:] {
		t.Errorf("got\n%swant%s", got, want)
	}
}

func TestPositionsIgnoreHowTheFileWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"LF":       "a\n\nb c",
		"CRLF":     "a\r\n\r\nb c",
		"CR":       "a\r\rb c",
		"UTF-8":    "\xef\xbb\xbfa\n\nb c",
		"UTF-16LE": "\xff\xfea\x00\n\x00\n\x00b\x00 \x00c\x00",
		"UTF-16BE": "\xfe\xff\x00a\x00\n\x00\n\x00b\x00 \x00c",
	} {
		s := newSample(text)
		if got := fmt.Sprint(s.Set.Position(s.find("a").Pos), s.Set.Position(s.find("c").Pos)); got != "a.ispc:1:1 a.ispc:3:3" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestText(t *testing.T) {
	s := newSample("#define TWO 1+1\nx = TWO * y;")
	body := s.Set.Expand("TWO", s.find("1+1"), Range{s.find("TWO *").Pos, s.find(" *").Pos})
	if got := s.Set.Text(Range{body + 2, s.find("y").End}); got != "TWO * y" {
		t.Errorf("got %q", got)
	}
	if got := s.Set.Text(Range{s.find("y").Pos, s.find("x").Pos}) + s.Set.Text(Range{}); got != "" {
		t.Errorf("got %q for ranges that hold no text", got)
	}
}

func TestLabels(t *testing.T) {
	s := newSample("float total;\n  total += row[i];\n")
	target := Range{s.find("total +").Pos, s.find(" +").Pos}
	s.Errorf(target.Pos, "cannot assign").Underline(target).Labelf(s.find("row[i]"), "varying").Notef(0, "use reduce_add")
	s.Warnf(s.find("+=").Pos, "mixed").Labelf(target, "left").Labelf(s.find("row"), "right").Labelf(s.find("float"), "declared")
	s.expect(t, `
a.ispc:2:3: error: cannot assign
    2 |   total += row[i];
      |   ^~~~~    ~~~~~~ varying
note: use reduce_add
a.ispc:2:9: warning: mixed
    1 | float total;
      | ~~~~~ declared
    2 |   total += row[i];
      |   ~~~~~ ^  ~~~ right
      |   left
`)
}

func TestCaretCountsCellsNotBytes(t *testing.T) {
	s := newSample("\t/* é漢\xe9\x1b */\tx\r\n")
	s.Errorf(s.find("x").Pos, "here")
	s.expect(t, `
a.ispc:1:16: error: here
    1 |         /* é漢�� */     x
      |                         ^
`)
}

func TestLongLineIsCutAroundTheCaret(t *testing.T) {
	s := newSample(strings.Repeat("a", 5000) + "X" + strings.Repeat("b", 5000))
	s.Errorf(s.find("X").Pos, "here")
	s.expect(t, "\na.ispc:1:5001: error: here\n"+
		"    1 | ..."+strings.Repeat("a", 100)+"X"+strings.Repeat("b", 99)+"...\n"+
		"      | "+strings.Repeat(" ", 103)+"^\n")
}

func TestBacktraceAndIncludes(t *testing.T) {
	s := newSample("#include \"b.isph\"\n")
	header := sample{s.Diagnostics, s.Set.Add("b.isph", []byte("#define IN bad\n#define OUT (IN)\nx = OUT;\n"))}
	header.file.IncludedAt = s.find("include").Pos
	outer := s.Set.Expand("OUT", header.find("(IN)"), header.find("OUT;"))
	s.Errorf(s.Set.Expand("IN", header.find("bad"), Range{outer + 1, outer + 3}), "undeclared")
	s.expect(t, `
In file included from a.ispc:1:
b.isph:3:5: error: undeclared
    3 | x = OUT;
      |     ^
b.isph:2:14: note: expanded from macro 'OUT'
    2 | #define OUT (IN)
      |              ^
b.isph:1:12: note: expanded from macro 'IN'
    1 | #define IN bad
      |            ^
`)
}

func TestLongBacktraceIsShortened(t *testing.T) {
	s := newSample("body use")
	site := s.find("use")
	for i := range 10 {
		site.Pos = s.Set.Expand(fmt.Sprint("M", i), s.find("body"), site)
	}
	s.Errorf(site.Pos, "deep")
	var got []string
	for _, note := range Collect(Policy{}, s.Diagnostics)[0].Notes {
		got = append(got, strings.TrimPrefix(note.Message, "expanded from macro "))
	}
	if got := strings.Join(got, " "); got != "'M0' 'M1' 'M2' 4 more macros not shown 'M7' 'M8' 'M9'" {
		t.Error(got)
	}
}

func summary(rs Reports) string {
	var lines []string
	for _, r := range rs {
		lines = append(lines, fmt.Sprintf("%d %s: %s", r.Position.Line, r.Severity, r.Message))
	}
	return strings.Join(lines, "; ")
}

func TestCollectMergesTargetsUnderAPolicy(t *testing.T) {
	const text = "a\nb\nc\nd\ne\n"
	one, two := newSample(text), newSample(text)
	one.PerfWarnf(one.find("c").Pos, "slow")
	one.Warnf(one.find("b").Pos, "odd")
	two.Warnf(two.find("b").Pos, "odd")
	two.Errorf(two.find("a").Pos, "wrong")
	two.Set.Silence(two.find("a").Pos, Warning)
	two.Set.Silence(two.find("d").Pos, PerfWarning)
	two.PerfWarnf(two.find("d").Pos, "hidden")
	two.Set.Silence(two.find("e").Pos, Warning)
	two.Warnf(two.find("e").Pos, "hidden")
	for policy, want := range map[Policy]string{
		{}:                       "1 error: wrong; 2 warning: odd; 3 performance warning: slow",
		{NoPerfWarnings: true}:   "1 error: wrong; 2 warning: odd",
		{NoWarnings: true}:       "1 error: wrong",
		{WarningsAsErrors: true}: "1 error: wrong; 2 error: odd; 3 error: slow",
	} {
		if got := summary(Collect(policy, one.Diagnostics, two.Diagnostics)); got != want {
			t.Errorf("%+v: %s", policy, got)
		}
	}
	if Collect(Policy{}, one.Diagnostics).HasErrors() || !Collect(Policy{WarningsAsErrors: true}, one.Diagnostics).HasErrors() {
		t.Error("warnings must fail a compilation exactly when they count as errors")
	}
}

func TestManyWarningsDoNotHideAnError(t *testing.T) {
	s := newSample("a\nb")
	for i := range MaxReports + 5 {
		s.Warnf(s.find("a").Pos, "warning %d", i)
	}
	s.Errorf(s.find("b").Pos, "wrong")
	if got := summary(Collect(Policy{}, s.Diagnostics)[MaxReports:]); got != "2 error: wrong; 0 note: 5 more messages not shown" {
		t.Error(got)
	}
}

func TestColorAndJSON(t *testing.T) {
	s := newSample("a < b")
	s.Errorf(s.find("<").Pos, `bad "<"`).Labelf(s.find("b"), "why").Notef(0, "advice")
	reports := Collect(Policy{}, s.Diagnostics)
	var colored, json strings.Builder
	if err := reports.Print(&colored, true); err != nil || !strings.Contains(colored.String(), "\x1b[1;31merror:\x1b[0m") {
		t.Errorf("got %q, %v", colored.String(), err)
	}
	const want = `{"severity":"error","file":"a.ispc","line":1,"column":3,"message":"bad \"<\"",` +
		`"ranges":[{"line":1,"column":5,"endColumn":6,"label":"why"}],"notes":[{"severity":"note","message":"advice"}]}` + "\n"
	if err := reports.PrintJSON(&json); err != nil || json.String() != want {
		t.Errorf("got %s, %v", json.String(), err)
	}
}
