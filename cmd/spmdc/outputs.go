package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// outputs holds a run's files in memory until all of them are ready, so that a
// failure leaves the earlier ones as they were.
type outputs struct {
	files  []output
	inputs []string
	stale  []string

	writing sync.Mutex // held while temporary files exist
}

type output struct {
	path string // "-" for standard output
	data []byte
}

// add queues a file.
func (o *outputs) add(path string, data []byte) { o.files = append(o.files, output{path, data}) }

// retire names a file to remove once all the others are written.
func (o *outputs) retire(path string) { o.stale = append(o.stale, path) }

// protect names files that no output may replace.
func (o *outputs) protect(paths ...string) { o.inputs = append(o.inputs, paths...) }

// abandon waits for a commit that has begun, and keeps any other from beginning.
func (o *outputs) abandon() { o.writing.Lock() }

// commit writes the queued files.
func (o *outputs) commit(stdout io.Writer) error {
	var streams, regular []output
	taken := map[string]bool{}
	for _, file := range o.files {
		info, err := os.Stat(file.path)
		switch {
		case file.path == "-" || err == nil && !info.Mode().IsRegular():
			streams = append(streams, file)
			continue
		case os.IsPathSeparator(file.path[len(file.path)-1]):
			return fmt.Errorf("cannot write %s: that is a folder's name, not a file's", file.path)
		case err == nil && o.isInput(info):
			return fmt.Errorf("will not write %s, because it is an input", file.path)
		case taken[destination(file.path)]:
			return fmt.Errorf("two outputs are both named %s", file.path)
		}
		taken[destination(file.path)] = true
		regular = append(regular, file)
	}
	for _, file := range streams {
		if file.path == "-" {
			if _, err := stdout.Write(file.data); err != nil {
				return fileError("write", "standard output", err)
			}
		} else if err := os.WriteFile(file.path, file.data, 0o666); err != nil {
			return fileError("write", file.path, err)
		}
	}
	return o.replace(regular)
}

func (o *outputs) isInput(info os.FileInfo) bool {
	for _, path := range o.inputs {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, info) {
			return true
		}
	}
	return false
}

// destination is the absolute path that writing to path would change.
func destination(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if dir, name := filepath.Split(path); dir != "" && name != "" {
		if dir, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(dir, name)
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// replace writes every file beside its destination, and only then renames them.
func (o *outputs) replace(files []output) (err error) {
	o.writing.Lock()
	defer o.writing.Unlock()
	var temporaries []string
	defer func() {
		for _, path := range temporaries {
			if removal := os.Remove(path); !errors.Is(removal, os.ErrNotExist) && err == nil {
				err = removal
			}
		}
	}()
	for _, file := range files {
		temporary := filepath.Join(filepath.Dir(destination(file.path)), ".spmdc-"+rand.Text())
		temporaries = append(temporaries, temporary)
		if err := os.WriteFile(temporary, file.data, 0o666); err != nil {
			return fileError("write", file.path, err)
		}
	}
	for i, file := range files {
		if err := os.Rename(temporaries[i], destination(file.path)); err != nil {
			return fileError("write", file.path, err)
		}
	}
	for _, path := range o.stale {
		if err := os.Remove(path); err != nil {
			return fileError("remove", path, err)
		}
	}
	return nil
}
