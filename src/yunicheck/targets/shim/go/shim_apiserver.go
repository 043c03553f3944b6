package driver

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/apache/yunikorn-k8shim/pkg/client"
	v1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	kubecache "k8s.io/client-go/tools/cache"
)

type kubeObject interface {
	metav1.Object
	runtime.Object
}

// apiServer is Kubernetes' API server. Users, controllers and the shim change it only through calls that the real
// one has too, and a test plays its journal on a real one. Its exported fields outlive a restart of the scheduler.
type apiServer struct {
	Nodes          shelf[*v1.Node]
	Pods           shelf[*v1.Pod]
	Namespaces     shelf[*v1.Namespace]
	ConfigMaps     shelf[*v1.ConfigMap]
	Claims         shelf[*v1.PersistentVolumeClaim]
	Volumes        shelf[*v1.PersistentVolume]
	StorageClasses shelf[*storagev1.StorageClass]
	Classes        shelf[*schedulingv1.PriorityClass]
	RuntimeClasses shelf[*nodev1.RuntimeClass]
	// Version counts the changes.
	Version int64
	// Lives has every pod that there has been, by its key, which is its UID.
	Lives map[string]*life

	journal   journal
	informers informers.SharedInformerFactory
	// watches has one for each shelf, by the shim's word for its kind.
	watches map[client.Type]*eventWatch
}

// life is a pod's last version, and what that does not show.
type life struct {
	Pod  *v1.Pod
	Gone bool
	// Born is the server's version at its creation.
	Born int64
	// OnKubelet is the phase that its kubelet last reported.
	OnKubelet v1.PodPhase
	// EndedByShim is true if the shim deleted it or set it to Failed.
	EndedByShim bool
	// SecondPass is what the admission controller would change if it saw the pod again.
	SecondPass string
}

type journal struct {
	Calls  []apiCall    `json:"calls"`
	Events []watchEvent `json:"events"`
}

type apiCall struct {
	Method      string `json:"method"`
	Resource    string `json:"resource"`
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
	Subresource string `json:"subresource"`
	Body        any    `json:"body"`
	// Refusal is the HTTP status, or 0.
	Refusal int32 `json:"refusal"`
}

type watchEvent struct {
	Resource string     `json:"resource"`
	Type     string     `json:"type"`
	Object   kubeObject `json:"object"`
}

// shelf has the objects of one kind. An object is replaced, never changed.
type shelf[T kubeObject] struct {
	Objects  map[string]T
	api      *apiServer
	resource string
	// admit completes an object, or refuses it. For a new one, old is nil.
	admit func(object, old T) error
	watch *eventWatch
}

func newAPIServer(s *session) *apiServer {
	const noHandlers = -1
	a := &apiServer{Lives: map[string]*life{}, informers: informers.NewSharedInformerFactory(nowhere, 0), watches: map[client.Type]*eventWatch{}}
	a.Nodes.open(a, s, "nodes", client.NodeInformerHandlers, admitNode)
	a.Pods.open(a, s, "pods", client.PodInformerHandlers, a.admitPod)
	a.Namespaces.open(a, s, "namespaces", client.NamespaceInformerHandlers, admitNamespace)
	a.ConfigMaps.open(a, s, "configmaps", client.ConfigMapInformerHandlers, admitAny)
	a.Claims.open(a, s, "persistentvolumeclaims", client.PVCInformerHandlers, admitClaim)
	a.Volumes.open(a, s, "persistentvolumes", client.PVInformerHandlers, admitVolume)
	a.StorageClasses.open(a, s, "storageclasses", client.StorageInformerHandlers, admitStorageClass)
	a.Classes.open(a, s, "priorityclasses", client.PriorityClassInformerHandlers, admitClass)
	a.RuntimeClasses.open(a, s, "runtimeclasses", noHandlers, admitAny)
	return a
}

func (s *shelf[T]) open(api *apiServer, session *session, resource string, kind client.Type, admit func(object, old T) error) {
	var example T
	api.watches[kind] = newWatch(session, api.informers, example, func() (listed []kubeObject) {
		for _, object := range s.sorted() {
			listed = append(listed, object)
		}
		return listed
	})
	*s = shelf[T]{map[string]T{}, api, resource, admit, api.watches[kind]}
}

func (s *shelf[T]) sorted() (listed []T) {
	for _, path := range slices.Sorted(maps.Keys(s.Objects)) {
		listed = append(listed, s.Objects[path])
	}
	return listed
}

func pathTo(namespace, name string) string { return kubecache.NewObjectName(namespace, name).String() }

func pathOf(object metav1.Object) string { return pathTo(object.GetNamespace(), object.GetName()) }

