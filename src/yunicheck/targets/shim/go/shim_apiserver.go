package driver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// stored is what outlives a restart of the scheduler. An object is replaced, never changed.
type stored struct {
	Nodes map[string]*v1.Node
	Pods  map[string]*v1.Pod
	// Deleted has the last version of each pod that is gone. A pod's name is its UID, so none is used twice.
	Deleted map[string]*v1.Pod
}

// apiServer is Kubernetes: the API server, a kubelet that starts pods at once, and the garbage collector.
// What it would refuse does nothing.
type apiServer struct {
	stored
	nodeWatch, podWatch watch
	binds               binds
	queues              string
}

func newAPIServer(s *session, reset *request) *apiServer {
	a := &apiServer{
		stored: stored{map[string]*v1.Node{}, map[string]*v1.Pod{}, map[string]*v1.Pod{}},
		binds:  binds{failing: map[string]bool{}, failed: map[string]time.Time{}},
		queues: string(reset.Config),
	}
	if reset.Saved != "" {
		must(json.Unmarshal([]byte(reset.Saved), &a.stored))
	}
	a.nodeWatch = watch{session: s, list: func() []runtime.Object { return byName(a.Nodes) }}
	a.podWatch = watch{session: s, list: func() []runtime.Object { return byName(a.Pods) }}
	return a
}

func byName[T runtime.Object](named map[string]T) (listed []runtime.Object) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		listed = append(listed, named[name])
	}
	return listed
}

func (a *apiServer) apply(r *request) {
	events := &a.podWatch
	if r.Kind == "nodes" {
		events = &a.nodeWatch
	}
	switch r.Op {
	case "add-node":
		if a.Nodes[r.Node] == nil {
			a.putNode(newNode(r))
		}
	case "resize-node":
		a.changeNode(r.Node, func(node *v1.Node) { node.Status = nodeStatus(r.Capacity) })
	case "drain-node", "undrain-node":
		a.changeNode(r.Node, func(node *v1.Node) { node.Spec.Unschedulable = r.Op == "drain-node" })
	case "remove-node":
		if node := a.Nodes[r.Node]; node != nil {
			delete(a.Nodes, r.Node)
			a.nodeWatch.send(node, true)
		}
	case "add-pod":
		a.createPod(newPod(r))
	case "foreign":
		if a.Pods[r.Key] == nil {
			a.createPod(newPod(r))
		} else {
			a.resizePod(r)
		}
	case "assign-pod":
		if pod := a.Pods[r.Key]; pod != nil && pod.Spec.NodeName == "" && appOf(pod) == "" {
			a.changePod(r.Key, func(pod *v1.Pod) { pod.Spec.NodeName = r.Node })
		}
	case "resize":
		a.resizePod(r)
	case "finish-pod":
		if pod := a.Pods[r.Key]; pod != nil && pod.Status.Phase == v1.PodRunning {
			a.changePod(r.Key, func(pod *v1.Pod) { pod.Status.Phase = v1.PodSucceeded })
		}
	case "delete-pod", "release":
		a.deletePod(r.Key)
	case "hold-events":
		events.held = true
	case "deliver-event":
		events.deliverOne()
	case "resume-events":
		events.resume()
	case "relist":
		events.relist()
	case "hold-binds":
		a.binds.hold()
	case "resume-binds":
		a.binds.resume()
	case "fail-bind":
		a.binds.failing[r.Key] = true
	default:
		giveUp("unknown operation " + r.Op)
	}
}

func (a *apiServer) putNode(node *v1.Node) {
	a.Nodes[node.Name] = node
	a.nodeWatch.send(node, false)
}

func (a *apiServer) changeNode(name string, change func(*v1.Node)) {
	if node := a.Nodes[name]; node != nil {
		node = node.DeepCopy()
		change(node)
		a.putNode(node)
	}
}

func (a *apiServer) isTaken(name string) bool { return a.Pods[name] != nil || a.Deleted[name] != nil }

func (a *apiServer) createPod(pod *v1.Pod) {
	if a.isTaken(pod.Name) {
		return
	}
	pod.UID, pod.CreationTimestamp = types.UID(pod.Name), metav1.Now().Rfc3339Copy()
	// A turn of the shim's loop takes no time here. In a cluster it takes a second, and recovery relies on that.
	if owner := a.Pods[ownerOf(pod)]; owner != nil && !owner.CreationTimestamp.Before(&pod.CreationTimestamp) {
		pod.CreationTimestamp.Time = owner.CreationTimestamp.Add(time.Second)
	}
	pod.Status.Phase = v1.PodPending
	a.putPod(pod)
}

// createPlaceholder names the pod ph1, ph2 and so on, since the shim's names are random.
func (a *apiServer) createPlaceholder(pod *v1.Pod) *v1.Pod {
	for number := 1; number == 1 || a.isTaken(pod.Name); number++ {
		pod.Name = fmt.Sprint("ph", number)
	}
	a.createPod(pod)
	a.collectGarbage()
	return pod
}

func (a *apiServer) putPod(pod *v1.Pod) {
	a.Pods[pod.Name] = pod
	a.podWatch.send(pod, false)
	if pod.Status.Phase == v1.PodPending && a.Nodes[pod.Spec.NodeName] != nil {
		a.changePod(pod.Name, func(pod *v1.Pod) { pod.Status.Phase = v1.PodRunning })
	}
}

func (a *apiServer) changePod(name string, change func(*v1.Pod)) {
	if pod := a.Pods[name]; pod != nil && pod.Status.Phase != v1.PodSucceeded && pod.Status.Phase != v1.PodFailed {
		pod = pod.DeepCopy()
		change(pod)
		a.putPod(pod)
	}
}

func (a *apiServer) resizePod(r *request) {
	a.changePod(r.Key, func(pod *v1.Pod) { pod.Spec.Containers[0].Resources = requests(r.Size) })
}

func (a *apiServer) deletePod(name string) {
	if pod := a.Pods[name]; pod != nil {
		delete(a.Pods, name)
		a.Deleted[name] = pod
		a.podWatch.send(pod, true)
		a.collectGarbage()
	}
}

// ownerOf names the pod that owns this one, if any. The first pod of a gang owns its placeholders.
func ownerOf(pod *v1.Pod) string {
	if len(pod.OwnerReferences) == 1 && pod.OwnerReferences[0].Kind == "Pod" {
		return pod.OwnerReferences[0].Name
	}
	return ""
}

// collectGarbage deletes the pods whose owner is gone.
func (a *apiServer) collectGarbage() {
	for _, name := range slices.Sorted(maps.Keys(a.Pods)) {
		if pod := a.Pods[name]; pod != nil && ownerOf(pod) != "" && a.Pods[ownerOf(pod)] == nil {
			a.deletePod(name)
		}
	}
}
