package driver

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	deadlock "github.com/sasha-s/go-deadlock"
	v1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// writeCluster writes the records of scenario/cluster.py that changed since the last reply.
func (s *shimSession) writeCluster(out *encoder) {
	sent, k, cached := s.sentOfCluster, s.kube, s.context.GetSchedulerCache()
	out.open("cluster", '{')
	writeChanges(out, sent, "nodes", maps.All(k.Nodes.Objects), func(_ string, node *v1.Node) { writeKubeNode(out, node) })
	writeChanges(out, sent, "pods", maps.All(k.Lives), func(key string, life *life) { s.writePod(out, key, life) })
	writeChanges(out, sent, "namespaces", maps.All(k.Namespaces.Objects), func(name string, namespace *v1.Namespace) {
		out.number("version", versionOf(namespace))
		if given, annotated := k.Quotas[name]; annotated {
			out.json("settings", given)
		}
	})
	writeChanges(out, sent, "classes", maps.All(k.Classes.Objects), func(_ string, class *schedulingv1.PriorityClass) {
		out.number("version", versionOf(class))
		writePreemptible(out, class)
	})
	writeChanges(out, sent, "claims", maps.All(k.Claims.Objects), func(_ string, claim *v1.PersistentVolumeClaim) {
		out.text("node", claim.Annotations[volume.AnnSelectedNode])
	})
	writeCachedNodes(out, sent, cached.GetNodesInfoMap())
	writeChanges(out, sent, "cached_pods", maps.All(cachePods.of(pointer(cached))), func(key string, pod *v1.Pod) {
		out.text("node", cacheAssigned.of(pointer(cached))[key])
		out.flag("orphan", cacheOrphans.of(pointer(cached))[key] != nil)
		if s.sizes[pod] == nil {
			s.sizes[pod] = sizeOf(pod)
		}
		writeList(out, "size", s.sizes[pod])
	})
	writeChanges(out, sent, "apps", maps.All(contextApps.of(pointer(s.context))), func(_ string, app pointer) {
		out.text("state", shimState.of(shimAppMachine.of(app)))
		writeMap(out, "tasks", shimAppTasks.of(app), func(key string, task pointer) { out.text(key, shimState.of(taskMachine.of(task))) })
	})
	writeChanges(out, sent, "preemptions", maps.All(s.link.tap.preemptions), func(_ string, answer preemptionAnswer) {
		out.text("key", answer.key)
		out.text("node", answer.node)
		out.texts("offered", answer.offered)
		out.number("taken", answer.taken)
		out.time("at_ms", answer.at)
	})
	out.close('}')
	writeChanges(out, sent, "flow", only(k), func(string, *kubernetesCluster) { s.writeFlow(out) })
}

// writeCachedNodes does not name the type of a node's info, which moves between versions of Kubernetes.
func writeCachedNodes[Info interface{ Node() *v1.Node }](out *encoder, sent sentTables, infos map[string]Info) {
	writeChanges(out, sent, "cached_nodes", maps.All(infos), func(_ string, info Info) { writeKubeNode(out, info.Node()) })
}

func writePreemptible(out *encoder, object metav1.Object) {
	if value, said := object.GetAnnotations()[constants.AnnotationAllowPreemption]; said {
		out.json("preemptible", value != constants.False)
	}
}

func writeKubeNode(out *encoder, node *v1.Node) {
	writeList(out, "capacity", node.Status.Allocatable)
	out.usuallyTrue("schedulable", !node.Spec.Unschedulable)
	writeMap(out, "labels", node.Labels, out.alwaysText)
	var keys []string
	for _, taint := range node.Spec.Taints {
		keys = append(keys, taint.Key)
	}
	out.texts("taints", keys)
}

