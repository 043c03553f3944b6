// Package deadlock stands in for github.com/sasha-s/go-deadlock under the race detector.
//
// The detector misses a race if a lock happens to pass between the two accesses, as one does when goroutines
// take turns at whole operations. So these plain locks often give way, which orders nothing in its eyes.
//
// There is one thread, never preempted, so the variables need no lock. Only go:norace functions touch them.
package deadlock

import (
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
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

var (
	yieldOneIn = 1 << 30
	waiters    int
)

// YieldOneIn sets how often a goroutine gives way, before taking a lock and after releasing one.
//
//go:norace
func YieldOneIn(odds int) { yieldOneIn = odds }

// Waiters counts the goroutines that are blocked on a lock.
//
//go:norace
func Waiters() int { return waiters }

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
func take(lock func()) {
	perhapsGiveWay()
	waiters++
	lock()
	waiters--
}

// Mutex is a sync.Mutex that gives way.
type Mutex struct{ sync.Mutex }

func (m *Mutex) Lock()   { take(m.Mutex.Lock) }
func (m *Mutex) Unlock() { m.Mutex.Unlock(); perhapsGiveWay() }

// RWMutex is a sync.RWMutex that gives way.
type RWMutex struct{ sync.RWMutex }

func (m *RWMutex) Lock()    { take(m.RWMutex.Lock) }
func (m *RWMutex) RLock()   { take(m.RWMutex.RLock) }
func (m *RWMutex) Unlock()  { m.RWMutex.Unlock(); perhapsGiveWay() }
func (m *RWMutex) RUnlock() { m.RWMutex.RUnlock(); perhapsGiveWay() }
