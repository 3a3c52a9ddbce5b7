package passes

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spmdc/spmdcfg"
	"spmdc/targets"
)

const testFiles = "../../testdata/passes"

// TestPasses runs each file testdata/passes/<pass>/*.spmd through its pass alone.
// Comments in the file say what the result must look like:
//
//	// CHECK: pattern       a line, after that of the last CHECK, matches
//	// CHECK-NOT: pattern   no line between the CHECKs around this one matches
//	// UNCHANGED            the pass holds back altogether
//	// TARGET: name         instead of avx2-i32x8
//
// A pattern is plain text, in which %_ stands for any value and ... for anything.
func TestPasses(t *testing.T) {
	files, err := filepath.Glob(testFiles + "/*/*.spmd")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		pass := filepath.Base(filepath.Dir(file))
		t.Run(pass+"/"+filepath.Base(file), func(t *testing.T) { testPassOn(t, pass, file) })
	}
}

func TestEveryPassFiresAndHoldsBack(t *testing.T) {
	testedInGo := []string{"reachability", "fold"}
	for _, pass := range Names() {
		for _, file := range []string{"fires.spmd", "holds-back.spmd"} {
			if _, err := os.Stat(filepath.Join(testFiles, pass, file)); err != nil && !slices.Contains(testedInGo, pass) {
				t.Error(err)
			}
		}
	}
}

var directive = regexp.MustCompile(`(?m)// (CHECK-NOT|CHECK|UNCHANGED|TARGET):? ?(.*)$`)

func testPassOn(t *testing.T, pass, file string) {
	text, err := os.ReadFile(file)
	must(t, err)
	directives := directive.FindAllStringSubmatch(string(text), -1)
	targetName := "avx2-i32x8"
	if len(directives) > 0 && directives[0][1] == "TARGET" {
		targetName, directives = directives[0][2], directives[1:]
	}
	target, err := targets.Lookup(targetName)
	must(t, err)
	m, err := spmdcfg.Parse(file, string(text))
	must(t, err)
	m.Width = target.Width
	must(t, spmdcfg.Verify(m))

	before := spmdcfg.Print(m)
	if !slices.Contains(Names(), pass) || len(directives) == 0 {
		t.Fatal("no such pass, or nothing to check")
	}
	must(t, newOptimiser(m, Config{Target: target, Level: 2, Verify: true}).runAll([]string{pass}))
	after := spmdcfg.Print(m)
	if directives[0][1] == "UNCHANGED" {
		if after != before {
			t.Errorf("the pass made\n%s\nof\n%s", after, before)
		}
	} else if unmet := firstUnmet(directives, strings.Split(after, "\n")); unmet != "" {
		t.Errorf("%s fails on\n%s", unmet, after)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// firstUnmet returns the first CHECK or CHECK-NOT that lines do not satisfy, or "".
func firstUnmet(directives [][]string, lines []string) string {
	find := func(d []string, lines []string) int {
		pattern := strings.NewReplacer("%_", `%\d+`, `\.\.\.`, ".*").Replace(regexp.QuoteMeta(d[2]))
		return slices.IndexFunc(lines, regexp.MustCompile(pattern).MatchString)
	}
	for len(directives) > 0 {
		next := slices.IndexFunc(directives, func(d []string) bool { return d[1] == "CHECK" })
		end := len(lines)
		if next < 0 {
			next = len(directives)
		} else if end = find(directives[next], lines); end < 0 {
			return directives[next][0]
		}
		for _, forbidden := range directives[:next] {
			if find(forbidden, lines[:end]) >= 0 {
				return forbidden[0]
			}
		}
		directives, lines = directives[min(next+1, len(directives)):], lines[min(end+1, len(lines)):]
	}
	return ""
}
