package driver

import (
	"errors"
	"slices"
	"time"
)

var (
	errBound    = errors.New("the pod is already assigned to a node")
	errInjected = errors.New("the API server failed")
)

// binds is the API server's side of binding, which can be slow or fail.
type binds struct {
	// goOn is nil unless binds are held.
	goOn    chan struct{}
	waiting []string
	// failing has the pods whose next bind fails, and failed when each last did.
	failing     map[string]bool
	failed      map[string]time.Time
	lastFailure time.Time
}

func (b *binds) hold() {
	if b.goOn == nil {
		b.goOn = make(chan struct{})
	}
}

func (b *binds) resume() {
	if b.goOn != nil {
		close(b.goOn)
		b.goOn = nil
	}
}

func (b *binds) attempt(pod string, bind func() error) error {
	if b.goOn != nil {
		b.waiting = append(b.waiting, pod)
		<-b.goOn
		at := slices.Index(b.waiting, pod)
		b.waiting = slices.Delete(b.waiting, at, at+1)
	}
	err := errInjected
	if !b.failing[pod] {
		err = bind()
	}
	delete(b.failing, pod)
	if err != nil {
		b.failed[pod], b.lastFailure = time.Now(), time.Now()
	}
	return err
}
