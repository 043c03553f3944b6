// This file takes the place of stepped.go in the build with the race detector.
//
// The detector misses a race if a lock happens to pass between the two accesses, as one does when goroutines
// take turns at whole operations. So under it the locks often give way, which orders nothing in its eyes.
//
// There is one thread, never preempted, so the variables need no lock. Only go:norace functions touch them.

package deadlock

import (
	"math/rand/v2"
	"runtime"
	"unsafe"
)

var (
	yieldOneIn = 1 << 30
	waiters    int
)

// YieldOneIn sets how often a goroutine gives way, before taking a lock and after releasing one.
//
//go:norace
func YieldOneIn(odds int) { yieldOneIn = odds }

// Blocked counts the goroutines that are blocked on a lock.
//
//go:norace
func Blocked() int { return waiters }

// GiveWay lets the others run, mostly for a turn, and sometimes long enough for a whole operation.
func GiveWay() {
	for range 1 << rand.N(1+rand.N(7)) {
		runtime.Gosched()
	}
}

//go:norace
func perhapsGiveWay() {
	if rand.N(yieldOneIn) == 0 {
		GiveWay()
	}
}

//go:norace
func take(_ unsafe.Pointer, _ bool, _ func() bool, lock func()) {
	perhapsGiveWay()
	waiters++
	lock()
	waiters--
}

func tried(_ unsafe.Pointer, _, got bool) bool { return got }

func release(_ unsafe.Pointer, unlock func()) {
	unlock()
	perhapsGiveWay()
}
