//go:build !race

package deadlock

import (
	"runtime"
	"slices"
	"unsafe"
)

//go:noinline
func take(lock unsafe.Pointer, write bool, try func() bool, wait func()) {
	wanted := wish(lock, write)
	for _, outer := range Holds {
		if outer.Goroutine == wanted.Goroutine {
			nest(outer, wanted)
		}
	}
	if Before != nil {
		Before(wanted)
	}
	if !try() {
		Waiters = append(Waiters, wanted)
		wait()
		Waiters = slices.DeleteFunc(Waiters, func(waiter Hold) bool { return waiter == wanted })
	}
	Holds = append(Holds, wanted)
}

// tried notes no nesting, since a try never waits.
//
//go:noinline
func tried(lock unsafe.Pointer, write, got bool) bool {
	if got {
		Holds = append(Holds, wish(lock, write))
	}
	return got
}

// wish must be called from take or tried, and they from a lock's method, none of them inlined.
//
//go:noinline
func wish(lock unsafe.Pointer, write bool) Hold {
	var callers [4]uintptr
	runtime.YunicheckCallers(callers[:])
	site := sites[callers[3]]
	if site == nil {
		frame, _ := runtime.CallersFrames([]uintptr{callers[3]}).Next()
		site = &Site{Function: frame.Function, number: len(sites)}
		sites[callers[3]] = site
	}
	return Hold{lock, runtime.YunicheckGoroutine(), write, site}
}

func nest(outer, inner Hold) {
	const otherLock, sameLock = 1, 2
	var way uint8 = otherLock
	if outer.Lock == inner.Lock {
		way = sameLock
	}
	site, number := inner.Site, outer.Site.number
	if missing := number + 1 - len(site.nested); missing > 0 {
		site.nested = append(site.nested, make([]uint8, missing)...)
	}
	if site.nested[number]&way == 0 {
		site.nested[number] |= way
		Nestings = append(Nestings, Nesting{outer, inner})
	}
}

func release(lock unsafe.Pointer, unlock func()) {
	self, found := runtime.YunicheckGoroutine(), -1
	for at := len(Holds) - 1; at >= 0; at-- {
		if Holds[at].Lock == lock {
			// Go lets one goroutine release what another took, so its own hold is only the first choice.
			if found = at; Holds[at].Goroutine == self {
				break
			}
		}
	}
	if found >= 0 {
		Holds = append(Holds[:found], Holds[found+1:]...)
	}
	unlock()
}
