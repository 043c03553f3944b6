//go:build !quotaloop

package driver

import "github.com/apache/yunikorn-core/pkg/scheduler"

// This core has no quota preemption, or starts it from the scheduling cycle.
func triggerQuotaPreemption(*scheduler.Scheduler) {}
