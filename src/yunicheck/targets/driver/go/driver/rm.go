package driver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/apache/yunikorn-core/pkg/mock"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

type message struct{ kind, app, key, node, reason, text string }

type placement struct{ key, node string }

var (
	errRefused = errors.New("refused by the resource manager")
	errFailed  = errors.New("the resource manager failed")
)

// unordered does our own signalling. Under the race detector, it is replaced by one that hides that.
var unordered = func(signal func()) { signal() }

// answers holds up the core's callbacks, or makes the next one fail. It is hidden from the race detector, which
// one thread that is never preempted makes safe.
type answers struct {
	// waiting is true while a callback is unanswered.
	holding, failing, waiting bool
	goOn                      chan struct{}
}

//go:norace
func (a *answers) obey(op string) {
	switch op {
	case "hold-rm":
		a.holding = true
	case "fail-rm":
		a.failing = true
	case "resume-rm":
		a.holding = false
		fallthrough
	case "answer-rm":
		if a.waiting {
			a.waiting = false
			unordered(func() { a.goOn <- struct{}{} })
		}
	}
}

//go:norace
func (a *answers) returnWhenAllowed() error {
	if a.holding {
		a.waiting = true
		unordered(func() { <-a.goOn })
	}
	if a.failing {
		a.failing = false
		return errFailed
	}
	return nil
}

// resourceManager takes the core's callbacks.
type resourceManager struct {
	// The core's own mock answers any callback that the interface gains.
	mock.ResourceManagerCallback
	answers
	messages []message
	refused  map[placement]bool
	// blockers has the keys that refuse a placement for as long as isOn finds them on its node.
	blockers  map[placement][]string
	isOn      func(placement) bool
	published []*si.EventRecord
	// blocked counts the callbacks from which a real shim has not returned.
	blocked int
}

func newResourceManager() *resourceManager {
	return &resourceManager{refused: map[placement]bool{}, blockers: map[placement][]string{}, answers: answers{goOn: make(chan struct{})}}
}

func (rm *resourceManager) hear(m message) {
	m.text = withoutAddresses(m.text)
	rm.messages = append(rm.messages, m)
}

func (rm *resourceManager) hearReload(err error) {
	if err != nil {
		rm.hear(message{kind: "reload-rejected", text: err.Error()})
	} else {
		rm.hear(message{kind: "reloaded"})
	}
}

func (rm *resourceManager) UpdateAllocation(response *si.AllocationResponse) error {
	for _, placed := range response.New {
		rm.hear(message{kind: "placed", app: placed.ApplicationID, key: placed.AllocationKey, node: placed.NodeID})
	}
	for _, released := range response.Released {
		rm.hear(message{kind: "released", app: released.ApplicationID, key: released.AllocationKey, reason: reasonOf(released), text: released.Message})
	}
	for _, rejected := range response.RejectedAllocations {
		rm.hear(message{kind: "ask-rejected", app: rejected.ApplicationID, key: rejected.AllocationKey, text: rejected.Reason})
	}
	return rm.returnWhenAllowed()
}

func reasonOf(release *si.AllocationRelease) string {
	return cmp.Or(nameIn(terminations, release.TerminationType), release.TerminationType.String())
}

func nameIn[V comparable](values map[string]V, wanted V) string {
	for name, value := range values {
		if value == wanted {
			return name
		}
	}
	return ""
}

func (rm *resourceManager) UpdateApplication(response *si.ApplicationResponse) error {
	for _, app := range response.Accepted {
		rm.hear(message{kind: "app-accepted", app: app.ApplicationID})
	}
	for _, app := range response.Rejected {
		rm.hear(message{kind: "app-rejected", app: app.ApplicationID, text: app.Reason})
	}
	for _, app := range response.Updated {
		rm.hear(message{kind: "app-state", app: app.ApplicationID, reason: app.State})
	}
	return rm.returnWhenAllowed()
}

func (rm *resourceManager) UpdateNode(response *si.NodeResponse) error {
	for _, node := range response.Accepted {
		rm.hear(message{kind: "node-accepted", node: node.NodeID})
	}
	for _, node := range response.Rejected {
		rm.hear(message{kind: "node-rejected", node: node.NodeID, text: node.Reason})
	}
	return rm.returnWhenAllowed()
}

func (rm *resourceManager) refuse(pair placement, blocker string, lifted bool) {
	if lifted {
		delete(rm.refused, pair)
		delete(rm.blockers, pair)
	} else if blocker == "" {
		rm.refused[pair] = true
	} else {
		rm.blockers[pair] = append(rm.blockers[pair], blocker)
	}
}

// allows tells whether the predicates pass once some keys are gone.
func (rm *resourceManager) allows(pair placement, gone []string) bool {
	return !rm.refused[pair] && !slices.ContainsFunc(rm.blockers[pair], func(blocker string) bool {
		return rm.isOn(placement{blocker, pair.node}) && !slices.Contains(gone, blocker)
	})
}

func (rm *resourceManager) Predicates(args *si.PredicatesArgs) error {
	if !rm.allows(placement{args.AllocationKey, args.NodeID}, nil) {
		return errRefused
	}
	return nil
}

// PreemptionPredicates names the last victim that has to go, as the shim does.
func (rm *resourceManager) PreemptionPredicates(args *si.PreemptionPredicatesArgs) *si.PreemptionPredicatesResponse {
	for last := max(int(args.StartIndex), 0); last < len(args.PreemptAllocationKeys); last++ {
		if rm.allows(placement{args.AllocationKey, args.NodeID}, args.PreemptAllocationKeys[:last+1]) {
			return &si.PreemptionPredicatesResponse{Success: true, Index: int32(last)}
		}
	}
	return &si.PreemptionPredicatesResponse{Index: -1}
}

var autoscaling = map[si.UpdateContainerSchedulingStateRequest_SchedulingState]string{
	si.UpdateContainerSchedulingStateRequest_FAILED:  "outstanding",
	si.UpdateContainerSchedulingStateRequest_SKIPPED: "withdrawn",
}

func (rm *resourceManager) UpdateContainerSchedulingState(request *si.UpdateContainerSchedulingStateRequest) {
	if kind, known := autoscaling[request.State]; known {
		rm.hear(message{kind: kind, app: request.ApplicationID, key: request.AllocationKey})
	}
}

func (rm *resourceManager) SendEvent(events []*si.EventRecord) {
	rm.published = append(rm.published, events...)
}
