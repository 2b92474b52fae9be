package format

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/parallel"
)

// part is a stretch of a file. It hands each of its rows to emit, and stops at the first error.
type part func(emit func(*row) error) error

// table returns a file's next part, or nil at its end. The part may keep its bytes in buf.
// Calls come one at a time, but the parts that they return run side by side.
type table func(buf *[]byte) (part, error)

// onePart is the table of a form that cannot be cut up.
func onePart(whole part) table {
	return func(*[]byte) (part, error) {
		next := whole
		whole = nil
		return next, nil
	}
}

// inOrder hands every row to emit, on one core.
func (next table) inOrder(emit func(*row) error) error {
	var buf []byte
	for {
		part, err := next(&buf)
		if err != nil || part == nil {
			return err
		}
		if err := part(emit); err != nil {
			return err
		}
	}
}

// sink takes one worker's rows. flush follows each part; parts end in no fixed order.
type sink interface {
	add(*row) error
	flush()
}

// scan reads a table on all cores, and returns the error that comes first in the file.
func scan(next table, newSink func() sink) error {
	s := scanner{next: next}
	parallel.For(runtime.GOMAXPROCS(0), func(int) {
		var buf []byte
		rows := newSink()
		for part, number := s.take(&buf); part != nil; part, number = s.take(&buf) {
			err := part(rows.add)
			rows.flush()
			if err != nil {
				s.fail(number, err)
			}
		}
	})
	return s.err
}

type scanner struct {
	mu       sync.Mutex
	next     table
	taken    int
	err      error
	failedAt int
}

func (s *scanner) take(buf *[]byte) (part, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return nil, 0
	}
	s.taken++
	part, err := s.next(buf)
	if err != nil {
		s.err, s.failedAt = err, s.taken
		return nil, 0
	}
	return part, s.taken
}

func (s *scanner) fail(number int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil || number < s.failedAt {
		s.err, s.failedAt = err, number
	}
}

// lined is an item and the line that it was read from.
type lined[T any] struct {
	item T
	line int
}

// collect converts every row of a table, and returns the results in file order.
func collect[T any](next table, convert func(*row) (T, error)) ([]lined[T], error) {
	var mu sync.Mutex
	var batches [][]lined[T]
	keep := func(batch []lined[T]) {
		mu.Lock()
		defer mu.Unlock()
		batches = append(batches, batch)
	}
	if err := scan(next, func() sink { return &collector[T]{convert: convert, keep: keep} }); err != nil {
		return nil, err
	}
	slices.SortStableFunc(batches, func(a, b []lined[T]) int { return cmp.Compare(a[0].line, b[0].line) })
	return slices.Concat(batches...), nil
}

// batchItems is how many items a collector makes room for at a time.
const batchItems = 512

type collector[T any] struct {
	convert func(*row) (T, error)
	keep    func([]lined[T])
	batch   []lined[T]
}

func (c *collector[T]) add(r *row) error {
	item, err := c.convert(r)
	if len(c.batch) == cap(c.batch) {
		c.flush()
		c.batch = make([]lined[T], 0, batchItems)
	}
	c.batch = append(c.batch, lined[T]{item, r.line})
	return err
}

func (c *collector[T]) flush() {
	if len(c.batch) > 0 {
		c.keep(c.batch)
		c.batch = c.batch[len(c.batch):]
	}
}
