//go:build !quotaloop

package main

import "github.com/apache/yunikorn-core/pkg/scheduler"

// This core has no quota preemption, or starts it from the scheduling cycle.
func triggerQuotaPreemption(*scheduler.Scheduler) {}
