//go:build quotaloop

package driver

import (
	_ "unsafe" // for go:linkname

	"github.com/apache/yunikorn-core/pkg/scheduler"
)

// This core starts quota preemption from a loop of its own, which manual scheduling leaves off.
//
//go:linkname triggerQuotaPreemption github.com/apache/yunikorn-core/pkg/scheduler.(*Scheduler).triggerQuotaPreemption
func triggerQuotaPreemption(*scheduler.Scheduler)
