package driver

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/apache/yunikorn-k8shim/pkg/admission"
	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	"github.com/apache/yunikorn-k8shim/pkg/conf"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"
)

const queuesKey = policyGroup + ".yaml"

// kubernetesCluster is the API server, with the kubelets and controllers around it.
// Its exported fields outlive a restart of the scheduler.
type kubernetesCluster struct {
	*apiServer
	// InForce is the last configuration of the queues that the core accepted.
	InForce string
	// Quotas has what each namespace was last given.
	Quotas map[string]namespaceSettings
	// Placeholders has the key for each name that the shim has made up.
	Placeholders map[string]string
	// Admitted has the applications whose pods go through the admission controller.
	Admitted map[string]bool
	// Service has the shim's own settings in yunikorn-configs.
	Service map[string]string

	// delays has the time that each claim's volume takes, and provisioning counts those under way.
	delays       map[string]time.Duration
	provisioning int
	faults       faults
	webhook      *admission.AdmissionController
	// refusals counts the steps that the API server refused, and refusal is the last one's reason.
	refusals int64
	refusal  string
}

func newCluster(s *session, reset *request) *kubernetesCluster {
	k := &kubernetesCluster{
		apiServer:    newAPIServer(s),
		InForce:      string(reset.Config),
		Quotas:       map[string]namespaceSettings{},
		Placeholders: map[string]string{},
		Admitted:     map[string]bool{},
		delays:       map[string]time.Duration{},
		faults:       newFaults(),
	}
	if reset.Saved != "" {
		must(json.Unmarshal([]byte(reset.Saved), k))
	}
	for _, watch := range k.watches {
		watch.relist()
	}
	must(k.Namespaces.ensure(&v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: conf.GetSchedulerConf().Namespace}}))
	// A scheduler does not start on a configuration that it rejects, so an operator would have put the old one back.
	must(k.ConfigMaps.put(k.configs(k.InForce, nil)))
	for _, claim := range k.Claims.sorted() {
		if claim.Annotations[volume.AnnSelectedNode] != "" && claim.Spec.VolumeName == "" {
			k.provision(claim)
		}
	}
	return k
}

// configs is yunikorn-configs.
func (k *kubernetesCluster) configs(queues string, more map[string]string) *v1.ConfigMap {
	made := configMap(constants.ConfigMapName, queues)
	maps.Copy(made.Data, more)
	maps.Copy(made.Data, k.Service)
	return made
}

func configMap(name, queues string) *v1.ConfigMap {
	data := maps.Clone(settings)
	data[queuesKey] = queues
	return &v1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: conf.GetSchedulerConf().Namespace, Name: name}, Data: data}
}

// reconcile lets the kubelets and the garbage collector do all that is due.
func (k *kubernetesCluster) reconcile() {
	for version := int64(-1); version != k.Version; {
		version = k.Version
		for _, pod := range k.Pods.sorted() {
			k.tend(pod)
		}
	}
}

func (k *kubernetesCluster) tend(pod *v1.Pod) {
	switch owner, known := ownerOf(pod), k.Lives[keyOf(pod)].OnKubelet; {
	case pod.DeletionTimestamp != nil && hasEnded(pod):
		must(k.deletePod(pod, pointerTo[int64](0)))
	case pod.DeletionTimestamp != nil:
		if !time.Now().Before(pod.DeletionTimestamp.Time) {
			k.setPhase(pod, v1.PodFailed, "")
		}
	case owner != "" && k.pod(owner) == nil:
		must(k.deletePod(pod, nil))
	case pod.Status.Phase == v1.PodPending && known != "" && k.Nodes.has(pod.Spec.NodeName):
		// A kubelet puts back a status that was overwritten, and does not start the pod again.
		k.setPhase(pod, known, "")
	case pod.Status.Phase == v1.PodPending && k.Nodes.has(pod.Spec.NodeName) && (claimOf(pod) == "" || k.Claims.has(claimOf(pod))):
		if k.faults.strikes(faultyCall{"start", keyOf(pod)}) != nil || k.faults.strikes(faultyCall{"kubelet", pod.Spec.NodeName}) != nil {
			k.setPhase(pod, v1.PodFailed, "UnexpectedAdmissionError")
		} else {
			k.setPhase(pod, v1.PodRunning, "")
		}
	}
}

// setPhase is the kubelet's report.
func (k *kubernetesCluster) setPhase(pod *v1.Pod, phase v1.PodPhase, reason string) {
	k.Lives[keyOf(pod)].OnKubelet = phase
	must(k.Pods.change(pathOf(pod), "status", func(latest *v1.Pod) {
		latest.Status.Phase, latest.Status.Reason = phase, reason
		setCondition(latest, v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionTrue})
	}))
}

// ownerOf gives the key of the pod that owns this one, if any. The first pod of a gang owns its placeholders.
func ownerOf(pod *v1.Pod) string {
	if len(pod.OwnerReferences) == 1 && pod.OwnerReferences[0].Kind == "Pod" {
		return string(pod.OwnerReferences[0].UID)
	}
	return ""
}
