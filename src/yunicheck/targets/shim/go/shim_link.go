package driver

import (
	"cmp"
	"encoding/json"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/apache/yunikorn-scheduler-interface/lib/go/api"
	siCommon "github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	deadlock "github.com/sasha-s/go-deadlock"
)

// link is the scheduler interface as the shim sees it. The core takes requests from a queue, so holding
// them in one more changes nothing that the shim may rely on.
type link struct {
	api.SchedulerAPI
	session *session
	queued  []relayed
	// direct is set in a free run, where each request goes to the core from the goroutine that made it.
	direct bool
	tap    *tap
	// inForce points to the queues that the core last accepted, and sentQueues has those that the shim last sent.
	inForce    *string
	sentQueues string
}

// relayed is a request of the shim about one node, application or key.
type relayed struct {
	send func() error
	// describe writes it as an operation of scenario/operations. It is nil if it is no step for the core.
	describe         func(*encoder)
	aboutAllocations bool
}

// proxyLock stands for the lock that the core's proxy takes on the sender's goroutine, before it queues a request.
var proxyLock = &deadlock.Site{Function: shimPrefix + "pkg/cache.send"}

func (l *link) pass(next relayed) {
	if l.direct {
		must(next.send())
		return
	}
	if deadlock.Before != nil {
		deadlock.Before(deadlock.Hold{Goroutine: runtime.YunicheckGoroutine(), Site: proxyLock})
	}
	l.queued = append(l.queued, next)
}

func (l *link) RegisterResourceManager(request *si.RegisterResourceManagerRequest, callback api.ResourceManagerCallback) (*si.RegisterResourceManagerResponse, error) {
	l.sentQueues, l.tap.ResourceManagerCallback = request.Config, callback
	return l.SchedulerAPI.RegisterResourceManager(request, l.tap)
}

// UpdateConfiguration waits for the core's answer. The shim sends the queues in force again whenever it starts, and
// whenever another setting changes.
func (l *link) UpdateConfiguration(request *si.UpdateConfigurationRequest) error {
	l.sentQueues = request.Config
	answer, isNews := make(chan error, 1), request.Config != *l.inForce && json.Valid([]byte(request.Config))
	update := func() {
		err := l.SchedulerAPI.UpdateConfiguration(request)
		if isNews {
			l.session.rm.hearReload(err)
		}
		if isNews && err == nil {
			*l.inForce = request.Config
		}
		answer <- err
	}
	next := relayed{send: func() error { l.session.call(update); return nil }}
	if isNews {
		next.describe = func(out *encoder) {
			out.text("op", "reload")
			out.raw("config", request.Config)
		}
	}
	l.pass(next)
	return <-answer
}

func (l *link) passLetter(sender string, one letter, describe func(*encoder)) {
	l.pass(relayed{func() error { return one.post(l.SchedulerAPI, sender) }, describe, one.allocations != nil || one.releases != nil})
}

func (l *link) UpdateNode(request *si.NodeRequest) error {
	for _, node := range request.Nodes {
		l.tap.nodes[node.NodeID], node.SchedulableResource = true, withoutOwnDomain(node.SchedulableResource)
		l.passLetter(request.RmID, letter{nodes: []*si.NodeInfo{node}}, func(out *encoder) { describeNode(out, node) })
	}
	return nil
}

func (l *link) UpdateApplication(request *si.ApplicationRequest) error {
	for _, app := range request.New {
		app.PlaceholderAsk, app.Tags = withoutOwnDomain(app.PlaceholderAsk), maps.Clone(app.Tags)
		for name, value := range app.Tags {
			app.Tags[name] = strings.ReplaceAll(value, ownDomain, "")
		}
		l.passLetter(request.RmID, letter{added: []*si.AddApplicationRequest{app}}, func(out *encoder) { describeApp(out, app) })
	}
	for _, app := range request.Remove {
		l.passLetter(request.RmID, letter{removed: []*si.RemoveApplicationRequest{app}}, func(out *encoder) {
			out.text("op", "remove-app")
			out.text("app", app.ApplicationID)
		})
	}
	return nil
}

