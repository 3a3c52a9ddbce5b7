package stdlib

import (
	"io/fs"
	"slices"
	"testing"
)

func TestLookup(t *testing.T) {
	for name, want := range map[string][]string{
		"min":                      {"min.ispc"},
		"RNGState":                 {"random.ispc"},
		"dot2add_i16i16packed_sat": {"dot.ispc"}, // on the fourth provides line
		"pair_products":            nil,          // private to its file
		"provides:":                nil,
	} {
		var got []string
		for _, file := range Lookup(name) {
			got = append(got, file.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("Lookup(%q) gives %q, want %q", name, got, want)
		}
	}
}

func TestInclude(t *testing.T) {
	for name, want := range map[string]bool{
		"short_vec.isph": true, "amx.isph": true, "overloads.isph": true,
		"min.ispc": false, "missing.isph": false, "../../short_vec.isph": false, "": false,
	} {
		if text, found := Include(name); found != want || found != (len(text) > 0) {
			t.Errorf("Include(%q) gives %d bytes and %v, want %v", name, len(text), found, want)
		}
	}
}

// A file that provides nothing would never be loaded.
func TestEveryFileProvidesNames(t *testing.T) {
	for _, file := range libraryFiles() {
		text, err := fs.ReadFile(sources, file)
		if err != nil || len(provided(text)) == 0 {
			t.Errorf("%s provides no name (read error: %v)", file, err)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		buildIndex()
	}
}
