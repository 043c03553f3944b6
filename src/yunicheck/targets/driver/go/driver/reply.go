package driver

import (
	"runtime"
	"time"

	deadlock "github.com/sasha-s/go-deadlock"
)

// crash is one that the driver survives. targets/driver/stacks.py reads it.
type crash struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Stacks string `json:"stacks"`
}

func stackDump(all bool) string {
	for size := 1 << 16; ; size *= 4 {
		dump := make([]byte, size)
		if used := runtime.Stack(dump, all); used < size {
			return string(dump[:used])
		}
	}
}

// writeReply answers one request. targets/core/wire.py has the shape.
func (s *session) writeReply(out *encoder) {
	s.writeProgress(out)
	s.writeProblem(out, s.stuck())
}

func (s *session) writeProgress(out *encoder) {
	s.outside.takeEvents(out)
	out.isLast = s.refusal != ""
	out.number("events", int64(len(s.outside.events)))
	out.time("now_ms", time.Now())
	out.flag("waiting", s.rm.waiting || s.rm.blocked > 0)
	out.text("refusal", withoutAddresses(s.refusal))
	s.writeMessages(out)
	s.writeState(out)
	s.writePaused(out)
	// With a goroutine paused, the RM is not the only reason for which a lock may be held.
	if s.rm.waiting && s.rm.blocked == 0 && len(s.pauses.stopped) == 0 && len(deadlock.Holds) > 0 {
		s.writeLocks(out)
	}
}

func (s *session) writeProblem(out *encoder, stuck bool) {
	problem := dpanic
	if problem == nil && stuck {
		problem = &crash{Kind: "deadlock", Stacks: stackDump(true)}
		writeHolds(out, "holds", deadlock.Holds)
		writeHolds(out, "waits", deadlock.Waiters)
	}
	if problem != nil {
		out.isLast = true
		out.json("crash", problem)
	}
}

func (s *session) writeMessages(out *encoder) {
	writeItems(out, "messages", s.rm.messages, func(m message) {
		out.text("kind", m.kind)
		out.text("app", m.app)
		out.text("key", m.key)
		out.text("node", m.node)
		out.text("reason", m.reason)
		out.text("text", m.text)
	})
	s.forgetMessages()
}

func (s *session) forgetMessages() { s.rm.messages = s.rm.messages[:0] }