func (l *link) UpdateAllocation(request *si.AllocationRequest) error {
	for _, ask := range request.Allocations {
		ask.ResourcePerAlloc = withoutOwnDomain(ask.ResourcePerAlloc)
		l.passLetter(request.RmID, letter{allocations: []*si.Allocation{ask}}, func(out *encoder) { describeAsk(out, ask) })
	}
	for _, release := range request.Releases.GetAllocationsToRelease() {
		l.passLetter(request.RmID, letter{releases: []*si.AllocationRelease{release}}, func(out *encoder) { describeRelease(out, release) })
	}
	return nil
}

func describeResource(out *encoder, name string, value *si.Resource) {
	out.open(name, '{')
	for kind, quantity := range value.GetResources() {
		out.number(kind, quantity.GetValue())
	}
	out.close('}')
}

func describeNode(out *encoder, node *si.NodeInfo) {
	out.text("op", cmp.Or(nameIn(nodeActions, node.Action), "add-node"))
	out.text("node", node.NodeID)
	out.flag("drained", node.Action == si.NodeInfo_CREATE_DRAIN)
	describeResource(out, "capacity", node.SchedulableResource)
}

func describeApp(out *encoder, app *si.AddApplicationRequest) {
	out.text("op", "add-app")
	out.text("app", app.ApplicationID)
	out.alwaysText("queue", app.QueueName)
	out.text("user", app.Ugi.GetUser())
	out.texts("groups", app.Ugi.GetGroups())
	out.flag("forced", app.Tags[siCommon.AppTagCreateForce] == "true")
	out.open("tags", '{')
	for _, name := range slices.Sorted(maps.Keys(app.Tags)) {
		if strings.HasPrefix(name, "namespace") {
			out.text(name, app.Tags[name])
		}
	}
	out.close('}')
	if len(app.PlaceholderAsk.GetResources()) > 0 {
		out.open("gang", '{')
		describeResource(out, "size", app.PlaceholderAsk)
		if app.GangSchedulingStyle == "Hard" {
			out.text("style", "hard")
		}
		out.number("timeout", app.ExecutionTimeoutMilliSeconds/1000)
		out.close('}')
	}
}

func describeAsk(out *encoder, ask *si.Allocation) {
	switch {
	case ask.AllocationTags[siCommon.Foreign] != "":
		out.text("op", "foreign")
	case ask.NodeID != "":
		out.text("op", "recover")
	default:
		out.text("op", "ask")
	}
	out.text("app", ask.ApplicationID)
	out.text("key", ask.AllocationKey)
	out.text("node", ask.NodeID)
	describeResource(out, "size", ask.ResourcePerAlloc)
	out.number("priority", int64(ask.Priority))
	out.text("task-group", ask.TaskGroupName)
	out.flag("placeholder", ask.Placeholder)
	out.text("required-node", ask.AllocationTags[siCommon.DomainYuniKorn+siCommon.KeyRequiredNode])
	out.flag("originator", ask.Originator)
	out.usuallyTrue("may-preempt", ask.PreemptionPolicy.GetAllowPreemptOther())
	out.usuallyTrue("preemptible", ask.PreemptionPolicy.GetAllowPreemptSelf())
}

func describeRelease(out *encoder, release *si.AllocationRelease) {
	if release.AllocationKey == "" {
		out.text("op", "release-all")
		out.text("app", release.ApplicationID)
		return
	}
	// By name, since the interface has it only after v1.9.0.
	if release.TerminationType.String() == "SCHEDULING_FAILED_ON_RM" {
		out.text("op", "roll-back")
		out.text("key", release.AllocationKey)
		return
	}
	out.text("op", "release")
	out.text("key", release.AllocationKey)
	out.text("reason", nameIn(terminations, release.TerminationType))
}
