package deadlock

import (
	"runtime"
	"slices"
	"unsafe"
)

// Site is a place in the code that takes a lock.
type Site struct {
	Function string
	number   int
	// nested tells, for each site by number, how this one has been reached with that one's lock held.
	nested []uint8
}

// Hold is one goroutine's hold on one lock, or its wish for it.
type Hold struct {
	Lock      unsafe.Pointer
	Goroutine uint64
	Write     bool
	Site      *Site
}

// Nesting is a lock that was asked for by the holder of another, or of the same.
type Nesting struct{ Outer, Inner Hold }

var (
	// Holds lists the locks taken and not yet released.
	Holds []Hold
	// Waiters lists the goroutines that are blocked on a lock, each with what it wants.
	Waiters []Hold
	// Nestings gains each pair of sites once, until ForgetNestings.
	Nestings []Nesting
	// Before runs ahead of every lock, if it is set. It may block.
	Before func(Hold)

	sites = map[uintptr]*Site{}
)

// ForgetNestings makes every pair of sites new again.
func ForgetNestings() {
	Nestings = nil
	for _, site := range sites {
		clear(site.nested)
	}
}

// DropNestings makes those that nobody has taken from Nestings new again.
func DropNestings() {
	for _, each := range Nestings {
		each.Inner.Site.nested[each.Outer.Site.number] = 0
	}
	Nestings = nil
}

// wish must be called from approach or tried, and they from a lock's method, none of them inlined.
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

//go:noinline
func approach(lock unsafe.Pointer, write bool) Hold {
	inner := wish(lock, write)
	for _, outer := range Holds {
		if outer.Goroutine == inner.Goroutine {
			nest(outer, inner)
		}
	}
	if Before != nil {
		Before(inner)
	}
	return inner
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

func wait(wanted Hold, lock func()) {
	Waiters = append(Waiters, wanted)
	lock()
	Waiters = slices.DeleteFunc(Waiters, func(waiter Hold) bool { return waiter == wanted })
}

// IsWaiting tells whether a goroutine is blocked on a lock.
func IsWaiting(goroutine uint64) bool {
	return slices.ContainsFunc(Waiters, func(waiter Hold) bool { return waiter.Goroutine == goroutine })
}

func released(lock unsafe.Pointer) {
	self, found := runtime.YunicheckGoroutine(), -1
	for at := len(Holds) - 1; at >= 0; at-- {
		if Holds[at].Lock == lock {
			// Go lets one goroutine release what another took, so its own hold is only the first choice.
			if found = at; Holds[at].Goroutine == self {
				break
			}
		}
	}
	if found == len(Holds)-1 && found >= 0 {
		Holds = Holds[:found]
	} else if found >= 0 {
		Holds = slices.Delete(Holds, found, found+1)
	}
}
