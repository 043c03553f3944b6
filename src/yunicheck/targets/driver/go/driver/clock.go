package driver

import (
	"maps"
	"runtime"
	"time"

	"github.com/apache/yunikorn-core/pkg/common/configs"
	deadlock "github.com/sasha-s/go-deadlock"
)

const (
	longJump       = 24 * time.Hour
	healthInterval = "health.checkInterval"
)

// lastHealthCheck is nil while the answer might have to wait for a lock.
func (s *session) lastHealthCheck() any {
	runtime.YunicheckSettle()
	if len(deadlock.Holds) > 0 {
		return nil
	}
	return s.cluster.GetLastHealthCheckResult()
}

// advance lets virtual time pass. The cleaners of queues and of users tick every 10 and 60 s, which would be nearly
// all the cost of a long jump. They sleep through the middle of one, and wake in step. A periodic health check is
// off for all of it.
func (s *session) advance(span time.Duration) {
	if span < longJump {
		before := s.lastHealthCheck()
		time.Sleep(span)
		if after := s.lastHealthCheck(); before != nil && after != nil && after != before {
			s.outside.healthChecks = append(s.outside.healthChecks, milliseconds(time.Now()))
		}
		return
	}
	if usual := configs.GetConfigMap(); usual[healthInterval] != settings[healthInterval] {
		quiet := maps.Clone(usual)
		quiet[healthInterval] = settings[healthInterval]
		configs.SetConfigMap(quiet)
		defer configs.SetConfigMap(usual)
	}
	time.Sleep(time.Minute)
	usual := map[*time.Duration]time.Duration{}
	for _, partition := range clusterPartitions.of(pointer(s.cluster)) {
		for _, interval := range []*time.Duration{
			managerInterval.at(partitionManager.of(partition)), cacheInterval.at(partitionUsers.of(partition)),
		} {
			if _, seen := usual[interval]; interval != nil && !seen {
				usual[interval], *interval = *interval, (span - 5*time.Minute).Truncate(time.Minute)
			}
		}
	}
	time.Sleep(time.Minute + time.Second)
	for interval, value := range usual {
		*interval = value
	}
	time.Sleep(span - 2*time.Minute - time.Second)
}
