package driver

import (
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	kubecache "k8s.io/client-go/tools/cache"
)

// eventWatch stands in for the informer of one kind. As in client-go, events of a kind keep their order, the
// store is ahead of the handlers, and the handlers of each kind run on a goroutine of their own.
type eventWatch struct {
	session *session
	// list gives what the API server has, by name.
	list  func() []kubeObject
	store kubecache.Indexer
	// handlers are the shim's. mirrors keep the caches of Kubernetes' own libraries, and are called at once.
	handlers, mirrors []kubecache.ResourceEventHandler
	held              bool
	// late has what the API server has sent, and the store has not got.
	late []watchEvent
	// due has the calls of handlers that have not returned.
	due []func()
	// turn shows the race detector that the goroutines which serve them stand for one.
	turn sync.Mutex
}

// watchedInformer is what the factory hands out for a kind that has a watch.
type watchedInformer struct {
	kubecache.SharedIndexInformer
	watch *eventWatch
}

func (i watchedInformer) AddEventHandler(mirror kubecache.ResourceEventHandler) (kubecache.ResourceEventHandlerRegistration, error) {
	i.watch.mirrors = append(i.watch.mirrors, mirror)
	for _, object := range i.watch.store.List() {
		mirror.OnAdd(object, true)
	}
	return nil, nil
}

func newWatch(s *session, factory informers.SharedInformerFactory, example kubeObject, list func() []kubeObject) *eventWatch {
	w := &eventWatch{session: s, list: list}
	w.store = factory.InformerFor(example, func(kubernetes.Interface, time.Duration) kubecache.SharedIndexInformer {
		byNamespace := kubecache.Indexers{kubecache.NamespaceIndex: kubecache.MetaNamespaceIndexFunc}
		return watchedInformer{kubecache.NewSharedIndexInformer(&kubecache.ListWatch{}, example, 0, byNamespace), w}
	}).GetIndexer()
	return w
}

// listen starts with an add for all that is already there.
func (w *eventWatch) listen(handler kubecache.ResourceEventHandler) {
	w.handlers = append(w.handlers, handler)
	for _, object := range w.store.List() {
		w.enqueue(func() { handler.OnAdd(object, true) })
	}
}

func (w *eventWatch) send(event watchEvent) {
	w.late = append(w.late, event)
	if !w.held {
		w.deliverOne()
	}
}

func (w *eventWatch) deliverOne() {
	if len(w.late) == 0 {
		return
	}
	next := w.late[0]
	w.late = w.late[1:]
	if next.Type == "DELETED" {
		must(w.store.Delete(next.Object))
		w.notify(func(to kubecache.ResourceEventHandler) { to.OnDelete(next.Object.DeepCopyObject()) })
	} else {
		w.put(next.Object)
		// A pod that goes at once is first marked as deleted, and the two events come together.
		if grace := next.Object.GetDeletionGracePeriodSeconds(); grace != nil && *grace == 0 {
			w.deliverOne()
		}
	}
}

func (w *eventWatch) resume() {
	for w.held = false; len(w.late) > 0; {
		w.deliverOne()
	}
}

// relist is what follows a broken watch: the events in between are lost, what is gone comes as a tombstone,
// and all that is left comes again, changed or not.
func (w *eventWatch) relist() {
	w.held, w.late = false, nil
	objects := w.list()
	gone := slices.DeleteFunc(w.store.ListKeys(), func(key string) bool {
		return slices.ContainsFunc(objects, func(object kubeObject) bool { return pathOf(object) == key })
	})
	slices.Sort(gone)
	for _, key := range gone {
		last, _, err := w.store.GetByKey(key)
		must(err)
		must(w.store.Delete(last))
		w.notify(func(to kubecache.ResourceEventHandler) {
			to.OnDelete(kubecache.DeletedFinalStateUnknown{Key: key, Obj: last})
		})
	}
	for _, object := range objects {
		w.put(object)
	}
}

func (w *eventWatch) put(original kubeObject) {
	// The shim writes to some of the objects that it is given.
	object := original.DeepCopyObject()
	old, known, err := w.store.Get(object)
	must(err)
	must(w.store.Update(object))
	if known {
		w.notify(func(to kubecache.ResourceEventHandler) { to.OnUpdate(old, object) })
	} else {
		w.notify(func(to kubecache.ResourceEventHandler) { to.OnAdd(object, false) })
	}
}

func (w *eventWatch) notify(tell func(kubecache.ResourceEventHandler)) {
	for _, mirror := range w.mirrors {
		tell(mirror)
	}
	for _, handler := range w.handlers {
		w.enqueue(func() { tell(handler) })
	}
}

func (w *eventWatch) enqueue(handle func()) {
	if w.due = append(w.due, handle); len(w.due) == 1 {
		w.session.callAs(asInformer, func() {
			w.turn.Lock()
			defer w.turn.Unlock()
			for len(w.due) > 0 {
				fromServer()
				w.due[0]()
				w.due = w.due[1:]
			}
		})
	}
}
