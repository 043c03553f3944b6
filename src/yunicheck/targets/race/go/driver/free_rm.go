package driver

import (
	"runtime"

	"github.com/apache/yunikorn-core/pkg/mock"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

// freeRM takes the core's callbacks on the core's goroutines, and shares no lock between them.
type freeRM struct {
	// The core's own mock answers any callback that the interface gains.
	mock.ResourceManagerCallback
	answers
	// The keys of these two are fixed before the core starts.
	refused map[placement]*bool
	// asked has the releases that the steps confirm. Each flag orders the core's request before its
	// confirmation, and before nothing else, as in production.
	asked map[releaseFor]*bool
	// placed belongs to the RM proxy's goroutine.
	placed int
}

type releaseFor struct {
	key    string
	reason si.TerminationType
}

func newFreeRM(steps []*request) *freeRM {
	rm := &freeRM{refused: map[placement]*bool{}, asked: map[releaseFor]*bool{}, answers: answers{goOn: make(chan struct{})}}
	for _, r := range steps {
		switch r.Op {
		case "refuse":
			rm.refused[placement{r.Key, r.Node}] = new(bool)
		case "release":
			rm.asked[releaseFor{r.Key, terminations[r.Reason]}] = new(bool)
		}
	}
	return rm
}

// The flags are hidden from the detector. One thread that is never preempted makes that safe.
//
//go:norace
func setFlag(flag *bool, value bool) { *flag = value }

//go:norace
func isSet(flag *bool) bool { return flag != nil && *flag }

func (rm *freeRM) refuse(r *request) {
	// To ask where a blocker is would order the goroutines, so such a refusal never holds here.
	if r.While == "" {
		setFlag(rm.refused[placement{r.Key, r.Node}], !r.Lifted)
	}
}

// wasAsked tells whether the core has asked for this release. No RM confirms one that it has not.
func (rm *freeRM) wasAsked(release *request) bool {
	asked := rm.asked[releaseFor{release.Key, terminations[release.Reason]}]
	if !isSet(asked) {
		unordered(runtime.YunicheckSettle)
	}
	if !isSet(asked) {
		return false
	}
	runtime.RaceAcquire(pointer(asked))
	setFlag(asked, false)
	return true
}

func (rm *freeRM) UpdateAllocation(response *si.AllocationResponse) error {
	rm.placed += len(response.New)
	for _, released := range response.Released {
		if asked := rm.asked[releaseFor{released.AllocationKey, released.TerminationType}]; asked != nil {
			runtime.RaceRelease(pointer(asked))
			setFlag(asked, true)
		}
	}
	return rm.returnWhenAllowed()
}

func (rm *freeRM) UpdateApplication(*si.ApplicationResponse) error { return rm.returnWhenAllowed() }

func (rm *freeRM) UpdateNode(*si.NodeResponse) error { return rm.returnWhenAllowed() }

func (rm *freeRM) Predicates(args *si.PredicatesArgs) error {
	if isSet(rm.refused[placement{args.AllocationKey, args.NodeID}]) {
		return errRefused
	}
	return nil
}

func (rm *freeRM) PreemptionPredicates(args *si.PreemptionPredicatesArgs) *si.PreemptionPredicatesResponse {
	refused := isSet(rm.refused[placement{args.AllocationKey, args.NodeID}])
	return &si.PreemptionPredicatesResponse{Success: !refused, Index: args.StartIndex}
}
