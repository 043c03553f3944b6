package driver

import (
	"errors"
	"maps"
	"runtime"
	"strconv"
	"time"

	siCommon "github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

var nodeActions = map[string]si.NodeInfo_ActionFromRM{
	"add-node":     si.NodeInfo_CREATE,
	"resize-node":  si.NodeInfo_UPDATE,
	"drain-node":   si.NodeInfo_DRAIN_NODE,
	"undrain-node": si.NodeInfo_DRAIN_TO_SCHEDULABLE,
	"remove-node":  si.NodeInfo_DECOMISSION,
}

var terminations = map[string]si.TerminationType{
	"stopped":   si.TerminationType_STOPPED_BY_RM,
	"timeout":   si.TerminationType_TIMEOUT,
	"preempted": si.TerminationType_PREEMPTED_BY_SCHEDULER,
	"replaced":  si.TerminationType_PLACEHOLDER_REPLACED,
}

// ownOrder marks the order of one step. The overlay knows it too.
const ownOrder = 1 << 32

// apply performs one operation, and returns when the core can do no more by itself.
func (s *session) apply(r *request) {
	var err error
	s.onlyAllocations = r.Op == "ask" || r.Op == "recover" || r.Op == "release" || r.Op == "schedule" || r.Op == "pause"
	switch r.Op {
	case "refuse":
		s.rm.refuse(placement{r.Key, r.Node}, r.While)
	case "schedule":
		if r.MapOrder != 0 {
			defer func(usual uint64) { runtime.YunicheckMapRand = usual }(runtime.YunicheckMapRand)
			runtime.YunicheckMapRand = ownOrder | r.MapOrder
		}
		s.cycle()
	case "advance":
		time.Sleep(r.Seconds.duration())
	case "hold-rm":
		s.rm.hold()
	case "answer-rm":
		s.rm.answer()
	case "resume-rm":
		s.rm.resume()
	case "reload":
		s.reload(string(r.Config))
	case "scan":
		s.turn("scan", asReader, func() { scanOutstanding(s.core.Scheduler) })
	case "inspect":
		s.callAs(asReader, s.inspect)
	case "pause":
		s.pauses.arm(r)
	case "resume":
		s.pauses.resume(r.Goroutine)
	default:
		err = s.send(r)
	}
	if err != nil {
		giveUp(err.Error())
	}
	runtime.YunicheckSettle()
}

// send makes the scheduler-interface call that a request stands for. It does not wait for the effect.
func (s *session) send(r *request) error {
	switch r.Op {
	case "add-node", "resize-node", "drain-node", "undrain-node", "remove-node":
		return s.updateNode(r)
	case "add-app":
		return s.core.RMProxy.UpdateApplication(&si.ApplicationRequest{RmID: rmID, New: []*si.AddApplicationRequest{s.application(r)}})
	case "remove-app":
		remove := &si.RemoveApplicationRequest{ApplicationID: r.App, PartitionName: s.partition}
		return s.core.RMProxy.UpdateApplication(&si.ApplicationRequest{RmID: rmID, Remove: []*si.RemoveApplicationRequest{remove}})
	case "ask", "recover", "foreign":
		s.appOf[r.Key] = r.App
		return s.core.RMProxy.UpdateAllocation(&si.AllocationRequest{RmID: rmID, Allocations: []*si.Allocation{s.allocation(r)}})
	case "release":
		return s.release(s.appOf[r.Key], r.Key, r.Reason)
	case "release-all":
		return s.release(r.App, "", "stopped")
	}
	return errors.New("unknown operation " + r.Op)
}

func (s *session) updateNode(r *request) error {
	node := &si.NodeInfo{NodeID: r.Node, Action: nodeActions[r.Op], Attributes: map[string]string{siCommon.NodePartition: s.partition}}
	if r.Drained {
		node.Action = si.NodeInfo_CREATE_DRAIN
	}
	if r.Capacity != nil {
		node.SchedulableResource = r.Capacity.proto()
	}
	return s.core.RMProxy.UpdateNode(&si.NodeRequest{RmID: rmID, Nodes: []*si.NodeInfo{node}})
}

func (s *session) application(r *request) *si.AddApplicationRequest {
	app := &si.AddApplicationRequest{
		ApplicationID: r.App,
		QueueName:     r.Queue,
		PartitionName: s.partition,
		Ugi:           &si.UserGroupInformation{User: r.User, Groups: r.groups()},
		Tags:          map[string]string{},
	}
	maps.Copy(app.Tags, r.Tags)
	if r.Forced {
		app.Tags[siCommon.AppTagCreateForce] = "true"
	}
	if r.Gang != nil {
		app.PlaceholderAsk = r.Gang.Size.proto()
		app.ExecutionTimeoutMilliSeconds = r.Gang.Timeout.duration().Milliseconds()
		app.GangSchedulingStyle = r.gangStyle()
	}
	return app
}

func (s *session) allocation(r *request) *si.Allocation {
	created := time.Now().Add(-r.Age.duration())
	tags := map[string]string{siCommon.CreationTime: strconv.FormatInt(created.Unix(), 10)}
	if r.Op == "foreign" {
		// Older versions of the interface have no constants for this.
		tags["foreign"] = "default"
	}
	if r.RequiredNode != "" {
		tags[siCommon.DomainYuniKorn+siCommon.KeyRequiredNode] = r.RequiredNode
	}
	return &si.Allocation{
		AllocationKey:    r.Key,
		ApplicationID:    r.App,
		PartitionName:    s.partition,
		NodeID:           r.Node,
		ResourcePerAlloc: r.Size.proto(),
		Priority:         r.Priority,
		TaskGroupName:    r.TaskGroup,
		Placeholder:      r.Placeholder,
		Originator:       r.Originator,
		AllocationTags:   tags,
		PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: r.Preemptible, AllowPreemptOther: r.MayPreempt},
	}
}

func (s *session) release(app, key, reason string) error {
	release := &si.AllocationRelease{PartitionName: s.partition, ApplicationID: app, AllocationKey: key, TerminationType: terminations[reason]}
	return s.core.RMProxy.UpdateAllocation(&si.AllocationRequest{
		RmID:     rmID,
		Releases: &si.AllocationReleasesRequest{AllocationsToRelease: []*si.AllocationRelease{release}},
	})
}

func (s *session) cycle() {
	if s.looping["cycle"] {
		return
	}
	s.turn("quota", asTimer, func() { triggerQuotaPreemption(s.core.Scheduler) })
	runtime.YunicheckSettle()
	s.turn("cycle", asCycle, func() { scheduleOnce(s.cluster) })
}

// turn runs one turn of a loop, unless the last is still under way: the real core has one goroutine for each.
func (s *session) turn(loop, part string, body func()) {
	if !s.looping[loop] {
		s.looping[loop] = true
		s.callAs(part, func() {
			body()
			s.looping[loop] = false
		})
	}
}

// An answer does not say which reload it is for, so they are heard in the order in which the core takes them.
func (s *session) reload(config string) {
	earlier, heard := s.reloadHeard, make(chan struct{})
	s.reloadHeard = heard
	s.call(func() {
		defer close(heard)
		err := s.core.RMProxy.UpdateConfiguration(&si.UpdateConfigurationRequest{
			RmID: rmID, PolicyGroup: policyGroup, Config: config, ExtraConfig: settings,
		})
		if earlier != nil {
			<-earlier
		}
		if err != nil {
			s.rm.hear(message{kind: "reload-rejected", text: err.Error()})
		} else {
			s.rm.hear(message{kind: "reloaded"})
		}
	})
}
