// Package deadlock stands in for github.com/sasha-s/go-deadlock, which all of YuniKorn's locks wrap.
// The locks are the real ones of package sync; this only notes who holds and who waits. Under the race detector,
// it makes goroutines give way instead.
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

// Mutex stands for a sync.Mutex.
type Mutex struct{ real sync.Mutex }

//go:noinline
func (m *Mutex) Lock() { take(unsafe.Pointer(m), true, m.real.TryLock, m.real.Lock) }

//go:noinline
func (m *Mutex) TryLock() bool { return tried(unsafe.Pointer(m), true, m.real.TryLock()) }

func (m *Mutex) Unlock() { release(unsafe.Pointer(m), m.real.Unlock) }

// RWMutex stands for a sync.RWMutex.
type RWMutex struct{ real sync.RWMutex }

//go:noinline
func (m *RWMutex) Lock() { take(unsafe.Pointer(m), true, m.real.TryLock, m.real.Lock) }

//go:noinline
func (m *RWMutex) TryLock() bool { return tried(unsafe.Pointer(m), true, m.real.TryLock()) }

func (m *RWMutex) Unlock() { release(unsafe.Pointer(m), m.real.Unlock) }

//go:noinline
func (m *RWMutex) RLock() { take(unsafe.Pointer(m), false, m.real.TryRLock, m.real.RLock) }

//go:noinline
func (m *RWMutex) TryRLock() bool { return tried(unsafe.Pointer(m), false, m.real.TryRLock()) }

func (m *RWMutex) RUnlock() { release(unsafe.Pointer(m), m.real.RUnlock) }
