// Package deadlock stands in for github.com/sasha-s/go-deadlock, which all of YuniKorn's locks wrap.
// The locks are the real ones of package sync; this only notes who holds and who waits.
//
// The driver runs on one thread that is never preempted, so the notes need no lock of their own.
package deadlock

import (
	"io"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// Opts has the settings that YuniKorn assigns. None has any effect.
var Opts struct {
	Disable                   bool
	DisableLockOrderDetection bool
	DeadlockTimeout           time.Duration
	OnPotentialDeadlock       func()
	MaxMapSize                int
	PrintAllCurrentGoroutines bool
	LogBuf                    io.Writer
}

// Hold is one goroutine's hold on one lock.
type Hold struct {
	Lock      unsafe.Pointer
	Goroutine uint64
	Write     bool
	Callers   [4]uintptr
}

var (
	// Tracing turns on Holds. It is slow, and is needed only while the RM withholds its answers.
	Tracing bool
	// Holds lists the locks taken while Tracing and not yet released.
	Holds []Hold
	// Waiters lists the goroutines that are blocked on a lock.
	Waiters []uint64
)

func wait(lock func()) {
	self := runtime.YunicheckGoroutine()
	Waiters = append(Waiters, self)
	lock()
	Waiters = slices.DeleteFunc(Waiters, func(waiter uint64) bool { return waiter == self })
}

func taken(lock unsafe.Pointer, write bool) {
	hold := Hold{Lock: lock, Goroutine: runtime.YunicheckGoroutine(), Write: write}
	runtime.Callers(3, hold.Callers[:])
	Holds = append(Holds, hold)
}

func released(lock unsafe.Pointer) {
	self := runtime.YunicheckGoroutine()
	at := slices.IndexFunc(Holds, func(hold Hold) bool { return hold.Lock == lock && hold.Goroutine == self })
	if at < 0 {
		// Go lets one goroutine release what another took.
		at = slices.IndexFunc(Holds, func(hold Hold) bool { return hold.Lock == lock })
	}
	if at >= 0 {
		Holds = slices.Delete(Holds, at, at+1)
	}
}

// Mutex is a sync.Mutex that takes notes.
type Mutex struct{ real sync.Mutex }

func (m *Mutex) Lock() {
	if !m.real.TryLock() {
		wait(m.real.Lock)
	}
	if Tracing {
		taken(unsafe.Pointer(m), true)
	}
}

func (m *Mutex) TryLock() bool {
	got := m.real.TryLock()
	if got && Tracing {
		taken(unsafe.Pointer(m), true)
	}
	return got
}

func (m *Mutex) Unlock() {
	if len(Holds) > 0 {
		released(unsafe.Pointer(m))
	}
	m.real.Unlock()
}

// RWMutex is a sync.RWMutex that takes notes.
type RWMutex struct{ real sync.RWMutex }

func (m *RWMutex) Lock() {
	if !m.real.TryLock() {
		wait(m.real.Lock)
	}
	if Tracing {
		taken(unsafe.Pointer(m), true)
	}
}

func (m *RWMutex) TryLock() bool {
	got := m.real.TryLock()
	if got && Tracing {
		taken(unsafe.Pointer(m), true)
	}
	return got
}

func (m *RWMutex) Unlock() {
	if len(Holds) > 0 {
		released(unsafe.Pointer(m))
	}
	m.real.Unlock()
}

func (m *RWMutex) RLock() {
	if !m.real.TryRLock() {
		wait(m.real.RLock)
	}
	if Tracing {
		taken(unsafe.Pointer(m), false)
	}
}

func (m *RWMutex) TryRLock() bool {
	got := m.real.TryRLock()
	if got && Tracing {
		taken(unsafe.Pointer(m), false)
	}
	return got
}

func (m *RWMutex) RUnlock() {
	if len(Holds) > 0 {
		released(unsafe.Pointer(m))
	}
	m.real.RUnlock()
}
