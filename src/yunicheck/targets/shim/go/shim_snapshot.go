package driver

import (
	"path"
	"strings"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	deadlock "github.com/sasha-s/go-deadlock"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

// toldOfCluster is what Python was last told of Kubernetes and the shim.
type toldOfCluster struct {
	nodes, pods, namespaces, classes, claims, cachedNodes, cachedPods, apps, preemptions, flow sentTable
	// These save working out each version of a pod again.
	sizes     map[*v1.Pod]v1.ResourceList
	manifests map[*v1.Pod][]byte
}

func offerAll[V any](out *encoder, to *sentTable, name string, records map[string]V, write func(string, V)) {
	to.update(out, name, func() {
		for key, record := range records {
			to.offer(out, key, func() { write(key, record) })
		}
	})
}

// writeCluster writes the records of scenario/cluster.py that changed since the last reply.
func (s *shimSession) writeCluster(out *encoder) {
	told, k := &s.told, s.kube
	if told.sizes == nil {
		told.sizes, told.manifests = map[*v1.Pod]v1.ResourceList{}, map[*v1.Pod][]byte{}
	}
	offerAll(out, &told.nodes, "kube_nodes", k.Nodes.Objects, func(_ string, node *v1.Node) { writeKubeNode(out, node) })
	offerAll(out, &told.pods, "pods", k.Lives, func(key string, life *life) { s.writePod(out, key, life) })
	offerAll(out, &told.namespaces, "namespaces", k.Namespaces.Objects, func(name string, namespace *v1.Namespace) {
		out.number("version", versionOf(namespace))
		if given, annotated := k.Quotas[name]; annotated {
			writeJSON(out, "settings", given)
		}
	})
	told.classes.update(out, "classes", func() {
		for name, class := range k.Classes.Objects {
			told.classes.offer(out, name, func() {
				out.number("version", versionOf(class))
				writePreemptible(out, class)
			})
		}
	})
	offerAll(out, &told.claims, "claims", k.Claims.Objects, func(_ string, claim *v1.PersistentVolumeClaim) {
		out.text("node", claim.Annotations[volume.AnnSelectedNode])
	})
	s.writeShim(out)
	told.flow.update(out, "flow", func() { told.flow.offer(out, "", func() { s.writeFlow(out) }) })
}

func (s *shimSession) writeShim(out *encoder) {
	told, cached := &s.told, s.context.GetSchedulerCache()
	told.cachedNodes.update(out, "cached_nodes", func() {
		for name, info := range cached.GetNodesInfoMap() {
			told.cachedNodes.offer(out, name, func() { writeKubeNode(out, info.Node()) })
		}
	})
	offerAll(out, &told.cachedPods, "cached_pods", cachePods.of(pointer(cached)), func(key string, pod *v1.Pod) {
		out.text("node", cacheAssigned.of(pointer(cached))[key])
		out.flag("orphan", cacheOrphans.of(pointer(cached))[key] != nil)
		if told.sizes[pod] == nil {
			told.sizes[pod] = sizeOf(pod)
		}
		writeList(out, "size", told.sizes[pod])
	})
	offerAll(out, &told.apps, "shim_apps", contextApps.of(pointer(s.context)), func(_ string, app pointer) {
		out.text("state", shimState.of(shimAppMachine.of(app)))
		writeMap(out, "tasks", shimAppTasks.of(app), func(key string, task pointer) { out.text(key, shimState.of(taskMachine.of(task))) })
	})
	told.preemptions.update(out, "preemptions", func() {
		for pair, answer := range s.link.told.preemptions {
			told.preemptions.offer(out, pair.key+" on "+pair.node, func() {
				out.text("key", pair.key)
				out.text("node", pair.node)
				out.texts("offered", answer.offered)
				out.number("taken", answer.taken)
				out.number("at_ms", s.ms(answer.at))
			})
		}
	})
}

func writeJSON(out *encoder, name string, value any) {
	out.key(name)
	out.bytes = append(out.bytes, asJSON(value)...)
}

func writePreemptible(out *encoder, object metav1.Object) {
	if value, said := object.GetAnnotations()[constants.AnnotationAllowPreemption]; said {
		writeJSON(out, "preemptible", value != constants.False)
	}
}

func writeKubeNode(out *encoder, node *v1.Node) {
	writeList(out, "capacity", node.Status.Allocatable)
	out.flagUnless(true, "schedulable", !node.Spec.Unschedulable)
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
	if s.told.manifests[life.Pod] == nil {
		var manifest encoder
		writeManifest(&manifest, life.Pod)
		s.told.manifests[life.Pod] = manifest.bytes
	}
	out.comma()
	out.bytes = append(out.bytes, s.told.manifests[life.Pod]...)
	out.number("born", life.Born)
	out.flag("ended_by_shim", life.EndedByShim)
	out.text("second_pass", life.SecondPass)
	out.text("released", s.link.told.released[key])
	out.text("reported", s.link.told.reported[key])
	out.flag("app_failed", s.link.told.failed[appOf(life.Pod)])
	if at, failed := s.kube.faults.failedBinds[key]; failed {
		out.alwaysNumber("bind_failed_ms", s.ms(at))
	}
	last, failed := s.kube.faults.failed[key]
	if !failed {
		last, failed = s.kube.faults.failedCreations[appOf(life.Pod)]
	}
	if failed {
		out.text("failed_call", last.verb)
		out.alwaysNumber("failed_ms", s.ms(last.at))
	}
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
	out.flagUnless(true, "may_preempt", *pod.Spec.PreemptionPolicy != v1.PreemptNever)
	writePreemptible(out, pod)
	writeJSON(out, "constraints", constraintsOf(pod))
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
	for _, each := range []struct {
		kind string
		*eventWatch
	}{{"nodes", &k.Nodes.watch}, {"pods", &k.Pods.watch}} {
		out.open(each.kind, '{')
		out.flag("held", each.held)
		out.number("late", int64(len(each.late)))
		out.flag("blocked", len(each.due) > 0)
		out.close('}')
	}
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
