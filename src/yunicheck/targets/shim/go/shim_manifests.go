package driver

import (
	"encoding/json"
	"fmt"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	v1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	helpers "k8s.io/component-helpers/resource"
)

const (
	namespace = "default"
	// The kubelet's default.
	podsPerNode      = 110
	defaultTaskGroup = "workers"
)

func (a amounts) list() v1.ResourceList {
	list := v1.ResourceList{}
	for kind, amount := range a {
		if kind == "vcore" {
			list[v1.ResourceCPU] = *quantity.NewMilliQuantity(amount, quantity.DecimalSI)
		} else {
			list[v1.ResourceName(kind)] = *quantity.NewQuantity(amount, quantity.DecimalSI)
		}
	}
	return list
}

func nodeStatus(capacity amounts) v1.NodeStatus {
	list := capacity.list()
	if _, given := list[v1.ResourcePods]; !given {
		list[v1.ResourcePods] = *quantity.NewQuantity(podsPerNode, quantity.DecimalSI)
	}
	return v1.NodeStatus{Capacity: list, Allocatable: list}
}

func newNode(r *request) *v1.Node {
	return &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: r.Node}, Spec: v1.NodeSpec{Unschedulable: r.Drained}, Status: nodeStatus(r.Capacity)}
}

// requests leaves out pods, which no container may ask for.
func requests(size amounts) v1.ResourceRequirements {
	list := size.list()
	delete(list, v1.ResourcePods)
	return v1.ResourceRequirements{Requests: list}
}

// sizeOf goes by Kubernetes' own rules. By the shim's, the shim could not be wrong.
func sizeOf(pod *v1.Pod) v1.ResourceList {
	size := helpers.PodRequests(pod, helpers.PodResourcesOptions{})
	size[v1.ResourcePods] = *quantity.NewQuantity(1, quantity.DecimalSI)
	return size
}

func appOf(pod *v1.Pod) string { return pod.Labels[constants.CanonicalLabelApplicationID] }

func newPod(r *request) *v1.Pod {
	pod := &v1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: r.Key, Namespace: namespace},
		Spec: v1.PodSpec{
			SchedulerName: v1.DefaultSchedulerName,
			NodeName:      r.Node,
			Priority:      &r.Priority,
			Containers:    []v1.Container{{Name: "main", Resources: requests(r.Size)}},
		},
	}
	if len(r.Sidecar) > 0 {
		always := v1.ContainerRestartPolicyAlways
		pod.Spec.InitContainers = []v1.Container{{Name: "sidecar", Resources: requests(r.Sidecar), RestartPolicy: &always}}
	}
	if len(r.Init) > 0 {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, v1.Container{Name: "init", Resources: requests(r.Init)})
	}
	if len(r.Overhead) > 0 {
		pod.Spec.Overhead = requests(r.Overhead).Requests
	}
	if r.RequiredNode != "" {
		asDaemon(pod, r.RequiredNode)
	}
	if r.App != "" {
		forYuniKorn(pod, r)
	}
	return pod
}

// asDaemon does what the DaemonSet controller does.
func asDaemon(pod *v1.Pod, node string) {
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet", Name: "daemon"}}
	pod.Spec.Tolerations = []v1.Toleration{{Key: v1.TaintNodeUnschedulable, Operator: v1.TolerationOpExists, Effect: v1.TaintEffectNoSchedule}}
	named := v1.NodeSelectorRequirement{Key: metav1.ObjectNameField, Operator: v1.NodeSelectorOpIn, Values: []string{node}}
	only := &v1.NodeSelector{NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchFields: []v1.NodeSelectorRequirement{named}}}}
	pod.Spec.Affinity = &v1.Affinity{NodeAffinity: &v1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: only}}
}

func requiredNodeOf(pod *v1.Pod) string {
	if pod.Spec.Affinity == nil {
		return ""
	}
	return pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchFields[0].Values[0]
}

// forYuniKorn does what the user and the admission controller do.
func forYuniKorn(pod *v1.Pod, r *request) {
	pod.Spec.SchedulerName = constants.SchedulerName
	pod.Labels = map[string]string{constants.CanonicalLabelApplicationID: r.App, constants.CanonicalLabelQueueName: r.Queue}
	pod.Annotations = map[string]string{constants.DomainYuniKorn + "user.info": asJSON(map[string]any{"user": r.User, "groups": r.groups()})}
	group := defaultTaskGroup
	if r.TaskGroup != "" {
		group, pod.Annotations[constants.AnnotationTaskGroupName] = r.TaskGroup, r.TaskGroup
	}
	if gang := r.Gang; gang != nil {
		pod.Annotations[constants.AnnotationTaskGroups] = asJSON([]map[string]any{
			{"name": group, "minMember": max(gang.Members, 1), "minResource": requests(gang.Size).Requests},
		})
		pod.Annotations[constants.AnnotationSchedulingPolicyParam] = fmt.Sprintf(
			"%s=%.0f %s=%s", constants.SchedulingPolicyTimeoutParam, gang.Timeout, constants.SchedulingPolicyStyleParam, r.gangStyle())
	}
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	must(err)
	return string(text)
}
