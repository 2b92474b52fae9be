package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	largeInput = 16 << 20
	// tightGCPercent keeps the peak near what is live. A run holds no pointers, so collections are cheap.
	tightGCPercent = 15
)

// inputSize adds up the sizes of files. A pipe, whose size is unknown, counts as large.
func inputSize(paths []string) (total int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			total += info.Size()
		} else if path != "" {
			total += 16 * largeInput
		}
	}
	return total
}

// tuneGC suits the garbage collector to reading files, if they are large. At first nearly all of the heap
// is live, so it waits for the heap to grow. From then on it runs often, to keep the peak low.
func tuneGC(paths []string) (restore func()) {
	size := inputSize(paths)
	if size < largeInput {
		return func() {}
	}
	const latest = 220 << 20
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(limit, latest, 3*size))
	stopWaiting := sync.OnceFunc(func() {
		debug.SetGCPercent(tightGCPercent)
		debug.SetMemoryLimit(limit)
	})
	runtime.AddCleanup(new(*int), func(stop func()) { stop() }, stopWaiting) // Runs after the first collection.
	return func() {
		stopWaiting()
		debug.SetGCPercent(percent)
	}
}

// keepGCTight is for work on large files that allocates little beside them. It may use what reading has
// left free, and then keeps the peak near what is live.
func keepGCTight(paths []string) {
	if inputSize(paths) < largeInput {
		return
	}
	var heap runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap)
	debug.SetGCPercent(max(tightGCPercent, int(100*(heap.HeapIdle-heap.HeapReleased)/heap.HeapInuse)))
}
