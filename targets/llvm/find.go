// Package llvm turns LLVM IR text into object code by running LLVM's opt and
// llc programs. It imports only targets.
package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// Oldest is the first major version of LLVM that spmdc works with.
const Oldest = 19

// Tools is one installation of LLVM.
type Tools struct {
	Dir     string // holds opt and llc
	Version int    // the major version
}

// Tool is the path of one of the installation's programs, such as "ld.lld".
func (t *Tools) Tool(name string) string { return filepath.Join(t.Dir, name) }

// installFolders are where Debian, Fedora, FreeBSD and Homebrew keep LLVM off the PATH.
var installFolders = []string{
	"/usr/lib/llvm-*/bin", "/usr/lib64/llvm*/bin", "/usr/local/llvm*/bin",
	"/opt/homebrew/opt/llvm*/bin", "/usr/local/opt/llvm*/bin", "/home/linuxbrew/.linuxbrew/opt/llvm*/bin",
}

var (
	versionInFolder = regexp.MustCompile(`llvm[-@/]?(\d\d)[\d._]*/bin$`)
	versionInBanner = regexp.MustCompile(`LLVM version (\d+)`)
)

// Find returns the LLVM that SPMDC_LLVM names, by folder or by major version,
// or else the newest that is installed.
func Find(ctx context.Context) (*Tools, error) {
	choice := os.Getenv("SPMDC_LLVM")
	wanted, err := strconv.Atoi(choice)
	var candidates []string
	if choice == "" || err == nil {
		candidates = installedCompilers()
	} else {
		candidates = []string{filepath.Join(choice, "llc"), filepath.Join(choice, "bin", "llc")}
	}
	best, seen := &Tools{}, map[string]bool{}
	for _, llc := range candidates {
		dir := installation(llc)
		if dir == "" || seen[dir] {
			continue
		}
		seen[dir] = true
		found := &Tools{Dir: dir}
		if found.Version = found.version(ctx); found.Version > best.Version && (wanted == 0 || found.Version == wanted) {
			best = found
		}
	}
	if best.Version < Oldest {
		return nil, missing(best, choice)
	}
	return best, nil
}

// installedCompilers lists the paths that may be an llc.
func installedCompilers() []string {
	var paths []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		paths = append(paths, filepath.Join(dir, "llc"))
		// Asking for each name is several times cheaper than reading a folder like /usr/bin.
		for version := Oldest; version < Oldest+20; version++ {
			paths = append(paths, filepath.Join(dir, "llc-"+strconv.Itoa(version)))
		}
	}
	for _, pattern := range installFolders {
		matches, _ := filepath.Glob(pattern + "/llc") // fails only on a malformed pattern
		paths = append(paths, matches...)
	}
	return paths
}

// installation is the folder that llc really lives in, or "" unless opt is there too.
func installation(llc string) string {
	path, err := exec.LookPath(llc)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		_, err = exec.LookPath(filepath.Join(filepath.Dir(path), "opt"))
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(path)
}

// version reads the major version from the folder's name where it can, because
// starting llc takes as long as compiling a small kernel. It is 0 if unknown.
func (t *Tools) version(ctx context.Context) int {
	match := versionInFolder.FindStringSubmatch(filepath.ToSlash(t.Dir))
	if match == nil {
		banner, _ := exec.CommandContext(ctx, t.Tool("llc"), "--version").Output() // one that cannot run has no version
		if match = versionInBanner.FindStringSubmatch(string(banner)); match == nil {
			return 0
		}
	}
	version, _ := strconv.Atoi(match[1])
	return version
}

func missing(best *Tools, choice string) error {
	message := fmt.Sprintf("spmdc needs the opt and llc programs of LLVM %d or newer", Oldest)
	switch {
	case best.Version > 0:
		message += fmt.Sprintf(", and found only version %d in %s", best.Version, best.Dir)
	case choice != "":
		message += fmt.Sprintf(", and SPMDC_LLVM=%s names none", choice)
	}
	return errors.New(message + `
install it with 'sudo apt-get install llvm-19' (Debian, Ubuntu), 'sudo dnf install llvm' (Fedora) or 'brew install llvm' (macOS)
or, on any system, run 'conda install -c conda-forge llvm-tools'
SPMDC_LLVM may name the folder that holds the two programs`)
}