func copyOf[T kubeObject](object T) T { return object.DeepCopyObject().(T) }

func (s *shelf[T]) has(path string) bool {
	_, found := s.Objects[path]
	return found
}

func (s *shelf[T]) kind() schema.GroupResource { return schema.GroupResource{Resource: s.resource} }

// serve notes a call in the journal.
func (s *shelf[T]) serve(method string, about metav1.Object, subresource string, body any, handle func() error) error {
	err := handle()
	call := apiCall{method, s.resource, about.GetNamespace(), about.GetName(), subresource, body, 0}
	if status := (*apierrors.StatusError)(nil); errors.As(err, &status) {
		call.Refusal = status.ErrStatus.Code
	}
	s.api.journal.Calls = append(s.api.journal.Calls, call)
	return err
}

// serveOn is for a call about an object that must exist. It goes by name, as the real server does.
func (s *shelf[T]) serveOn(method string, about metav1.Object, subresource string, body any, handle func(latest T) error) error {
	return s.serve(method, about, subresource, body, func() error {
		if !s.has(pathOf(about)) {
			return apierrors.NewNotFound(s.kind(), about.GetName())
		}
		return handle(s.Objects[pathOf(about)])
	})
}

func (s *shelf[T]) create(given T) error {
	return s.serve(http.MethodPost, given, "", given, func() error {
		var none T
		object := copyOf(given)
		object.SetCreationTimestamp(metav1.Now().Rfc3339Copy())
		if object.GetUID() == "" {
			object.SetUID(types.UID(fmt.Sprint(s.resource, s.api.Version)))
		}
		if namespace := object.GetNamespace(); namespace != "" && !s.api.Namespaces.has(namespace) {
			return apierrors.NewNotFound(s.api.Namespaces.kind(), namespace)
		}
		if err := s.admit(object, none); err != nil {
			return err
		}
		if s.has(pathOf(object)) {
			return apierrors.NewAlreadyExists(s.kind(), object.GetName())
		}
		s.store("ADDED", object)
		return nil
	})
}

// ensure creates what is not there yet.
func (s *shelf[T]) ensure(object T) error {
	if s.has(pathOf(object)) {
		return nil
	}
	return s.create(object)
}

// put creates an object, or replaces the one of its name.
func (s *shelf[T]) put(object T) error {
	if s.has(pathOf(object)) {
		return s.update(object, "")
	}
	return s.create(object)
}

func (s *shelf[T]) update(given T, subresource string) error {
	return s.serveOn(http.MethodPut, given, subresource, given, func(old T) error {
		if version := given.GetResourceVersion(); version != "" && version != old.GetResourceVersion() {
			return apierrors.NewConflict(s.kind(), given.GetName(), errors.New("the object has been modified"))
		}
		object := copyOf(given)
		object.SetUID(old.GetUID())
		object.SetCreationTimestamp(old.GetCreationTimestamp())
		object.SetResourceVersion(old.GetResourceVersion())
		if err := s.admit(object, old); err != nil {
			return err
		}
		s.replace(old, object)
		return nil
	})
}

// change reads, edits and writes, as a client does. What is not there is left alone.
func (s *shelf[T]) change(path, subresource string, edit func(T)) error {
	if !s.has(path) {
		return nil
	}
	object := copyOf(s.Objects[path])
	edit(object)
	return s.update(object, subresource)
}

func (s *shelf[T]) remove(name metav1.Object) error {
	return s.serveOn(http.MethodDelete, name, "", nil, func(latest T) error {
		s.store("DELETED", copyOf(latest))
		return nil
	})
}

// replace sends no event if nothing changes.
func (s *shelf[T]) replace(old, object T) {
	if !equality.Semantic.DeepEqual(old, object) {
		s.store("MODIFIED", object)
	}
}

func (s *shelf[T]) store(change string, object T) {
	a, gone := s.api, change == "DELETED"
	a.Version++
	object.SetResourceVersion(strconv.FormatInt(a.Version, 10))
	if gone {
		delete(s.Objects, pathOf(object))
	} else {
		s.Objects[pathOf(object)] = object
	}
	if pod, isPod := any(object).(*v1.Pod); isPod {
		if change == "ADDED" {
			a.Lives[keyOf(pod)] = &life{Born: a.Version}
		}
		a.Lives[keyOf(pod)].Pod, a.Lives[keyOf(pod)].Gone = pod, gone
	}
	event := watchEvent{s.resource, change, object}
	a.journal.Events = append(a.journal.Events, event)
	s.watch.send(event)
}

func versionOf(object metav1.Object) int64 {
	version, err := strconv.ParseInt(object.GetResourceVersion(), 10, 64)
	must(err)
	return version
}
