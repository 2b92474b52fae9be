package format

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// WriteFile makes a file that appears whole or not at all. A path that ends in .gz, .zst or .xz is compressed.
func WriteFile(path string, write func(io.Writer) error) error {
	return NewOutput(path).Write(write)
}

// Output is [WriteFile] for a program that must clean up when it is interrupted.
type Output struct {
	path   string
	target string // path, with links followed
	draft  string // beside target, so that renaming it is atomic
}

// NewOutput prepares to write a file, and touches nothing yet.
func NewOutput(path string) *Output {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	return &Output{path: path, target: target, draft: filepath.Join(filepath.Dir(target), ".rankspec-"+rand.Text())}
}

// Discard removes what has been written so far. It may be called during [Output.Write].
func (o *Output) Discard() { _ = os.Remove(o.draft) }

// Write does what [WriteFile] does.
func (o *Output) Write(write func(io.Writer) error) error {
	defer o.Discard()
	err := o.replace(write)
	if system, ok := errors.AsType[*fs.PathError](err); ok && system.Path == o.draft {
		return &fs.PathError{Op: "write", Path: o.path, Err: system.Err}
	}
	return err
}

func (o *Output) replace(write func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(o.path)
	if err == nil {
		mode = old.Mode()
	}
	if !mode.IsRegular() { // A device or a pipe cannot be replaced.
		return o.fill(o.path, 0, 0, write)
	}
	if err := o.fill(o.draft, os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	if old != nil {
		_ = os.Chmod(o.draft, mode) // Undo the umask, where the file system has permissions.
	}
	return os.Rename(o.draft, o.target)
}

func (o *Output) fill(name string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, bufferSize)
	if err = compress(buffered, filepath.Ext(o.path), write); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}

func compress(w io.Writer, extension string, write func(io.Writer) error) error {
	var packer io.WriteCloser
	var err error
	switch extension {
	case ".gz":
		packer = gzip.NewWriter(w)
	case ".xz":
		if packer, err = xz.NewWriter(w); err != nil {
			return err
		}
	case ".bz2":
		return errors.New("bzip2 can be read, but not written\nEnd the name in .gz, .zst or .xz")
	case ".zst":
		if packer, err = zstd.NewWriter(w, zstd.WithZeroFrames(true)); err != nil {
			return err
		}
	default:
		return write(w)
	}
	if err := write(packer); err != nil {
		return err
	}
	return packer.Close()
}
