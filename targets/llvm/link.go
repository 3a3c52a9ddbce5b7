package llvm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
)

// Link joins modules that Compile gave as Bitcode, and gives the whole in the
// chosen format. Each function keeps the processor that it was compiled for.
func (t *Tools) Link(ctx context.Context, modules [][]byte, o Options) (code []byte, err error) {
	dir, err := os.MkdirTemp("", "spmdc")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	link := []string{"llvm-link"}
	for i, module := range modules {
		path := filepath.Join(dir, strconv.Itoa(i)+".bc")
		if err := os.WriteFile(path, module, 0o600); err != nil {
			return nil, err
		}
		link = append(link, path)
	}
	switch o.Format {
	case Text:
		return t.pipe(ctx, nil, append(link, "-S"))
	case Bitcode:
		return t.pipe(ctx, nil, link)
	}
	return t.pipe(ctx, nil, link, o.llc(true))
}
