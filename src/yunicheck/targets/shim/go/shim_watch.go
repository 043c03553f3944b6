package driver

import (
	"slices"

	"github.com/apache/yunikorn-k8shim/pkg/client"
	"k8s.io/apimachinery/pkg/runtime"
	kubecache "k8s.io/client-go/tools/cache"
)

// watch stands in for the informer of one kind. As in client-go, events of a kind keep their order, the
// store is ahead of the handlers, and the handlers of each kind run on a goroutine of their own.
type watch struct {
	session *session
	// list gives what the API server has, by name.
	list     func() []runtime.Object
	store    kubecache.Indexer
	handlers *client.ResourceEventHandlers
	held     bool
	// late has what the API server has sent, and the store has not got.
	late []event
	// due has the calls of handlers that have not returned.
	due []func()
}

type event struct {
	object  runtime.Object
	deleted bool
}

func (w *watch) open(store kubecache.Indexer) {
	w.store = store
	for _, object := range w.list() {
		must(store.Add(object.DeepCopyObject()))
	}
}

// listen starts with an add for all that is already there.
func (w *watch) listen(handlers *client.ResourceEventHandlers) {
	w.handlers = handlers
	for _, object := range w.store.List() {
		w.notify(func() { handlers.AddFn(object) })
	}
}

func (w *watch) send(object runtime.Object, deleted bool) {
	w.late = append(w.late, event{object, deleted})
	if !w.held {
		w.deliverOne()
	}
}

func (w *watch) deliverOne() {
	if len(w.late) == 0 {
		return
	}
	next := w.late[0]
	w.late = w.late[1:]
	if next.deleted {
		must(w.store.Delete(next.object))
		w.notify(func() { w.handlers.DeleteFn(next.object.DeepCopyObject()) })
	} else {
		w.put(next.object)
	}
}

func (w *watch) resume() {
	for w.held = false; len(w.late) > 0; {
		w.deliverOne()
	}
}

// relist is what follows a broken watch: the events in between are lost, what is gone comes as a tombstone,
// and all that is left comes again, changed or not.
func (w *watch) relist() {
	w.held, w.late = false, nil
	objects := w.list()
	gone := w.store.ListKeys()
	for _, object := range objects {
		key, err := kubecache.MetaNamespaceKeyFunc(object)
		must(err)
		gone = slices.DeleteFunc(gone, func(each string) bool { return each == key })
	}
	slices.Sort(gone)
	for _, key := range gone {
		last, _, err := w.store.GetByKey(key)
		must(err)
		must(w.store.Delete(last))
		w.notify(func() { w.handlers.DeleteFn(kubecache.DeletedFinalStateUnknown{Key: key, Obj: last}) })
	}
	for _, object := range objects {
		w.put(object)
	}
}

func (w *watch) put(original runtime.Object) {
	// The shim writes to some of the objects that it is given.
	object := original.DeepCopyObject()
	old, known, err := w.store.Get(object)
	must(err)
	must(w.store.Update(object))
	if known {
		w.notify(func() { w.handlers.UpdateFn(old, object) })
	} else {
		w.notify(func() { w.handlers.AddFn(object) })
	}
}

func (w *watch) notify(handle func()) {
	if w.handlers == nil {
		return
	}
	if w.due = append(w.due, handle); len(w.due) == 1 {
		w.session.call(func() {
			for len(w.due) > 0 {
				w.due[0]()
				w.due = w.due[1:]
			}
		})
	}
}
