package driver

import (
	"fmt"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// podEvent is scenario/cluster.py's.
type podEvent struct {
	Key    string `json:"key"`
	Type   string `json:"type"`
	Reason string `json:"reason"`
	Action string `json:"action"`
	Note   string `json:"note"`
}

// recorder takes the events that the shim posts on pods. One that comes again only adds to a count in Kubernetes.
type recorder struct {
	seen   map[podEvent]bool
	untold []podEvent
}

func (r *recorder) Eventf(regarding, _ runtime.Object, kind, reason, action, note string, args ...any) {
	if pod, isPod := regarding.(*v1.Pod); isPod && pod != nil {
		if event := (podEvent{keyOf(pod), kind, reason, action, fmt.Sprintf(note, args...)}); !r.seen[event] {
			r.seen[event], r.untold = true, append(r.untold, event)
		}
	}
}

func (r *recorder) write(out *encoder) {
	if r.untold != nil {
		writeJSON(out, "posted", r.untold)
		r.untold = nil
	}
}
