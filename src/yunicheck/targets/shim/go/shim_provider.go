package driver

import (
	"maps"

	"github.com/apache/yunikorn-k8shim/pkg/client"
	"github.com/apache/yunikorn-k8shim/pkg/common/constants"
	"github.com/apache/yunikorn-k8shim/pkg/common/test"
	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/volumebinding"
)

// nowhere is a client set without a transport. Informers are made from it for their stores, and never run.
var nowhere = &kubernetes.Clientset{}

// provider is all that the shim knows of Kubernetes.
type provider struct {
	api     *apiServer
	clients *client.Clients
}

func newProvider(api *apiServer, core *link) *provider {
	factory := informers.NewSharedInformerFactory(nowhere, 0)
	kinds, storage := factory.Core().V1(), factory.Storage().V1()
	api.nodeWatch.open(kinds.Nodes().Informer().GetIndexer())
	api.podWatch.open(kinds.Pods().Informer().GetIndexer())
	must(kinds.Namespaces().Informer().GetIndexer().Add(&v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	return &provider{api, &client.Clients{
		KubeClient:            kubeClient{api},
		SchedulerAPI:          core,
		InformerFactory:       factory,
		NodeInformer:          kinds.Nodes(),
		PodInformer:           kinds.Pods(),
		NamespaceInformer:     kinds.Namespaces(),
		ConfigMapInformer:     kinds.ConfigMaps(),
		PVInformer:            kinds.PersistentVolumes(),
		PVCInformer:           kinds.PersistentVolumeClaims(),
		StorageClassInformer:  storage.StorageClasses(),
		CSINodeInformer:       storage.CSINodes(),
		PriorityClassInformer: factory.Scheduling().V1().PriorityClasses(),
		VolumeBinder:          noVolumes{test.NewVolumeBinderMock()},
	}}
}

// noVolumes is Kubernetes' volume binder as it is for a pod without volumes.
type noVolumes struct{ *test.VolumeBinderMock }

// FindPodVolumes never gives nil, as the mock's does.
func (noVolumes) FindPodVolumes(klog.Logger, *v1.Pod, *volumebinding.PodVolumeClaims, *v1.Node) (*volumebinding.PodVolumes, volumebinding.ConflictReasons, error) {
	return &volumebinding.PodVolumes{}, nil, nil
}

func must(err error) {
	if err != nil {
		giveUp(err.Error())
	}
}

func (p *provider) GetAPIs() *client.Clients { return p.clients }
func (p *provider) Start()                   {}
func (p *provider) Stop()                    {}
func (p *provider) WaitForSync()             {}
func (p *provider) IsTestingMode() bool      { return false }

func (p *provider) AddEventHandler(handlers *client.ResourceEventHandlers) error {
	switch handlers.Type {
	case client.NodeInformerHandlers:
		p.api.nodeWatch.listen(handlers)
	case client.PodInformerHandlers:
		p.api.podWatch.listen(handlers)
	}
	return nil
}

// kubeClient takes the shim's own calls to the API server.
type kubeClient struct{ api *apiServer }

func (c kubeClient) GetClientSet() kubernetes.Interface { return nowhere }
func (c kubeClient) GetConfigs() *rest.Config           { return nil }

func (c kubeClient) GetConfigMap(_, name string) (*v1.ConfigMap, error) {
	if name != constants.ConfigMapName {
		return nil, nil
	}
	data := maps.Clone(settings)
	data[policyGroup+".yaml"] = c.api.queues
	return &v1.ConfigMap{Data: data}, nil
}

func (c kubeClient) Get(_, name string) (*v1.Pod, error) {
	if pod := c.api.Pods[name]; pod != nil {
		return pod.DeepCopy(), nil
	}
	return nil, apierrors.NewNotFound(v1.Resource("pods"), name)
}

func (c kubeClient) Create(pod *v1.Pod) (*v1.Pod, error) {
	return c.api.createPlaceholder(pod.DeepCopy()).DeepCopy(), nil
}

func (c kubeClient) Delete(pod *v1.Pod) error {
	_, err := c.Get(pod.Namespace, pod.Name)
	c.api.deletePod(pod.Name)
	return err
}

func (c kubeClient) UpdatePod(pod *v1.Pod, change func(*v1.Pod)) (*v1.Pod, error) {
	c.api.changePod(pod.Name, change)
	return c.Get(pod.Namespace, pod.Name)
}

// UpdateStatus puts the status on the latest version of the pod, as the shim's own client does.
func (c kubeClient) UpdateStatus(pod *v1.Pod) (*v1.Pod, error) {
	return c.UpdatePod(pod, func(latest *v1.Pod) { latest.Status = *pod.Status.DeepCopy() })
}

func (c kubeClient) Bind(pod *v1.Pod, node string) error {
	return c.api.binds.attempt(pod.Name, func() error {
		latest, err := c.Get(pod.Namespace, pod.Name)
		if err != nil {
			return err
		}
		if latest.Spec.NodeName != "" {
			return apierrors.NewConflict(v1.Resource("pods/binding"), pod.Name, errBound)
		}
		// The API server does not ask whether the node exists.
		c.api.changePod(pod.Name, func(latest *v1.Pod) { latest.Spec.NodeName = node })
		return nil
	})
}
