package format

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

const (
	bufferSize = 64 << 10
	// zstdWindow is the largest that the zstd program accepts by default.
	zstdWindow = 128 << 20
)

// Open returns the bytes of a file, a pipe or standard input, decompressed if they are gzip, zstd, xz or bzip2.
// Reading fails past the limits on size and expansion, and where a compressed stream is damaged or cut off.
func Open(path string) (io.ReadCloser, error) {
	file := io.NopCloser(os.Stdin)
	if path != Stdin {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, inFile(path, err)
		}
	}
	return decompress(displayName(path), file)
}

// CheckStdinOnce refuses a second [Stdin] among a command's inputs, which would read as an empty file.
func CheckStdinOnce(paths []string) error {
	if first := slices.Index(paths, Stdin); first >= 0 && slices.Contains(paths[first+1:], Stdin) {
		return fmt.Errorf("standard input (%s) can be only one of the inputs", Stdin)
	}
	return nil
}

func displayName(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

// stream is an open input. It counts bytes on both sides of the decompressor, to hold the limits.
type stream struct {
	name   string
	file   countedFile
	plain  io.Reader
	size   int64
	err    error
	packer io.Closer
}

type countedFile struct {
	io.ReadCloser
	size int64
}

func (f *countedFile) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	f.size += int64(n)
	return n, err
}

// decompress takes over file, and closes it on failure.
func decompress(name string, file io.ReadCloser) (io.ReadCloser, error) {
	s := &stream{name: name, file: countedFile{ReadCloser: file}}
	raw := bufio.NewReaderSize(&s.file, bufferSize)
	s.plain = raw
	magic, err := raw.Peek(zstd.HeaderMaxSize)
	var header zstd.Header
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, errors.Join(inFile(name, err), file.Close())
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unzip, err := gzip.NewReader(raw)
		if err != nil {
			return nil, errors.Join(s.damaged(err), file.Close())
		}
		s.plain, s.packer = unzip, unzip
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasPrefix(magic[min(4, len(magic)):], []byte("1AY&SY")):
		s.plain = bzip2.NewReader(raw)
		s.packer = io.NopCloser(nil)
	case bytes.HasPrefix(magic, []byte("\xfd7zXZ\x00")):
		if s.plain, err = xz.NewReader(raw); err != nil {
			return nil, errors.Join(s.damaged(err), file.Close())
		}
		s.packer = io.NopCloser(nil)
	case header.Decode(magic) == nil:
		// With no goroutines of its own, the decoder reads the file only inside our Read.
		unzip, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(zstdWindow))
		if err != nil {
			return nil, errors.Join(s.damaged(err), file.Close())
		}
		s.plain, s.packer = unzip, unzip.IOReadCloser()
	}
	return s, nil
}

// Read repeats an error, so that one which a look ahead has met is not lost.
func (s *stream) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.read(p)
	}
	return n, s.err
}

func (s *stream) read(p []byte) (int, error) {
	n, err := s.plain.Read(p)
	s.size += int64(n)
	switch {
	case s.size > maxSize:
		return 0, inFile(s.name, refuse("Split it.", "the file is larger than the limit of %d GiB", maxSize>>30))
	case s.size > expandedSize(s.file.size):
		return 0, inFile(s.name, errExpansion())
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case s.packer != nil:
		return n, s.damaged(err)
	}
	return n, inFile(s.name, err)
}

// expandedSize is the most that so many compressed bytes may grow to.
func expandedSize(compressed int64) int64 { return maxLine + maxExpansion*compressed }

func errExpansion() error {
	return refuse("If it is sound, store it without compression.", "the file expands past the limit of %d times its size", maxExpansion)
}

func (s *stream) damaged(err error) error {
	return inFile(s.name, refuse("Copy or write the file again.", "the compressed stream is cut off or damaged: %w", err))
}

func (s *stream) Close() error {
	if s.packer != nil {
		_ = s.packer.Close() // It only repeats what Read has reported.
	}
	return s.file.Close()
}
