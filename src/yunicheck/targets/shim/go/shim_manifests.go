// The objects that users give to Kubernetes.

package driver

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	v1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// The kubelet's default.
	podsPerNode      = 110
	defaultTaskGroup = "workers"
)

type taskGroup struct {
	constraints
	Name    string  `json:"name"`
	Size    amounts `json:"size"`
	Members int     `json:"members"`
}

type namespaceSettings struct {
	Quota       amounts `json:"quota,omitempty"`
	Guaranteed  amounts `json:"guaranteed,omitempty"`
	MaxApps     int     `json:"max-apps,omitempty"`
	ParentQueue string  `json:"parent-queue,omitempty"`
	Enabled     *bool   `json:"enabled,omitempty"`
}

func checksum(text string) int64 { return int64(crc32.ChecksumIEEE([]byte(text))) }

func nodeStatus(capacity amounts) v1.NodeStatus {
	list := capacity.list()
	if _, given := list[v1.ResourcePods]; !given {
		list[v1.ResourcePods] = *quantity.NewQuantity(podsPerNode, quantity.DecimalSI)
	}
	return v1.NodeStatus{Capacity: list, Allocatable: list}
}

func nodeLabels(r *kubeStep) map[string]string {
	labels := map[string]string{v1.LabelHostname: r.Node}
	maps.Copy(labels, r.Labels)
	return labels
}

func newNode(r *kubeStep) *v1.Node {
	return &v1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: r.Node, Labels: nodeLabels(r)},
		Spec:       v1.NodeSpec{Unschedulable: r.Drained},
		Status:     nodeStatus(r.Capacity),
	}
}

func newNamespace(name string, given namespaceSettings) *v1.Namespace {
	annotations := map[string]string{}
	for key, value := range map[string]amounts{constants.NamespaceQuota: given.Quota, constants.NamespaceGuaranteed: given.Guaranteed} {
		if len(value) > 0 {
			annotations[key] = asJSON(value.list())
		}
	}
	if given.MaxApps > 0 {
		annotations[constants.NamespaceMaxApps] = strconv.Itoa(given.MaxApps)
	}
	if given.ParentQueue != "" {
		annotations[constants.AnnotationParentQueue] = given.ParentQueue
	}
	noteChoice(annotations, constants.AnnotationEnableYuniKorn, given.Enabled)
	return &v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations}}
}

func noteChoice(annotations map[string]string, key string, choice *bool) {
	if choice != nil {
		annotations[key] = strconv.FormatBool(*choice)
	}
}

func newClass(r *kubeStep) *schedulingv1.PriorityClass {
	class := &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: r.PriorityClass, Annotations: map[string]string{}}, Value: r.Priority}
	noteChoice(class.Annotations, constants.AnnotationAllowPreemption, r.Preemptible)
	if !r.MayPreempt {
		class.PreemptionPolicy = pointerTo(v1.PreemptNever)
	}
	return class
}

func classFor(priority int32) *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("priority-", priority)}, Value: priority}
}

func runtimeClassFor(overhead amounts) *nodev1.RuntimeClass {
	return &nodev1.RuntimeClass{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("overhead-", checksum(asJSON(overhead)))},
		Handler:    "sandbox",
		Overhead:   &nodev1.Overhead{PodFixed: requests(overhead).Requests},
	}
}

func container(name string, size amounts) v1.Container {
	return v1.Container{Name: name, Image: "pause:1", Resources: requests(size)}
}

func newPod(r *kubeStep) *v1.Pod {
	pod := &v1.Pod{ObjectMeta: metav1.ObjectMeta{
		Name: r.Key, UID: types.UID(r.Key), Namespace: r.Namespace, Labels: map[string]string{}, Annotations: map[string]string{},
	}}
	maps.Copy(pod.Labels, r.Labels)
	wishes := r.constraints
	if r.RequiredNode != "" {
		// As the DaemonSet controller does.
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "DaemonSet", Name: "daemon", UID: "daemon"}}
		wishes.Tolerates = append(wishes.Tolerates, v1.TaintNodeUnschedulable)
	}
	pod.Spec = wishes.spec(r.RequiredNode)
	spec := &pod.Spec
	spec.NodeName, spec.PriorityClassName, spec.TerminationGracePeriodSeconds = r.Node, r.PriorityClass, &r.Grace
	spec.Containers = []v1.Container{container("main", r.Size)}
	if r.Priority != 0 {
		spec.Priority = &r.Priority
	}
	if len(r.Sidecar) > 0 {
		spec.InitContainers = []v1.Container{container("sidecar", r.Sidecar)}
		spec.InitContainers[0].RestartPolicy = pointerTo(v1.ContainerRestartPolicyAlways)
	}
	if len(r.Init) > 0 {
		spec.InitContainers = append(spec.InitContainers, container("init", r.Init))
	}
	for _, name := range r.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, v1.LocalObjectReference{Name: name})
	}
	if r.Gated {
		spec.SchedulingGates = []v1.PodSchedulingGate{{Name: ownDomain + "gate"}}
	}
	if r.Claim != "" {
		source := v1.VolumeSource{PersistentVolumeClaim: &v1.PersistentVolumeClaimVolumeSource{ClaimName: r.Claim}}
		spec.Volumes = []v1.Volume{{Name: "data", VolumeSource: source}}
	}
	noteChoice(pod.Annotations, constants.AnnotationAllowPreemption, r.Preemptible)
	if r.App != "" {
		forYuniKorn(pod, r)
	}
	return pod
}

func forYuniKorn(pod *v1.Pod, r *kubeStep) {
	appPlaces.write(pod, r.App, r.Spelling, r.Decoys)
	queuePlaces.write(pod, r.Queue, r.Spelling, r.Decoys)
	if !r.Admitted {
		pod.Spec.SchedulerName = constants.SchedulerName
		pod.Annotations[userAnnotation] = asJSON(userInfo{r.User, r.groups()})
	}
	if r.TaskGroup != "" {
		pod.Annotations[constants.AnnotationTaskGroupName] = r.TaskGroup
	}
	if gang := r.Gang; gang != nil {
		first := gang.taskGroup
		first.Name = cmp.Or(r.TaskGroup, defaultTaskGroup)
		if slices.ContainsFunc(gang.Others, func(other taskGroup) bool { return other.Name == r.TaskGroup }) {
			first.Name = defaultTaskGroup
		}
		groups := []map[string]any{first.definition()}
		for _, other := range gang.Others {
			groups = append(groups, other.definition())
		}
		pod.Annotations[constants.AnnotationTaskGroups] = asJSON(groups)
		pod.Annotations[constants.AnnotationSchedulingPolicyParam] = fmt.Sprintf(
			"%s=%.0f %s=%s", constants.SchedulingPolicyTimeoutParam, r.request.Gang.Timeout, constants.SchedulingPolicyStyleParam, r.gangStyle())
	}
}

func (g taskGroup) definition() map[string]any {
	spec := g.spec("")
	return map[string]any{
		"name": g.Name, "minMember": max(g.Members, 1), "minResource": requests(g.Size).Requests, "labels": g.Labels,
		"nodeSelector": spec.NodeSelector, "tolerations": spec.Tolerations, "affinity": spec.Affinity,
		"topologySpreadConstraints": spec.TopologySpreadConstraints,
	}
}
