//go:build prefilter

package driver

import "github.com/apache/yunikorn-scheduler-interface/lib/go/si"

// PreFilterPredicates notes the nodes that the shim rules out, since Predicates is then never asked about them.
func (t *tap) PreFilterPredicates(args *si.PreFilterPredicatesArgs) *si.PreFilterPredicatesResponse {
	defer t.enter()()
	response := t.ResourceManagerCallback.PreFilterPredicates(args)
	feasible := response.GetFeasibleNodes()
	for node := range t.nodes {
		if _, listed := feasible[node]; !response.GetSuccess() || (len(feasible) > 0 && !listed) {
			t.noteVerdict(placement{args.AllocationKey, node}, true)
		}
	}
	return response
}
