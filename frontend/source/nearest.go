package source

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest gives the candidate that name is most likely a misspelling of, or "".
// It never offers a reserved name, which starts with two underscores.
func Nearest(name string, candidates []string) string {
	best, least := "", min((len(name)+1)/3, 4)+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		if gap := len(candidate) - len(name); max(gap, -gap) >= least || len(name) > 100 || strings.HasPrefix(candidate, "__") {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least && candidate != name {
			best, least = candidate, distance
		}
	}
	return best
}
