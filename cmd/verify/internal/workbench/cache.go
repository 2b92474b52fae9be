package workbench

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cacheSize covers a few people's selections, and bounds what trying out settings can cost in memory.
const cacheSize = 12

// cache keeps the results of slow work. Callers that want the same result wait for one computation.
type cache[K comparable, V any] struct {
	results *lru.Cache[K, func() (V, error)]
}

func newCache[K comparable, V any]() *cache[K, V] {
	results, _ := lru.New[K, func() (V, error)](cacheSize) // only a size below 1 fails
	return &cache[K, V]{results}
}

func (c *cache[K, V]) forget(isOutdated func(K) bool) {
	for _, key := range c.results.Keys() {
		if isOutdated(key) {
			c.results.Remove(key)
		}
	}
}

// get keeps no error, since a service that was down may be up again.
func (c *cache[K, V]) get(key K, compute func() (V, error)) (V, error) {
	result, ok := c.results.Get(key)
	if !ok {
		result = sync.OnceValues(compute)
		if rival, ok, _ := c.results.PeekOrAdd(key, result); ok {
			result = rival
		}
	}
	value, err := result()
	if err != nil {
		c.results.Remove(key)
	}
	return value, err
}