func (s *shimSession) writePod(out *encoder, key string, life *life) {
	if life.Gone {
		out.text("phase", "Deleted")
	} else {
		out.text("phase", string(life.Pod.Status.Phase))
	}
	if s.manifests[life.Pod] == nil {
		var manifest encoder
		writeManifest(&manifest, life.Pod)
		s.manifests[life.Pod] = manifest.bytes
	}
	out.comma()
	out.bytes = append(out.bytes, s.manifests[life.Pod]...)
	out.number("born", life.Born)
	out.flag("ended_by_shim", life.EndedByShim)
	out.text("second_pass", life.SecondPass)
	out.text("released", s.link.tap.released[key])
	out.text("reported", s.link.tap.reported[key])
	out.flag("app_failed", s.link.tap.failed[appOf(life.Pod)])
	out.timeIfSet("bind_failed_ms", s.kube.faults.failedBinds[key])
	last := cmp.Or(s.kube.faults.failed[key], s.kube.faults.failedCreations[appOf(life.Pod)])
	out.text("failed_call", last.verb)
	out.timeIfSet("failed_ms", last.at)
}

func writeManifest(out *encoder, pod *v1.Pod) {
	out.text("name", pod.Name)
	out.text("namespace", pod.Namespace)
	out.text("app", appOf(pod))
	out.text("queue", queuePlaces.read(pod))
	user := userOf(pod)
	out.text("user", user.User)
	out.texts("groups", user.Groups)
	out.text("node", pod.Spec.NodeName)
	writeList(out, "size", sizeOf(pod))
	out.text("required_node", requiredNodeOf(pod))
	out.flag("placeholder", pod.Annotations[constants.AnnotationPlaceholderFlag] == constants.True)
	out.text("task_group", pod.Annotations[constants.AnnotationTaskGroupName])
	out.text("gang", pod.Annotations[constants.AnnotationTaskGroups]+pod.Annotations[constants.AnnotationSchedulingPolicyParam])
	var secrets []string
	for _, each := range pod.Spec.ImagePullSecrets {
		secrets = append(secrets, each.Name)
	}
	out.texts("pull_secrets", secrets)
	out.text("owner", ownerOf(pod))
	out.flag("has_init", len(pod.Spec.InitContainers) > 0)
	out.number("priority", int64(*pod.Spec.Priority))
	out.text("priority_class", pod.Spec.PriorityClassName)
	out.usuallyTrue("may_preempt", *pod.Spec.PreemptionPolicy != v1.PreemptNever)
	writePreemptible(out, pod)
	out.json("constraints", constraintsOf(pod))
	out.text("claim", claimOf(pod))
	out.flag("gated", len(pod.Spec.SchedulingGates) > 0)
	out.flag("terminating", pod.DeletionTimestamp != nil)
	out.number("grace", *pod.Spec.TerminationGracePeriodSeconds)
	if _, scheduled := podutil.GetPodCondition(&pod.Status, v1.PodScheduled); scheduled != nil && scheduled.Status == v1.ConditionFalse {
		out.text("condition", scheduled.Reason)
	}
}

func (s *shimSession) writeFlow(out *encoder) {
	k := s.kube
	writeWatch := func(kind string, watch *eventWatch) {
		out.open(kind, '{')
		out.flag("held", watch.held)
		writeCount(out, "late", len(watch.late))
		out.flag("blocked", len(watch.due) > 0)
		out.close('}')
	}
	writeWatch("nodes", k.Nodes.watch)
	writeWatch("pods", k.Pods.watch)
	var binding, hanging []string
	for _, call := range k.faults.waiting {
		if call.verb == "bind" {
			binding = append(binding, call.subject)
		} else {
			hanging = append(hanging, call.verb+" of "+call.subject)
		}
	}
	out.flag("binds_held", k.faults.bindsGoOn != nil)
	out.texts("binding", binding)
	out.texts("hanging", hanging)
	out.flag("retrying", s.retrying() && len(k.faults.waiting) == 0)
	out.flag("faults_planned", len(k.faults.planned)+k.provisioning > 0)
	out.number("refusals", k.refusals)
	out.text("refusal", k.refusal)
	configs := k.ConfigMaps.Objects[pathTo(conf.GetSchedulerConf().Namespace, constants.ConfigMapName)]
	out.flag("queues_unsent", configs.Data[queuesKey] != s.link.sentQueues)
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
