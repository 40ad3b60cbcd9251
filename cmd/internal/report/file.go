package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/specgate/specgate/workflow"
)

// Save writes the page to r.File. It replaces an earlier report or an empty file, and nothing else.
func Save(r *workflow.Report, made time.Time) error {
	f, err := open(r.File)
	if err == nil {
		err = errors.Join(Write(f, r, made), f.Close())
	}
	if _, refused := errors.AsType[*workflow.Error](err); refused || err == nil {
		return err
	}
	return &workflow.Error{Code: workflow.CodeEnvironment, Message: fmt.Sprintf("cannot write the report: %v", err), Hint: "give --out a place that can be written"}
}

// SaveAnywhere is Save for a place that the user did not choose. Where that cannot be written, as in a
// sandbox with a read-only .git, it moves r.File to a new temporary file.
func SaveAnywhere(r *workflow.Report, made time.Time) error {
	err := Save(r, made)
	if e, ok := errors.AsType[*workflow.Error](err); !ok || e.Code != workflow.CodeEnvironment {
		return err
	}
	f, tempErr := os.CreateTemp("", "specgate-report-*.html")
	if tempErr != nil || f.Close() != nil {
		return err
	}
	r.File, r.Warnings = f.Name(), append(r.Warnings, r.File+" cannot be written, so the report is in a temporary file")
	return Save(r, made)
}

// open checks and empties the file through one handle, so that it is the same file both times.
func open(name string) (*os.File, error) {
	notOurs := &workflow.Error{Code: workflow.CodeUsage, Message: name + " is there already, and is not a report", Hint: "give --out another file's name, or - for standard output"}
	switch info, err := os.Stat(name); {
	case err == nil && !info.Mode().IsRegular():
		return nil, notOurs
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return nil, err
		}
		// O_EXCL also keeps a link to nowhere from making a file at its far end.
		return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	f, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(signature))
	n, err := f.ReadAt(start, 0)
	switch {
	case n > 0 && string(start) != signature:
		err = notOurs
	case err == nil || errors.Is(err, io.EOF):
		err = f.Truncate(0)
	}
	if err != nil {
		_ = f.Close() // nothing was written
		return nil, err
	}
	return f, nil
}
