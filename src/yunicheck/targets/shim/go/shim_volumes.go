// Claims that bind on first use, through Kubernetes' own volume binder.

package driver

import (
	"context"
	"errors"
	"time"

	"github.com/apache/yunikorn-k8shim/pkg/conf"
	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	kubetesting "k8s.io/client-go/testing"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumebinding"
)

const storageClass = "node-local"

var (
	claimSize   = v1.ResourceList{v1.ResourceStorage: quantity.MustParse("1Gi")}
	claimAccess = []v1.PersistentVolumeAccessMode{v1.ReadWriteOnce}
	errVolumes  = errors.New("the pod cannot have its volumes on that node")
)

func (k *kubernetesCluster) addClaim(r *kubeStep) error {
	if err := k.Namespaces.ensure(newNamespace(r.Namespace, namespaceSettings{})); err != nil {
		return err
	}
	must(k.StorageClasses.ensure(&storagev1.StorageClass{
		ObjectMeta:        metav1.ObjectMeta{Name: storageClass},
		Provisioner:       ownDomain + storageClass,
		VolumeBindingMode: pointerTo(storagev1.VolumeBindingWaitForFirstConsumer),
	}))
	if path := pathTo(r.Namespace, r.Claim); !k.Claims.has(path) {
		k.delays[path] = r.Seconds.duration()
	}
	return k.Claims.create(&v1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Claim},
		Spec: v1.PersistentVolumeClaimSpec{
			AccessModes: claimAccess, StorageClassName: pointerTo(storageClass), Resources: v1.VolumeResourceRequirements{Requests: claimSize},
		},
	})
}

func claimOf(pod *v1.Pod) string {
	for _, each := range pod.Spec.Volumes {
		if each.PersistentVolumeClaim != nil {
			return pathTo(pod.Namespace, each.PersistentVolumeClaim.ClaimName)
		}
	}
	return ""
}

// provision makes a volume on the node that the scheduler chose, and binds the claim to it.
func (k *kubernetesCluster) provision(claim *v1.PersistentVolumeClaim) {
	here := v1.NodeSelectorRequirement{Key: v1.LabelHostname, Operator: v1.NodeSelectorOpIn, Values: []string{claim.Annotations[volume.AnnSelectedNode]}}
	made := &v1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: string(claim.UID)},
		Spec: v1.PersistentVolumeSpec{
			Capacity: claimSize, AccessModes: claimAccess, StorageClassName: storageClass,
			PersistentVolumeSource: v1.PersistentVolumeSource{Local: &v1.LocalVolumeSource{Path: "/data"}},
			ClaimRef:               &v1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			NodeAffinity:           &v1.VolumeNodeAffinity{Required: &v1.NodeSelector{NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchExpressions: []v1.NodeSelectorRequirement{here}}}}},
		},
	}
	must(k.Volumes.ensure(made))
	must(k.Claims.change(pathOf(claim), "", func(claim *v1.PersistentVolumeClaim) {
		claim.Spec.VolumeName, claim.Annotations[volume.AnnBindCompleted] = made.Name, "yes"
	}))
}

// volumeBinder is the real one, with faults.
type volumeBinder struct {
	volumebinding.SchedulerVolumeBinder
	faults *faults
}

func (k *kubernetesCluster) newVolumeBinder() volumeBinder {
	kinds, storage := k.informers.Core().V1(), k.informers.Storage().V1()
	client := &fake.Clientset{}
	client.AddReactor("update", "persistentvolumeclaims", k.updateClaim)
	// From Kubernetes 1.35 it returns an error as well.
	first := func(binder volumebinding.SchedulerVolumeBinder, errs ...error) volumeBinder {
		must(errors.Join(errs...))
		return volumeBinder{binder, &k.faults}
	}
	return first(volumebinding.NewVolumeBinder(
		klog.Background(), client, feature.Features{}, kinds.Pods(), kinds.Nodes(), storage.CSINodes(),
		kinds.PersistentVolumeClaims(), kinds.PersistentVolumes(), storage.StorageClasses(),
		volumebinding.CapacityCheck{CSIDriverInformer: storage.CSIDrivers(), CSIStorageCapacityInformer: storage.CSIStorageCapacities()},
		conf.GetSchedulerConf().VolumeBindTimeout,
	))
}

func (b volumeBinder) AssumePodVolumes(log klog.Logger, pod *v1.Pod, node string, volumes *volumebinding.PodVolumes) (allBound bool, err error) {
	err = b.faults.attempt(faultyCall{"volumes", keyOf(pod)}, func() (err error) {
		allBound, err = b.SchedulerVolumeBinder.AssumePodVolumes(log, pod, node, volumes)
		return err
	})
	return allBound, err
}

// FindPodVolumes notes a conflict as a failure, since the shim then sleeps and tries again.
func (b volumeBinder) FindPodVolumes(log klog.Logger, pod *v1.Pod, claims *volumebinding.PodVolumeClaims, node *v1.Node) (*volumebinding.PodVolumes, volumebinding.ConflictReasons, error) {
	volumes, conflicts, err := b.SchedulerVolumeBinder.FindPodVolumes(log, pod, claims, node)
	if err != nil || len(conflicts) > 0 {
		b.faults.note(faultyCall{"volumes", keyOf(pod)}, errVolumes)
	}
	return volumes, conflicts, err
}

// BindPodVolumes takes a second, after which the binder first looks at its claims.
func (b volumeBinder) BindPodVolumes(ctx context.Context, pod *v1.Pod, volumes *volumebinding.PodVolumes) (err error) {
	call := faultyCall{"bind", keyOf(pod)}
	b.faults.during(call, func() { err = b.SchedulerVolumeBinder.BindPodVolumes(ctx, pod, volumes) })
	b.faults.note(call, err)
	return err
}

// updateClaim is the one call that the binder makes to the API server.
func (k *kubernetesCluster) updateClaim(call kubetesting.Action) (handled bool, answer runtime.Object, err error) {
	claim := call.(kubetesting.UpdateAction).GetObject().(*v1.PersistentVolumeClaim)
	if err := k.Claims.update(claim, ""); err != nil {
		return true, nil, err
	}
	updated := k.Claims.Objects[pathOf(claim)]
	if delay := k.delays[pathOf(claim)]; delay == 0 {
		k.provision(updated)
	} else {
		k.provisioning++
		go func() {
			k.faults.hang(&fault{until: time.Now().Add(delay)})
			k.provision(updated)
			k.provisioning--
		}()
	}
	return true, updated.DeepCopy(), nil
}
