package driver

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Whatever else a ConfigMap is for, it must not bring these queues into force.
const otherQueues = `{"partitions":[{"name":"default","queues":[{"name":"root"}]}]}`

// kubeStep has the fields of scenario/operations/kubernetes.py that a request lacks.
type kubeStep struct {
	*request `json:"-"`
	constraints
	namespaceSettings
	Gang *struct {
		taskGroup
		Others []taskGroup `json:"others"`
	} `json:"gang"`
	Init          amounts  `json:"init"`
	Sidecar       amounts  `json:"sidecar"`
	Overhead      amounts  `json:"overhead"`
	Kind          string   `json:"kind"`
	Namespace     string   `json:"namespace"`
	Replaces      string   `json:"replaces"`
	Grace         int64    `json:"grace"`
	Gated         bool     `json:"gated"`
	Claim         string   `json:"claim"`
	PriorityClass string   `json:"priority-class"`
	Preemptible   *bool    `json:"preemptible"`
	Spelling      string   `json:"spelling"`
	Decoys        bool     `json:"decoys"`
	Admitted      bool     `json:"admitted"`
	PullSecrets   []string `json:"pull-secrets"`
	Taints        []string `json:"taints"`
	ConfigMap     string   `json:"config-map"`
	How           string   `json:"how"`

	VolumeBindTimeout int64 `json:"volume-bind-timeout"`
	DisableGangs      bool  `json:"disable-gangs"`
}

// apply carries out a step. One that the API server refuses does nothing.
func (k *kubernetesCluster) apply(r *request) {
	step := &kubeStep{request: r}
	must(json.Unmarshal(r.line, step))
	step.Namespace = cmp.Or(step.Namespace, metav1.NamespaceDefault)
	if err := k.carryOut(step); err != nil {
		k.refusals, k.refusal = k.refusals+1, err.Error()
	}
	k.reconcile()
}

func (k *kubernetesCluster) carryOut(r *kubeStep) error {
	events := k.Pods.watch
	if r.Kind == "nodes" {
		events = k.Nodes.watch
	}
	switch r.Op {
	case "add-node":
		return k.Nodes.create(newNode(r))
	case "resize-node":
		return k.Nodes.change(r.Node, "status", func(node *v1.Node) { node.Status = nodeStatus(r.Capacity) })
	case "drain-node", "undrain-node":
		return k.Nodes.change(r.Node, "", func(node *v1.Node) { node.Spec.Unschedulable = r.Op == "drain-node" })
	case "label-node":
		return k.Nodes.change(r.Node, "", func(node *v1.Node) { node.Labels = nodeLabels(r) })
	case "taint-node":
		return k.Nodes.change(r.Node, "", func(node *v1.Node) { node.Spec.Taints = taints(r.Taints) })
	case "remove-node":
		return k.Nodes.remove(&metav1.ObjectMeta{Name: r.Node})
	case "add-pod":
		return k.addPod(r)
	case "foreign":
		if k.Lives[r.Key] == nil {
			return k.addPod(r)
		}
		fallthrough
	case "resize", "assign-pod", "ungate-pod", "finish-pod", "fail-pod", "delete-pod", "release", "evict-pod":
		if pod := k.pod(r.Key); pod != nil {
			return k.changePod(pod, r)
		}
	case "put-namespace":
		k.Quotas[r.Namespace] = r.namespaceSettings
		return k.Namespaces.put(newNamespace(r.Namespace, r.namespaceSettings))
	case "put-priority-class":
		return k.Classes.put(newClass(r))
	case "delete-priority-class":
		return k.Classes.remove(&metav1.ObjectMeta{Name: r.PriorityClass})
	case "add-claim":
		return k.addClaim(r)
	case "reload":
		return k.ConfigMaps.put(k.configs(string(r.Config), r.Settings))
	case "configure-shim":
		k.Service = map[string]string{
			conf.CMSvcVolumeBindTimeout:     cmp.Or(time.Duration(r.VolumeBindTimeout)*time.Second, conf.DefaultVolumeBindTimeout).String(),
			conf.CMSvcDisableGangScheduling: strconv.FormatBool(r.DisableGangs),
		}
		data := k.ConfigMaps.Objects[pathTo(conf.GetSchedulerConf().Namespace, constants.ConfigMapName)].Data
		return k.ConfigMaps.put(k.configs(data[queuesKey], data))
	case "put-config-map":
		return k.ConfigMaps.put(configMap(r.ConfigMap, otherQueues))
	case "delete-config-map":
		return k.ConfigMaps.remove(configMap(r.ConfigMap, ""))
	case "hold-events":
		events.held = true
	case "deliver-event":
		events.deliverOne()
	case "resume-events":
		events.resume()
	case "relist":
		events.relist()
	case "hold-binds":
		k.faults.holdBinds()
	case "resume-binds":
		k.faults.resumeBinds()
	case "fail-bind", "fail-delete", "fail-update", "fail-volumes", "fail-create", "fail-start":
		k.faults.plan(faultyCall{strings.TrimPrefix(r.Op, "fail-"), r.Key + r.App}, r.How, r.Seconds.duration())
	case "fail-kubelet":
		k.faults.plan(faultyCall{"kubelet", r.Node}, "", math.MaxInt64)
	case "end-faults":
		k.faults.end()
	default:
		giveUp("unknown operation " + r.Op)
	}
	return nil
}

func (k *kubernetesCluster) changePod(pod *v1.Pod, r *kubeStep) error {
	switch running := pod.Status.Phase == v1.PodRunning; {
	case r.Op == "delete-pod" || r.Op == "release":
		return k.deletePod(pod, nil)
	case r.Op == "evict-pod":
		return k.evict(pod)
	case hasEnded(pod):
	case r.Op == "resize" || r.Op == "foreign":
		return k.Pods.change(pathOf(pod), "resize", func(pod *v1.Pod) { resize(&pod.Spec.Containers[0].Resources, r.Size) })
	case r.Op == "assign-pod" && appOf(pod) == "":
		return k.bind(pod, r.Node)
	case r.Op == "ungate-pod":
		return k.Pods.change(pathOf(pod), "", func(pod *v1.Pod) { pod.Spec.SchedulingGates = nil })
	case r.Op == "finish-pod" && running:
		k.setPhase(pod, v1.PodSucceeded, "")
	case r.Op == "fail-pod" && running:
		k.setPhase(pod, v1.PodFailed, "")
	}
	return nil
}

// addPod first makes what Kubernetes wants for the pod's namespace, priority and overhead.
func (k *kubernetesCluster) addPod(r *kubeStep) error {
	if k.Lives[r.Key] != nil {
		return nil
	}
	pod := newPod(r)
	if earlier := k.Lives[r.Replaces]; earlier != nil {
		pod.Name = earlier.Pod.Name
	}
	if err := k.Namespaces.ensure(newNamespace(r.Namespace, namespaceSettings{})); err != nil {
		return err
	}
	if r.Priority != 0 && r.PriorityClass == "" {
		class := classFor(r.Priority)
		pod.Spec.PriorityClassName = class.Name
		if err := k.Classes.ensure(class); err != nil {
			return err
		}
	}
	if len(r.Overhead) > 0 {
		class := runtimeClassFor(r.Overhead)
		pod.Spec.RuntimeClassName = &class.Name
		must(k.RuntimeClasses.ensure(class))
	}
	if !r.Admitted {
		return k.Pods.create(pod)
	}
	k.Admitted[r.App] = true
	return k.createAdmitted(pod, r.User, r.groups())
}
