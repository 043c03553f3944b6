// What the API server fills in and refuses. Where Kubernetes has a library for that, it is used.

package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	fields "k8s.io/apimachinery/pkg/util/validation/field"
	podoptions "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	versioned "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"
	"k8s.io/kubernetes/pkg/apis/core/validation"
)

const highestUserPriority = 1_000_000_000

// invalid lets the given names pass, since a scenario may call its pods and nodes anything.
func invalid(kind, name string, faults fields.ErrorList, names ...string) error {
	faults = slices.DeleteFunc(faults, func(each *fields.Error) bool {
		value, isText := each.BadValue.(string)
		return isText && value != "" && slices.Contains(names, value)
	})
	if len(faults) == 0 {
		return nil
	}
	return apierrors.NewInvalid(schema.GroupKind{Kind: kind}, name, faults)
}

func admitAny[T any](_, _ T) error { return nil }

func admitNode(node, _ *v1.Node) error {
	versioned.SetObjectDefaults_Node(node)
	var inner core.Node
	must(versioned.Convert_v1_Node_To_core_Node(node, &inner, nil))
	return invalid("Node", node.Name, validation.ValidateNode(&inner), node.Name)
}

func admitNamespace(namespace, _ *v1.Namespace) error {
	versioned.SetObjectDefaults_Namespace(namespace)
	namespace.Spec.Finalizers = []v1.FinalizerName{v1.FinalizerKubernetes}
	var inner core.Namespace
	must(versioned.Convert_v1_Namespace_To_core_Namespace(namespace, &inner, nil))
	return invalid("Namespace", namespace.Name, validation.ValidateNamespace(&inner))
}

func admitClaim(claim, _ *v1.PersistentVolumeClaim) error {
	versioned.SetObjectDefaults_PersistentVolumeClaim(claim)
	return nil
}

func admitVolume(volume, _ *v1.PersistentVolume) error {
	versioned.SetObjectDefaults_PersistentVolume(volume)
	return nil
}

func admitStorageClass(class, _ *storagev1.StorageClass) error {
	class.ReclaimPolicy = pointerTo(v1.PersistentVolumeReclaimDelete)
	return nil
}

func admitClass(class, old *schedulingv1.PriorityClass) error {
	class.PreemptionPolicy = cmp.Or(class.PreemptionPolicy, pointerTo(v1.PreemptLowerPriority))
	var faults fields.ErrorList
	if class.Value > highestUserPriority {
		faults = append(faults, fields.Forbidden(fields.NewPath("value"), fmt.Sprint("may not be over ", highestUserPriority)))
	}
	if old != nil && (old.Value != class.Value || *old.PreemptionPolicy != *class.PreemptionPolicy) {
		faults = append(faults, fields.Forbidden(fields.NewPath("value"), "neither it nor the policy may change"))
	}
	return invalid("PriorityClass", class.Name, faults)
}

func (a *apiServer) admitPod(pod, old *v1.Pod) error {
	if old == nil {
		return a.admitNewPod(pod)
	}
	if equality.Semantic.DeepEqual(pod.Spec, old.Spec) {
		pod.Status.QOSClass = cmp.Or(pod.Status.QOSClass, old.Status.QOSClass)
		return nil
	}
	versioned.SetObjectDefaults_Pod(pod)
	after, before := innerPod(pod), innerPod(old)
	options := podoptions.GetValidationOptionsFromPodSpecAndMeta(&after.Spec, &before.Spec, &after.ObjectMeta, &before.ObjectMeta)
	validate := validation.ValidatePodUpdate
	if !equality.Semantic.DeepEqual(pod.Spec.Containers[0].Resources, old.Spec.Containers[0].Resources) {
		validate = validation.ValidatePodResize
	}
	return invalid("Pod", pod.Name, validate(after, before, options), pod.Name, pod.Spec.NodeName, requiredNodeOf(pod))
}

func (a *apiServer) admitNewPod(pod *v1.Pod) error {
	versioned.SetObjectDefaults_Pod(pod)
	if err := a.resolveClasses(pod); err != nil {
		return apierrors.NewForbidden(a.Pods.kind(), pod.Name, err)
	}
	pod.Status = v1.PodStatus{Phase: v1.PodPending, QOSClass: qos.ComputePodQOS(pod)}
	if len(pod.Spec.SchedulingGates) > 0 {
		setCondition(pod, v1.PodCondition{
			Type: v1.PodScheduled, Status: v1.ConditionFalse, Reason: v1.PodReasonSchedulingGated,
			Message: "Scheduling is blocked due to non-empty scheduling gates",
		})
	}
	// A turn of the shim's loop takes no time here. In a cluster it takes a second, and recovery relies on that.
	if owner := a.Lives[ownerOf(pod)]; owner != nil && !owner.Pod.CreationTimestamp.Before(&pod.CreationTimestamp) {
		pod.CreationTimestamp.Time = owner.Pod.CreationTimestamp.Add(time.Second)
	}
	inner := innerPod(pod)
	options := podoptions.GetValidationOptionsFromPodSpecAndMeta(&inner.Spec, nil, &inner.ObjectMeta, nil)
	return invalid("Pod", pod.Name, validation.ValidatePodCreate(inner, options), pod.Name, pod.Spec.NodeName, requiredNodeOf(pod))
}

// resolveClasses does what the admission plugins Priority and RuntimeClass do.
func (a *apiServer) resolveClasses(pod *v1.Pod) error {
	spec := &pod.Spec
	class := &schedulingv1.PriorityClass{PreemptionPolicy: pointerTo(v1.PreemptLowerPriority)}
	if name := spec.PriorityClassName; name != "" {
		if class = a.Classes.Objects[name]; class == nil {
			return fmt.Errorf("no PriorityClass with name %s was found", name)
		}
	}
	if spec.Priority != nil && *spec.Priority != class.Value {
		return errors.New("its priority is not that of its class")
	}
	spec.Priority, spec.PreemptionPolicy = &class.Value, class.PreemptionPolicy
	if name := spec.RuntimeClassName; name != nil {
		if !a.RuntimeClasses.has(*name) {
			return fmt.Errorf("RuntimeClass %s not found", *name)
		}
		spec.Overhead = a.RuntimeClasses.Objects[*name].Overhead.PodFixed
	} else if spec.Overhead != nil {
		return errors.New("it has an overhead, but no RuntimeClass")
	}
	return nil
}

func innerPod(pod *v1.Pod) *core.Pod {
	var inner core.Pod
	must(versioned.Convert_v1_Pod_To_core_Pod(pod, &inner, nil))
	return &inner
}

func pointerTo[T any](value T) *T { return &value }
