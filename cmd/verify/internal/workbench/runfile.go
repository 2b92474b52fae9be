package workbench

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// runFile is a user's run, which it reads again whenever the file changes.
type runFile struct {
	path    string
	options format.Options

	mutex sync.Mutex
	run   *rank.Run
	// version is nil when there is no file to watch.
	version os.FileInfo
	isGone  bool
}

func newRunFile(given Run, options format.Options) *runFile {
	f := &runFile{path: given.Path, options: options, run: given.Run}
	f.version, _ = os.Stat(f.path)
	return f
}

// current returns the run as the file has it now. What happened to the file is among its warnings.
func (f *runFile) current() (*rank.Run, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.version == nil {
		return f.run, nil
	}
	info, err := os.Stat(f.path)
	switch {
	case err != nil && !f.isGone:
		f.run, f.isGone = withWarning(*f.run, f.run.Name+" is gone from the disk; these are the hits that it last had"), true
	case err == nil && (f.isGone || !os.SameFile(info, f.version) || !info.ModTime().Equal(f.version.ModTime()) || info.Size() != f.version.Size()):
		run, err := format.ReadRun(f.path, f.options)
		if err != nil {
			return nil, badRequestf("a run file changed on disk, and cannot be read now: %w", err)
		}
		run.Name, f.version, f.isGone = f.run.Name, info, false
		f.run = withWarning(*run, fmt.Sprintf("%s changed on disk at %s UTC, and was read again", run.Name, info.ModTime().UTC().Format(time.DateTime)))
	}
	return f.run, nil
}

func withWarning(run rank.Run, warning string) *rank.Run {
	run.Source.Warnings = append(slices.Clip(run.Source.Warnings), warning)
	return &run
}
