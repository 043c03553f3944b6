// Package deadlock stands in for github.com/sasha-s/go-deadlock, which all of YuniKorn's locks wrap.
// The locks are the real ones of package sync; this only notes who holds and who waits.
//
// The driver runs on one thread that is never preempted, so the notes need no lock of their own.
package deadlock

import (
	"io"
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

// Mutex is a sync.Mutex that takes notes.
type Mutex struct{ real sync.Mutex }

//go:noinline
func (m *Mutex) Lock() {
	hold := approach(unsafe.Pointer(m), true)
	if !m.real.TryLock() {
		wait(hold, m.real.Lock)
	}
	Holds = append(Holds, hold)
}

//go:noinline
func (m *Mutex) TryLock() bool { return tried(unsafe.Pointer(m), true, m.real.TryLock()) }

func (m *Mutex) Unlock() {
	released(unsafe.Pointer(m))
	m.real.Unlock()
}

// RWMutex is a sync.RWMutex that takes notes.
type RWMutex struct{ real sync.RWMutex }

//go:noinline
func (m *RWMutex) Lock() {
	hold := approach(unsafe.Pointer(m), true)
	if !m.real.TryLock() {
		wait(hold, m.real.Lock)
	}
	Holds = append(Holds, hold)
}

//go:noinline
func (m *RWMutex) TryLock() bool { return tried(unsafe.Pointer(m), true, m.real.TryLock()) }

func (m *RWMutex) Unlock() {
	released(unsafe.Pointer(m))
	m.real.Unlock()
}

//go:noinline
func (m *RWMutex) RLock() {
	hold := approach(unsafe.Pointer(m), false)
	if !m.real.TryRLock() {
		wait(hold, m.real.RLock)
	}
	Holds = append(Holds, hold)
}

//go:noinline
func (m *RWMutex) TryRLock() bool { return tried(unsafe.Pointer(m), false, m.real.TryRLock()) }

func (m *RWMutex) RUnlock() {
	released(unsafe.Pointer(m))
	m.real.RUnlock()
}
