package driver

import (
	"fmt"

	"github.com/apache/yunikorn-k8shim/pkg/client"
	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	kubecache "k8s.io/client-go/tools/cache"
)

// nowhere is a client set without a transport. Informers are made from it for their stores, and never run.
var nowhere = &kubernetes.Clientset{}

// provider is all that the shim knows of Kubernetes.
type provider struct {
	cluster *kubernetesCluster
	clients *client.Clients
}

func newProvider(k *kubernetesCluster, core *link) *provider {
	kinds, storage := k.informers.Core().V1(), k.informers.Storage().V1()
	return &provider{k, &client.Clients{
		KubeClient:            kubeClient{k},
		SchedulerAPI:          core,
		InformerFactory:       k.informers,
		NodeInformer:          kinds.Nodes(),
		PodInformer:           kinds.Pods(),
		NamespaceInformer:     kinds.Namespaces(),
		ConfigMapInformer:     kinds.ConfigMaps(),
		PVInformer:            kinds.PersistentVolumes(),
		PVCInformer:           kinds.PersistentVolumeClaims(),
		StorageClassInformer:  storage.StorageClasses(),
		CSINodeInformer:       storage.CSINodes(),
		PriorityClassInformer: k.informers.Scheduling().V1().PriorityClasses(),
		VolumeBinder:          k.newVolumeBinder(),
	}}
}

func (p *provider) GetAPIs() *client.Clients { return p.clients }
func (p *provider) Start()                   {}
func (p *provider) Stop()                    {}
func (p *provider) WaitForSync()             {}
func (p *provider) IsTestingMode() bool      { return false }

func (p *provider) AddEventHandler(handlers *client.ResourceEventHandlers) error {
	var handler kubecache.ResourceEventHandler = kubecache.ResourceEventHandlerFuncs{
		AddFunc: handlers.AddFn, UpdateFunc: handlers.UpdateFn, DeleteFunc: handlers.DeleteFn,
	}
	if handlers.FilterFn != nil {
		handler = kubecache.FilteringResourceEventHandler{FilterFunc: handlers.FilterFn, Handler: handler}
	}
	if events := p.cluster.watches[handlers.Type]; events != nil {
		events.listen(handler)
	}
	return nil
}

// kubeClient takes the shim's own calls to the API server. As in the shim's own client, all but a bind go by name.
type kubeClient struct{ *kubernetesCluster }

func (c kubeClient) GetClientSet() kubernetes.Interface { return nowhere }
func (c kubeClient) GetConfigs() *rest.Config           { return nil }

func (c kubeClient) GetConfigMap(namespace, name string) (*v1.ConfigMap, error) {
	return c.ConfigMaps.Objects[pathTo(namespace, name)].DeepCopy(), nil
}

func (c kubeClient) Get(namespace, name string) (*v1.Pod, error) {
	if pod := c.Pods.Objects[pathTo(namespace, name)]; pod != nil {
		return pod.DeepCopy(), nil
	}
	return nil, apierrors.NewNotFound(c.Pods.kind(), name)
}

// These tell the race detector of the order that a real client's connection gives.
var fromServer, toServer = func() {}, func() {}

func (c kubeClient) attempt(verb, subject string, do func() error) error {
	fromServer()
	defer toServer()
	return c.faults.attempt(faultyCall{verb, subject}, func() error {
		fromServer()
		defer c.reconcile()
		return do()
	})
}

// Create names the pod ph1, ph2 and so on, since the shim's names are random.
func (c kubeClient) Create(given *v1.Pod) (created *v1.Pod, err error) {
	pod := given.DeepCopy()
	err = c.attempt("create", appOf(pod), func() (err error) {
		pod.Name = c.placeholderKey(given.Name)
		pod.UID = types.UID(pod.Name)
		if c.Admitted[appOf(pod)] {
			err = c.createAdmitted(pod, schedulerAccount, []string{"system:serviceaccounts"})
		} else {
			err = c.Pods.create(pod)
		}
		if err == nil {
			c.Placeholders[given.Name], created = pod.Name, c.pod(pod.Name).DeepCopy()
		}
		return err
	})
	return created, err
}

// placeholderKey is the same again while the pod is there, so that a second try finds it.
func (c kubeClient) placeholderKey(name string) string {
	if key := c.Placeholders[name]; c.pod(key) != nil {
		return key
	}
	for number := 1; ; number++ {
		if key := fmt.Sprint("ph", number); c.Lives[key] == nil {
			return key
		}
	}
}

// watchingItsEnd notes if a call ends the pod of that name.
func (c kubeClient) watchingItsEnd(pod *v1.Pod, do func() error) func() error {
	isOver := func(pod *v1.Pod) bool { return hasEnded(pod) || pod.DeletionTimestamp != nil }
	return func() error {
		before := c.Pods.Objects[pathOf(pod)]
		err := do()
		if before != nil && !isOver(before) && isOver(c.Lives[keyOf(before)].Pod) {
			c.Lives[keyOf(before)].EndedByShim = true
		}
		return err
	}
}

func (c kubeClient) Delete(pod *v1.Pod) error {
	return c.attempt("delete", keyOf(pod), c.watchingItsEnd(pod, func() error { return c.deletePod(pod.DeepCopy(), nil) }))
}

func (c kubeClient) change(pod *v1.Pod, subresource string, edit func(*v1.Pod)) (changed *v1.Pod, err error) {
	err = c.attempt("update", keyOf(pod), c.watchingItsEnd(pod, func() (err error) {
		if err = c.Pods.change(pathOf(pod), subresource, edit); err == nil {
			changed, err = c.Get(pod.Namespace, pod.Name)
		}
		return err
	}))
	if err != nil {
		return pod, err
	}
	return changed, nil
}

func (c kubeClient) UpdatePod(pod *v1.Pod, edit func(*v1.Pod)) (*v1.Pod, error) {
	return c.change(pod, "", edit)
}

func (c kubeClient) UpdateStatus(pod *v1.Pod) (*v1.Pod, error) {
	return c.change(pod, "status", func(latest *v1.Pod) { latest.Status = *pod.Status.DeepCopy() })
}

func (c kubeClient) Bind(pod *v1.Pod, node string) error {
	return c.attempt("bind", keyOf(pod), func() error { return c.bind(pod, node) })
}

// recorder takes the events that the shim posts on pods. One that comes again only adds to a count in Kubernetes.
type recorder struct {
	seen   map[[5]string]bool
	untold encoder
}

func (r *recorder) Eventf(regarding, _ runtime.Object, kind, reason, action, format string, args ...any) {
	pod, _ := regarding.(*v1.Pod)
	if pod == nil {
		return
	}
	note := fmt.Sprintf(format, args...)
	if event := [...]string{keyOf(pod), kind, reason, action, note}; !r.seen[event] {
		r.seen[event] = true
		r.untold.item()
		for at, name := range []string{"key", "type", "reason", "action", "note"} {
			r.untold.alwaysText(name, event[at])
		}
		r.untold.close('}')
	}
}
