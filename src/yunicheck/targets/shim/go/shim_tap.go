package driver

import (
	"slices"
	"time"

	"github.com/apache/yunikorn-scheduler-interface/lib/go/api"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

// tap passes the core's callbacks on to the shim, once rm has noted them and is no longer held.
// A callback that we do not know goes straight to the shim.
type tap struct {
	api.ResourceManagerCallback
	rm *resourceManager
	// nodes has every node that the shim has told the core of.
	nodes map[string]bool
	// released has the reason for each release that the core asked for, and reported what it last said for autoscaling.
	released, reported map[string]string
	// failed has the applications that it rejected or failed.
	failed map[string]bool
	// preemptions has the shim's last answer for each pod and node.
	preemptions map[string]preemptionAnswer
	// returned counts the callbacks that are over.
	returned int
}

type preemptionAnswer struct {
	placement
	offered []string
	// taken counts the victims that have to go. It is 0 for a refusal.
	taken int64
	at    time.Time
}

func newTap(rm *resourceManager) *tap {
	return &tap{
		rm: rm, nodes: map[string]bool{}, released: map[string]string{}, reported: map[string]string{},
		failed: map[string]bool{}, preemptions: map[string]preemptionAnswer{},
	}
}

// enter counts a callback as unanswered until its result is called.
func (t *tap) enter() (leave func()) {
	t.rm.blocked++
	return func() {
		t.rm.blocked--
		t.returned++
	}
}

// GetStateDump is not part of the callback's interface, so embedding does not pass it on.
func (t *tap) GetStateDump() (string, error) {
	return t.ResourceManagerCallback.(api.StateDumpPlugin).GetStateDump()
}

func (t *tap) UpdateAllocation(response *si.AllocationResponse) error {
	_ = t.rm.UpdateAllocation(response)
	for _, release := range response.Released {
		if reason := reasonOf(release); reason == "timeout" || reason == "preempted" || reason == "replaced" {
			t.released[release.AllocationKey] = reason
		}
	}
	defer t.enter()()
	return t.ResourceManagerCallback.UpdateAllocation(response)
}

func (t *tap) UpdateApplication(response *si.ApplicationResponse) error {
	_ = t.rm.UpdateApplication(response)
	for _, app := range response.Rejected {
		t.failed[app.ApplicationID] = true
	}
	for _, app := range response.Updated {
		if app.State == "Failing" || app.State == "Failed" {
			t.failed[app.ApplicationID] = true
		}
	}
	defer t.enter()()
	return t.ResourceManagerCallback.UpdateApplication(response)
}

func (t *tap) UpdateNode(response *si.NodeResponse) error {
	_ = t.rm.UpdateNode(response)
	defer t.enter()()
	return t.ResourceManagerCallback.UpdateNode(response)
}

func (t *tap) UpdateContainerSchedulingState(request *si.UpdateContainerSchedulingStateRequest) {
	t.rm.UpdateContainerSchedulingState(request)
	t.reported[request.AllocationKey] = autoscaling[request.State]
	defer t.enter()()
	t.ResourceManagerCallback.UpdateContainerSchedulingState(request)
}

// SendEvent drops the core's events, which reach the shim only at an inspect.
func (t *tap) SendEvent([]*si.EventRecord) {}

func (t *tap) Predicates(args *si.PredicatesArgs) error {
	defer t.enter()()
	err := t.ResourceManagerCallback.Predicates(args)
	// A reservation is put to fewer predicates, so its passing undoes no refusal.
	if args.Allocate || err != nil {
		t.noteVerdict(placement{args.AllocationKey, args.NodeID}, err != nil)
	}
	return err
}

func (t *tap) PreemptionPredicates(args *si.PreemptionPredicatesArgs) *si.PreemptionPredicatesResponse {
	defer t.enter()()
	response := t.ResourceManagerCallback.PreemptionPredicates(args)
	answer := preemptionAnswer{placement: placement{args.AllocationKey, args.NodeID}, offered: slices.Clone(args.PreemptAllocationKeys), at: time.Now()}
	if response.GetSuccess() {
		answer.taken = int64(response.Index) + 1
	}
	t.preemptions[answer.key+" on "+answer.node] = answer
	// Wanting more victims than the core's arithmetic does is a refusal of those that it chose.
	t.noteVerdict(answer.placement, !response.GetSuccess() || response.Index > args.StartIndex)
	return response
}

func (t *tap) noteVerdict(pair placement, refused bool) {
	if refused {
		t.rm.refused[pair] = true
	} else {
		delete(t.rm.refused, pair)
	}
}
