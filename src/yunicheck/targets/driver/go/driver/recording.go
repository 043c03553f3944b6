package driver

import (
	"os"
	"syscall"
	"time"
)

// recording feeds the core requests that were all parsed beforehand, and takes no snapshots.
// It measures the core alone, and tells the CPU seconds that the core used.
type recording struct {
	requests []*request
	began    time.Duration
	session  sequence
	unread   encoder
}

func newRecording() *recording {
	r := &recording{}
	for line, err := input.ReadBytes('\n'); err == nil; line, err = input.ReadBytes('\n') {
		r.requests = append(r.requests, parseRequest(line))
	}
	r.began = cpuTime()
	return r
}

func (r *recording) next() *request {
	for len(r.requests) > 0 {
		next := r.requests[0]
		r.requests[0], r.requests = nil, r.requests[1:]
		if next.Op != "look" {
			return next
		}
		r.unread = encoder{bytes: r.unread.bytes[:0], scratch: r.unread.scratch}
		r.session.writeOutside(&r.unread, next)
	}
	tell((cpuTime() - r.began).Seconds())
	os.Exit(0)
	return nil
}

func (r *recording) answer(s sequence) {
	r.session = s
	s.forgetMessages()
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
