package driver

import (
	"maps"
	"strconv"
	"time"

	"github.com/apache/yunikorn-scheduler-interface/lib/go/api"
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

// letter is one call of the scheduler interface. It is about nodes, applications or allocations alone.
type letter struct {
	nodes       []*si.NodeInfo
	added       []*si.AddApplicationRequest
	removed     []*si.RemoveApplicationRequest
	allocations []*si.Allocation
	releases    []*si.AllocationRelease
}

// send makes the scheduler-interface call that a request stands for. It does not wait for the effect.
func (s *session) send(r *request) {
	items := []*request{r}
	if r.Op == "together" {
		items = nil
		for _, line := range r.Requests {
			items = append(items, parseRequest(line))
		}
	}
	var l letter
	for _, item := range items {
		for _, partition := range s.addressees {
			s.enclose(&l, item, partition)
		}
	}
	if r.Sparse {
		l.thinOut()
	}
	must(l.post(s.core.RMProxy, rmID))
}

func (l *letter) post(core api.SchedulerAPI, sender string) error {
	switch {
	case l.nodes != nil:
		return core.UpdateNode(&si.NodeRequest{RmID: sender, Nodes: l.nodes})
	case l.added != nil || l.removed != nil:
		return core.UpdateApplication(&si.ApplicationRequest{RmID: sender, New: l.added, Remove: l.removed})
	}
	update := &si.AllocationRequest{RmID: sender, Allocations: l.allocations}
	if l.releases != nil {
		update.Releases = &si.AllocationReleasesRequest{AllocationsToRelease: l.releases}
	}
	return core.UpdateAllocation(update)
}

func (s *session) enclose(l *letter, r *request, partition string) {
	switch r.Op {
	case "add-node", "resize-node", "drain-node", "undrain-node", "remove-node":
		l.nodes = append(l.nodes, nodeInfo(r, partition))
	case "add-app":
		l.added = append(l.added, s.application(r, partition))
	case "remove-app":
		l.removed = append(l.removed, &si.RemoveApplicationRequest{ApplicationID: r.App, PartitionName: partition})
	case "ask", "recover", "foreign":
		s.appOf[r.Key] = r.App
		l.allocations = append(l.allocations, allocationFor(r, partition))
	case "release":
		l.releases = append(l.releases, releaseOf(s.appOf[r.Key], r.Key, r.Reason, partition))
	case "release-all":
		l.releases = append(l.releases, releaseOf(r.App, "", "stopped", partition))
	default:
		giveUp("unknown operation " + r.Op)
	}
}

func nodeInfo(r *request, partition string) *si.NodeInfo {
	node := &si.NodeInfo{NodeID: r.Node, Action: nodeActions[r.Op], Attributes: map[string]string{}}
	maps.Copy(node.Attributes, r.Attributes)
	node.Attributes[siCommon.NodePartition] = partition
	if r.Drained {
		node.Action = si.NodeInfo_CREATE_DRAIN
	}
	if r.Capacity != nil {
		node.SchedulableResource = r.Capacity.proto()
	}
	return node
}

func (s *session) application(r *request, partition string) *si.AddApplicationRequest {
	app := &si.AddApplicationRequest{
		ApplicationID: r.App,
		QueueName:     r.Queue,
		PartitionName: partition,
		Ugi:           &si.UserGroupInformation{User: r.User, Groups: r.groups()},
		Tags:          map[string]string{},
	}
	if r.Resolve && !s.namesResolver {
		app.Ugi.Groups = nil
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

func allocationFor(r *request, partition string) *si.Allocation {
	created := time.Now().Add(-r.Age.duration())
	tags := map[string]string{siCommon.CreationTime: strconv.FormatInt(created.Unix(), 10)}
	maps.Copy(tags, r.Tags)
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
		PartitionName:    partition,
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

func releaseOf(app, key, reason, partition string) *si.AllocationRelease {
	return &si.AllocationRelease{PartitionName: partition, ApplicationID: app, AllocationKey: key, TerminationType: terminations[reason]}
}

// thinOut leaves out each optional field that holds its default, as another resource manager might.
func (l *letter) thinOut() {
	const partition = "default"
	for _, node := range l.nodes {
		node.Attributes = without(node.Attributes, siCommon.NodePartition, partition)
		// An update with nothing in it.
		l.nodes = append(l.nodes, &si.NodeInfo{NodeID: node.NodeID, Action: si.NodeInfo_UPDATE, Attributes: node.Attributes})
	}
	for _, app := range l.added {
		leaveOut(&app.PartitionName, partition)
		leaveOut(&app.GangSchedulingStyle, "Soft")
		app.Tags = without(app.Tags, "", "")
	}
	for _, app := range l.removed {
		leaveOut(&app.PartitionName, partition)
	}
	for _, ask := range l.allocations {
		leaveOut(&ask.PartitionName, partition)
		if now := time.Now(); now.Nanosecond() == 0 {
			ask.AllocationTags = without(ask.AllocationTags, siCommon.CreationTime, strconv.FormatInt(now.Unix(), 10))
		}
		if !ask.PreemptionPolicy.AllowPreemptSelf && !ask.PreemptionPolicy.AllowPreemptOther {
			ask.PreemptionPolicy = nil
		}
		if len(ask.ResourcePerAlloc.Resources) == 0 {
			ask.ResourcePerAlloc = nil
		}
	}
	for _, release := range l.releases {
		leaveOut(&release.PartitionName, partition)
	}
}

func leaveOut(field *string, usual string) {
	if *field == usual {
		*field = ""
	}
}

func without(entries map[string]string, key, usual string) map[string]string {
	if entries[key] == usual {
		delete(entries, key)
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}
