package deadlock

import (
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

// IsWaiting tells whether a goroutine is blocked on a lock.
func IsWaiting(goroutine uint64) bool {
	return slices.ContainsFunc(Waiters, func(waiter Hold) bool { return waiter.Goroutine == goroutine })
}
