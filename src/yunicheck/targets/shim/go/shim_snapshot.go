package driver

import (
	"path"
	"strings"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	deadlock "github.com/sasha-s/go-deadlock"
	v1 "k8s.io/api/core/v1"
)

// toldOfCluster is what Python was last told of Kubernetes and the shim.
type toldOfCluster struct {
	nodes, pods, cachedNodes, cachedPods, apps, flow sentTable
	// sizes saves working out the size of each version of a pod again.
	sizes map[*v1.Pod]v1.ResourceList
}

// writeCluster writes the records of scenario/cluster.py that changed since the last reply.
func (s *shimSession) writeCluster(out *encoder) {
	told, cached := &s.told, s.context.GetSchedulerCache()
	told.nodes.update(out, "kube_nodes", func() {
		for name, node := range s.api.Nodes {
			told.nodes.offer(out, name, func() { writeKubeNode(out, node) })
		}
	})
	told.pods.update(out, "pods", func() {
		for key, pod := range s.api.Pods {
			told.pods.offer(out, key, func() { s.writePod(out, pod, string(pod.Status.Phase)) })
		}
		for key, pod := range s.api.Deleted {
			told.pods.offer(out, key, func() { s.writePod(out, pod, "Deleted") })
		}
	})
	told.cachedNodes.update(out, "cached_nodes", func() {
		for name, info := range cached.GetNodesInfoMap() {
			told.cachedNodes.offer(out, name, func() { writeKubeNode(out, info.Node()) })
		}
	})
	told.cachedPods.update(out, "cached_pods", func() {
		for key, pod := range cachePods.of(pointer(cached)) {
			told.cachedPods.offer(out, key, func() {
				out.text("node", cacheAssigned.of(pointer(cached))[key])
				out.flag("orphan", cacheOrphans.of(pointer(cached))[key] != nil)
				s.writeSize(out, pod)
			})
		}
	})
	told.apps.update(out, "shim_apps", func() {
		for name, app := range contextApps.of(pointer(s.context)) {
			told.apps.offer(out, name, func() {
				out.text("state", shimState.of(shimAppMachine.of(app)))
				writeMap(out, "tasks", shimAppTasks.of(app), func(key string, task pointer) { out.text(key, shimState.of(taskMachine.of(task))) })
			})
		}
	})
	told.flow.update(out, "flow", func() { told.flow.offer(out, "", func() { s.writeFlow(out) }) })
}

func writeList(out *encoder, name string, list v1.ResourceList) {
	out.open(name, '{')
	for kind, amount := range list {
		if kind == v1.ResourceCPU {
			out.number("vcore", amount.MilliValue())
		} else {
			out.number(string(kind), amount.Value())
		}
	}
	out.close('}')
}

func writeKubeNode(out *encoder, node *v1.Node) {
	writeList(out, "capacity", node.Status.Allocatable)
	out.flagUnless(true, "schedulable", !node.Spec.Unschedulable)
}

func (s *shimSession) writeSize(out *encoder, pod *v1.Pod) {
	if s.told.sizes == nil {
		s.told.sizes = map[*v1.Pod]v1.ResourceList{}
	}
	if s.told.sizes[pod] == nil {
		s.told.sizes[pod] = sizeOf(pod)
	}
	writeList(out, "size", s.told.sizes[pod])
}

func (s *shimSession) writePod(out *encoder, pod *v1.Pod, phase string) {
	out.text("phase", phase)
	out.text("app", appOf(pod))
	out.text("node", pod.Spec.NodeName)
	s.writeSize(out, pod)
	out.text("required_node", requiredNodeOf(pod))
	out.flag("placeholder", pod.Annotations[constants.AnnotationPlaceholderFlag] == constants.True)
	out.flag("has_init", len(pod.Spec.InitContainers) > 0)
	if at, failed := s.api.binds.failed[pod.Name]; failed {
		out.alwaysNumber("bind_failed_ms", s.ms(at))
	}
}

func (s *shimSession) writeFlow(out *encoder) {
	for _, each := range []struct {
		kind string
		*watch
	}{{"nodes", &s.api.nodeWatch}, {"pods", &s.api.podWatch}} {
		out.open(each.kind, '{')
		out.flag("held", each.held)
		out.number("late", int64(len(each.late)))
		out.flag("blocked", len(each.due) > 0)
		out.close('}')
	}
	out.flag("binds_held", s.api.binds.goOn != nil)
	out.texts("binding", s.api.binds.waiting)
	out.flag("retrying", s.retrying() && len(s.api.binds.waiting) == 0)
	if s.rm.waiting {
		var holders []string
		for _, hold := range deadlock.Holds {
			if strings.HasPrefix(hold.Site.Function, shimPrefix) && !deadlock.IsWaiting(hold.Goroutine) {
				holders = append(holders, path.Base(hold.Site.Function))
			}
		}
		out.texts("holders", holders)
	}
}
