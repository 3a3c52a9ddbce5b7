package frontend_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"spmdc/frontend"
	"spmdc/spmdcfg"
)

func TestHowAFileIsSavedDoesNotChangeItsCode(t *testing.T) {
	const clean = `// Naïve gain.
#define GAIN(x) \
    ((x) * 2.5) /* ±1 ulp */
export void scale(uniform float a[], uniform int n) {
    foreach (i = 0 ... n) a[i] = GAIN(a[i]) + __LINE__;
    print("scaled \
%\n", n);
}
`
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	encoded := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := spmdcfg.Print(mustCompile(t, clean, frontend.Options{}))
	for name, text := range map[string]string{
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"trailing blanks":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"tabs":             strings.ReplaceAll(clean, "    ", "\t"),
		"no final newline": strings.TrimSpace(clean),
		"Latin-1":          encoded(charmap.ISO8859_1),
		"UTF-8 with a BOM": encoded(unicode.UTF8BOM),
		"UTF-16LE":         encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":         encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	} {
		if got := spmdcfg.Print(mustCompile(t, text, frontend.Options{})); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
}
